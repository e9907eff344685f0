package check_test

import "testing"

func TestReservationsMustLeaveSomething(t *testing.T) {
	reserving := func(amount string) group { return kubeadm(m5("rootVolume: {size: 20}"), flag("kube-reserved", amount)) }
	cases{
		"a millicore":            {reserving("cpu=1999m"), ""},
		"no cpu":                 {reserving("cpu=2"), "warning"},
		"more than there is":     {reserving("cpu=2001m"), "error"},
		"with the threshold":     {reserving("memory=8Gi"), "error"},
		"what the kernel takes":  {reserving("memory=8000Mi"), "warning"},
		"one type of several":    {kubeadm(mixed("", "m5.large", "m5.xlarge"), flag("kube-reserved", "cpu=3")), "warning"},
		"a disk of unknown size": {kubeadm(m5(""), ""), ""},
	}.run(t, "allocatable-exhausted")
	says(t, reserving("cpu=2"), "no cpu is left")
	says(t, reserving("memory=8000Mi"), "no memory is left")
	says(t, reserving("ephemeral-storage=20Gi"), "more disk is reserved than the node has")
}

func TestAKubeletSetsFewLabelsInKubernetesDomains(t *testing.T) {
	const role = "node-role.kubernetes.io/worker"
	labelled := func(label string) group { return kubeadm(m5(""), flag("node-labels", label+"=a")) }
	managed := func(spec string) group {
		return group{Pool: "AWSManagedMachinePool", Machine: "labels: {" + role + ": a}, " + spec}
	}
	talos := m5("")
	talos.BootstrapKind, talos.Bootstrap = "TalosConfig", "data: 'machine: {nodeLabels: {"+role+": a}}'"
	cases{
		"one's own":                 {labelled("example.com/a"), ""},
		"no prefix":                 {labelled("kubernetes.io"), ""},
		"a role":                    {labelled(role), "error value"},
		"k8s.io":                    {labelled("k8s.io/a"), "error value"},
		"the kubelet's domain":      {labelled("kubelet.kubernetes.io/a"), ""},
		"the node's domain":         {labelled("a.node.kubernetes.io/a"), ""},
		"a listed one":              {labelled("topology.kubernetes.io/zone"), ""},
		"a variable in the domain":  {labelled("${PREFIX}.kubernetes.io/a"), "warning value"},
		"a managed pool's":          {managed(""), "error worker]"},
		"with user data of its own": {managed("awsLaunchTemplate: {ami: {id: ami-1}}"), "warning worker]"},
		"one that Talos sets later": {talos, "warning worker]"},
	}.run(t, "kubelet-label-forbidden")
}
