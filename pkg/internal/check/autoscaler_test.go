package check_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
)

const (
	minSize  = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	maxSize  = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
	capacity = "capacity.cluster-autoscaler.kubernetes.io/"
)

func bounds(least, most string) string { return minSize + ": " + least + ", " + maxSize + ": " + most }

func annotated(g group, annotations string) group {
	g.Annotations = annotations
	return g
}

func TestBoundsAreWhatTheAutoscalerParses(t *testing.T) {
	sized := func(least, most string) group { return annotated(m5(""), bounds(least, most)) }
	cases{
		"none":          {m5(""), ""},
		"zero":          {sized(`"0"`, `"0"`), ""},
		"equal":         {sized(`"2"`, `"2"`), ""},
		"min above max": {sized(`"3"`, `"2"`), "error min-size]"},
		"negative":      {sized(`"-1"`, `"2"`), "error min-size]"},
		"empty":         {sized(`""`, `"2"`), "error min-size]"},
		"a fraction":    {sized(`"1"`, `"2.5"`), "error max-size]"},
		"unquoted":      {sized(`"0"`, `2`), "error max-size]"},
		"a placeholder": {sized(`"1"`, `"${MAX}"`), ""},
		"a min alone":   {annotated(m5(""), minSize+`: "1"`), "error min-size]"},
		"a max alone":   {annotated(m5(""), maxSize+`: "1"`), ""},
	}.run(t, "bounds-invalid")
}

func TestAnAnnotationStandsWhereItIsRead(t *testing.T) {
	const managedBy = "cluster.x-k8s.io/replicas-managed-by: a"
	inTemplate := func(g group, annotations string) text {
		g.Labels = "a: b"
		return with(g, "labels: {a: b}", "annotations: {"+annotations+"}")
	}
	onAWS := with(m5(""), "AWSMachineTemplate\nmetadata: {", "AWSMachineTemplate\nmetadata: {annotations: {"+maxSize+": '1'}, ")
	cases{
		"another's":                           {inTemplate(m5(""), "a: b"), ""},
		"a bound":                             {inTemplate(m5(""), maxSize+": '1'"), "error max-size]"},
		"on the group too":                    {inTemplate(fromZero(m5(""), ""), maxSize+": '1'"), ""},
		"one that we write":                   {inTemplate(m5(""), capacity+"cpu: '1'"), "warning cpu]"},
		"on the AWS resource":                 {onAWS, "error max-size]"},
		"a pool's manager":                    {inTemplate(mixed("", "m5.large"), managedBy), "error replicas-managed-by]"},
		"which means nothing to a deployment": {inTemplate(m5(""), managedBy), ""},
	}.run(t, "annotation-misplaced")
}

func TestAnAutoscaledGPUNodeHasTheAutoscalersLabel(t *testing.T) {
	scaled := func(instanceType string) group { return fromZero(machine(instanceType, ""), "") }
	cases{
		"without":          {kubeadm(scaled("g5.xlarge"), ""), "warning"},
		"with":             {kubeadm(scaled("g5.xlarge"), flag("node-labels", "cluster-api/accelerator=a")), ""},
		"not autoscaled":   {kubeadm(machine("g5.xlarge", ""), ""), ""},
		"an unread config": {scaled("g5.xlarge"), ""},
		"no GPU":           {kubeadm(scaled("m5.large"), ""), ""},
		"Neuron":           {kubeadm(scaled("inf2.xlarge"), ""), ""},
	}.run(t, "gpu-label-missing")
}

func TestAGroupThatScalesFromZeroHasOneZone(t *testing.T) {
	cases{
		"none":             {fromZero(m5(""), ""), "info"},
		"a failure domain": {inZone(fromZero(m5(""), ""), "us-east-1a"), ""},
		"the user's label": {fromZero(m5(""), capacity+"labels: topology.kubernetes.io/zone=us-east-1a"), ""},
		"never at zero":    {annotated(m5(""), bounds(`"1"`, `"2"`)), ""},
		"an unknown type":  {fromZero(machine("'${TYPE}'", ""), ""), ""},
	}.run(t, "zone-unpinned")
}

func TestAStartupTaintIsKeptFromTheAutoscaler(t *testing.T) {
	const code, cilium = "startup-taint-blocks", "node.cilium.io/agent-not-ready"
	tainted := func(key, effect string) group {
		g := fromZero(m5(""), "")
		g.MachineSpec = "taints: [{key: " + key + ", effect: " + effect + "}]"
		return g
	}
	pool := managed("taints: [{key: " + cilium + ", value: a, effect: no-execute}]")
	cases{
		"on the machine":               {tainted(cilium, "NoSchedule"), "warning taints[0]"},
		"a preference":                 {tainted(cilium, "PreferNoSchedule"), ""},
		"a lasting taint":              {tainted("team", "NoSchedule"), ""},
		"one that it strips":           {tainted("startup-taint.cluster-autoscaler.kubernetes.io/a", "NoSchedule"), ""},
		"never at zero":                {annotated(tainted(cilium, "NoSchedule"), ""), ""},
		"in the annotation":            {fromZero(m5(""), capacity+"taints: '"+cilium+":NoSchedule,a:NoSchedule'"), "warning taints]"},
		"on a managed pool":            {fromZero(pool, ""), ""},
		"that the aws provider scales": {fromZero(pool, "cluster.x-k8s.io/replicas-managed-by: a"), "warning taints[0]"},
	}.run(t, code)
	named := config.Config{StartupTaints: []string{"team"}}
	cases{"named in the config": {tainted("team", "NoSchedule"), "warning taints[0]"}}.under(t, named, code)
}

func TestTheUsersTaintsAndLabelsAreOnTheNode(t *testing.T) {
	const code = "annotation-unfounded"
	claims := func(key, value, registration string) group {
		return kubeadm(annotated(m5(""), capacity+key+": '"+value+"'"), registration)
	}
	taint := func(registration string) group { return claims("taints", "a=b:NoSchedule", registration) }
	cases{
		"a taint on no node":  {taint(""), "warning taints]"},
		"on the node":         {taint("taints: [{key: a, value: b, effect: NoSchedule}]"), ""},
		"another effect":      {taint("taints: [{key: a, effect: NoExecute}]"), "warning taints]"},
		"another key":         {taint("taints: [{key: c, effect: NoSchedule}]"), "warning taints]"},
		"an unknown taint":    {taint("taints: [{key: '${KEY}', effect: NoSchedule}]"), ""},
		"a start-up taint":    {claims("taints", "node.cilium.io/agent-not-ready:NoSchedule", ""), ""},
		"an unread config":    {annotated(m5(""), capacity+"taints: 'a=b:NoSchedule'"), ""},
		"a label on no node":  {claims("labels", "a=b", ""), "info labels]"},
		"a label on the node": {claims("labels", "a=b", flag("node-labels", "a=b")), ""},
		"an unknown label":    {claims("labels", "a=b", flag("node-labels", "${KEY}=b")), ""},
		"the kubelet's":       {claims("labels", "kubernetes.io/hostname=a", ""), ""},
		"a driver's":          {claims("labels", "topology.ebs.csi.aws.com/zone=a", ""), ""},
	}.run(t, code)
	atStartup := taint("taints: [{key: a, value: b, effect: NoSchedule}]")
	cases{"a start-up taint of the config's": {atStartup, ""}}.under(t, config.Config{StartupTaints: []string{"a"}}, code)
}
