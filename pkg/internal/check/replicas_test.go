package check_test

import "testing"

func TestAWorkerHasReplicasOrBounds(t *testing.T) {
	const bounded = "metadata: {annotations: {" + maxSize + ": '3'}}"
	plain := fromZero(m5(""), "")
	plain.Spec = "replicas: 1"
	cases{
		"replicas":  {topology("replicas: 1", ""), ""},
		"bounds":    {topology(bounded, ""), ""},
		"both":      {topology("replicas: 1, "+bounded, ""), "error replicas"},
		"a pool":    {with(topology("replicas: 1, "+bounded, ""), "machineDeployments", "machinePools"), ""},
		"no worker": {plain, ""},
	}.run(t, "replicas-with-bounds")
	cases{
		"both":      {plain, "info replicas"},
		"bounds":    {fromZero(m5(""), ""), ""},
		"replicas":  {annotated(plain, ""), ""},
		"in a dump": {with(plain, "annotations:", "uid: a, annotations:"), ""},
		"a worker":  {topology("replicas: 1, "+bounded, ""), ""},
	}.run(t, "replicas-in-git")
}

func TestAPoolThatIsTaggedForTheAWSProviderMustLeaveItsReplicasToIt(t *testing.T) {
	const enabled = "additionalTags: {k8s.io/cluster-autoscaler/enabled: 'true'}"
	pool := func(spec, annotations string) group {
		g := mixed("minSize: 0, maxSize: 5, "+spec, "m5.large")
		g.Annotations = annotations
		return g
	}
	inTaggedCluster := pool("", "")
	inTaggedCluster.AWSCluster = enabled
	cases{
		"tagged":                       {pool(enabled, ""), "warning"},
		"by the cluster's name":        {pool("additionalTags: {k8s.io/cluster-autoscaler/demo: owned}", ""), "warning"},
		"a managed pool":               {group{Pool: "AWSManagedMachinePool", Machine: enabled}, "warning"},
		"the annotation":               {pool(enabled, "cluster.x-k8s.io/replicas-managed-by: external-autoscaler"), ""},
		"the annotation is off":        {pool(enabled, "cluster.x-k8s.io/replicas-managed-by: 'false'"), "warning"},
		"both providers":               {fromZero(pool(enabled, ""), ""), "warning"},
		"the tag is off":               {with(pool(enabled, ""), "'true'", "'false'"), ""},
		"one size":                     {with(pool(enabled, ""), "minSize: 0", "minSize: 5"), ""},
		"only a node's template":       {pool("additionalTags: {k8s.io/cluster-autoscaler/node-template/label/a: b}", ""), ""},
		"the cluster's tag":            {inTaggedCluster, "warning"},
		"which may be for other pools": {fromZero(inTaggedCluster, ""), ""},
	}.run(t, "replicas-reset")
}
