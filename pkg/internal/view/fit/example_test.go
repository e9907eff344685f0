package fit_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

// running is a Node of m5's group, with less memory than is predicted, a device and a label.
func running(oldAndNew ...string) string {
	n := fleettest.Node{Type: "m5.large", Labels: "a: b", Allocatable: "cpu: 1930m, memory: 5000Mi, pods: 29, x.io/y: 2"}
	return strings.NewReplacer(oldAndNew...).Replace(n.String())
}

func TestAsItIsARealNodeIsBelieved(t *testing.T) {
	const basis = " | going by the Node n"
	group, large := m5(sized).String(), pod(requesting("memory: 6000Mi"))
	short := "no | memory: needs 6000Mi, has 5000Mi" + basis + " => use an instance type with memory 6000Mi to spare, or request less"
	taint := func(key string) string { return running("taints: [", "taints: [{key: "+key+", effect: NoSchedule}") }
	eachQuestion(t, asIs, map[string]question{
		"its memory":          {large, group + running(), short},
		"the least of two":    {large, group + running(`"n"`, "m", "5000Mi", "6500Mi") + running(), short},
		"its device":          {pod(requesting("x.io/y: 2")), group + running(), "yes" + basis},
		"its label":           {pod(idle + ", nodeSelector: {a: b}"), m5("").String() + running(), "yes" + basis},
		"with no template":    {pod(idle), edited(m5(""), "kind: AWSMachineTemplate\n", "kind: Other\n") + running(), "yes" + basis},
		"its DaemonSets":      {pod(requesting("memory: 4500Mi")) + daemon(requesting("memory: 1000Mi")), group + running(), strings.NewReplacer("6000", "4500", "5000", "4000").Replace(short)},
		"its taint":           {pod(idle), group + taint("t"), "no | taint: t:NoSchedule is not tolerated" + basis + " => have the pod tolerate t:NoSchedule"},
		"a state is stripped": {pod(idle), group + taint("node.kubernetes.io/disk-pressure"), "yes" + basis},
		"a drain is not": {
			pod(idle), group + taint("weave.works/kured"),
			"no | taint: weave.works/kured:NoSchedule is not tolerated" + basis + " => replace the Node n, which the autoscaler copies",
		},
		"not if it is unready":  {large, group + running(`"True"`, "Unknown"), "yes"},
		"nor if it is damaged":  {large, group + running("5000Mi", "5GB"), "yes"},
		"not if it is cordoned": {large, group + running("taints: []", "unschedulable: true"), "yes"},
		"an older template": {
			large, group + running("m5.large", "t3.medium"),
			"no | memory: needs 6000Mi, has 5000Mi" + basis + ", which the autoscaler copies though it is of an older template" +
				" => replace the Node n, which the autoscaler copies",
		},
		"as many as the max": {
			pod(idle), strings.Replace(group, `max-size: "5"`, `max-size: "2"`, 1) + running() + running(`"n"`, "m"),
			"no | the group is at its max size, 2" + basis + " => raise the group's max size",
		},
	})
	eachQuestion(t, fit.Options{}, map[string]question{"once annotated, at zero": {large, group + running(), "yes"}})
}

func TestACauseInTheDumpIsNamed(t *testing.T) {
	group := m5(sized).String()
	machine := func(status string) string {
		return resource("cluster.x-k8s.io/v1beta2", "Machine", "name: m, labels: {cluster.x-k8s.io/deployment-name: w}", "status: {"+status+"}")
	}
	failing := func(message string) string { return group + machine("failureMessage: '"+message+"'") }
	paused := group + fleettest.Document("", "Cluster", "demo", "paused: true")
	const isPaused = "the Cluster demo is paused, so Cluster API makes no Machine"
	eachQuestion(t, asIs, map[string]question{
		"capacity": {
			pod(idle), failing("operation error EC2: RunInstances, api error InsufficientInstanceCapacity: none"),
			"no | Machine m failed: InsufficientInstanceCapacity: none => wait for EC2 to have capacity, or add a group with another instance type or zone",
		},
		"a quota":    {pod(idle), failing("VcpuLimitExceeded"), "no | Machine m failed: VcpuLimitExceeded => raise the account's quota"},
		"a long one": {pod(idle), failing("Encoded: " + strings.Repeat("x", 900)), "no | Machine m failed: Encoded: => mend what Machine m reports"},
		"a slow one": {pod(idle), group + machine("phase: Provisioned"), "yes | Machine m: its instance runs, and no Node has joined yet"},
		"a gate": {
			resource("v1", "Pod", "name: p", "spec: {schedulingGates: [{name: kueue}], "+idle+"}, status: {phase: Pending}"), group,
			"no | gate: the pod is held back by the scheduling gate kueue => have the gate's owner lift it",
		},
		"a config that the dump lacks": {
			pod(idle), edited(m5(sized), "kind: NodeadmConfigTemplate\n", "kind: Other\n"),
			"yes | unconfirmed: its NodeadmConfig was not read, and may change the real node",
		},
		"a pause": {pod(idle), paused, "no | " + isPaused + " => unset the Cluster's spec.paused"},
	})
	eachQuestion(t, fit.Options{}, map[string]question{"only for now": {pod(idle), paused, "yes | not now: " + isPaused}})
}
