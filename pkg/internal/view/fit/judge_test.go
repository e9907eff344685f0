package fit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

const (
	misfit     = "wakes-but-cannot-fit | on the real node, "
	once       = "yes | once annotated"
	toAnnotate = "annotate the group: capa-annotator annotate -w"
)

func larger(need string) string {
	return " => use an instance type with " + need + " to spare, or request less"
}

func TestAResourceIsWeighedOnBothNodes(t *testing.T) {
	g := m5(sized).String()
	needs := func(requests string) string { return pod(requesting(requests)) }
	const disk, doubt = "ephemeral-storage: ", ", within the model's error | once annotated"
	limited := daemon("containers: [{name: a, resources: {limits: {cpu: 500m}}}]")
	twoPods := m5(sized, "--max-pods=2").String()
	eachQuestion(t, fit.Options{}, map[string]question{
		"all the memory":        {needs("memory: 6903Mi, nvidia.com/gpu: 0"), g, "yes"},
		"the nominal memory":    {needs("memory: 8Gi"), g, misfit + "memory: needs 8192Mi, has 6903Mi" + larger("memory 8192Mi")},
		"more, in no whole MiB": {needs("memory: 9G"), g, "no | memory: needs 9G, has 8192Mi" + larger("memory 9G")},
		"a device":              {needs("nvidia.com/gpu: 1"), g, "no | nvidia.com/gpu: needs 1, has none" + larger("nvidia.com/gpu 1")},
		"that is there":         {needs("nvidia.com/gpu: 1"), edited(m5(""), "m5.large", "g5.xlarge"), once},
		"only the kube-proxy's": {needs("cpu: 1930m"), g, "no | cpu: needs 1930m, has 1900m" + larger("cpu 1930m")},
		"all the disk":          {needs(disk + "17338Mi"), g, once},
		"a byte more":           {needs(disk + "18180210689"), g, "marginal | on the real node, " + disk + "needs 18180210689, has 17338Mi" + doubt},
		"the file system's 77":  {needs(disk + "17415Mi"), g, "marginal | on the real node, " + disk + "needs 17415Mi, has 17338Mi" + doubt},
		"beyond them":           {needs(disk + "17416Mi"), g, misfit + disk + "needs 17416Mi, has 17338Mi => give the nodes a volume with 17416Mi to spare, or request less"},
		"a disk with no size":   {needs(disk + "1Gi"), edited(m5(sized), "size: 20", ""), "no | " + disk + "needs 1024Mi, has none => give the nodes a volume with 1024Mi to spare, or request less"},

		"a DaemonSet's limit":  {needs("cpu: 1500m") + limited, g, misfit + "cpu: needs 1500m, has 1430m" + larger("cpu 1500m")},
		"one that leaves none": {needs("cpu: 1") + daemon(requesting("cpu: 1900m, x.io/y: 1")), g, "no | cpu: needs 1000m, has none" + larger("cpu 1000m")},
		"the last pod's slot":  {pod(idle), twoPods, "yes"},
		"taken":                {pod(idle) + daemon(idle) + daemon(idle), twoPods, "no | pods: needs 1, has none" + larger("pods 1")},
	})
}

func TestMemoryIsMarginalWithinTheModelsError(t *testing.T) {
	// 5% lies between the best and the worst m5.large that was measured.
	f := fleettest.Run(t, m5(sized).String(), config.Config{MemoryOverheadPercent: new(5.0)}, pipeline.Inspect).Fleet
	memory := f.Groups[0].Node.Memory
	free := memory.Allocatable.Value
	for request, want := range map[int64]string{
		free - memory.MayLack:       "yes true",
		free - memory.MayLack + 1:   "marginal true",
		free:                        "marginal true",
		free + 1:                    "marginal false",
		free + memory.MayExceed:     "marginal false",
		free + memory.MayExceed + 1: "wakes-but-cannot-fit false",
	} {
		answer, _ := fit.Judge(fleettest.Resources(t, pod(requesting(fmt.Sprintf("memory: %dMi", request)))), f, fit.Options{})
		g := answer.Workloads[0].Groups[0]
		same(t, fmt.Sprint(request-free, " MiB more than predicted"), fmt.Sprint(g.Verdict, " ", g.Real.Fits), want)
	}
}

func affinity(terms string) string {
	return pod(idle + ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}")
}

func TestSelectorsAndTaintsSayWhatIsInTheWay(t *testing.T) {
	g := m5(sized, "--node-labels=team=ml").String()
	tainted := m5(sized, "--register-with-taints=a=1:NoSchedule,b:NoExecute,c:PreferNoSchedule").String()
	const loosen = " => give the nodes the labels of the pod's node affinity, or loosen it"
	const zone = "topology.kubernetes.io/zone"
	selects := func(selector string) string { return pod(idle + ", nodeSelector: {" + selector + "}") }
	spread := func(key, when string) string {
		return pod(idle + ", topologySpreadConstraints: [{topologyKey: " + key + ", whenUnsatisfiable: " + when + "}]")
	}
	unspread := func(key string) string {
		return "no | spread: needs the label " + key + ", has no such label => keep the group to one value of " + key + ", or spread with ScheduleAnyway"
	}
	eachQuestion(t, fit.Options{}, map[string]question{
		"a label":        {selects("team: ml"), g, once},
		"a beta label":   {selects("beta.kubernetes.io/instance-type: m5.large"), g, once},
		"another value":  {selects("team: web"), g, `no | selector: needs team=web, has "ml" => give the nodes the label team=web, or drop it from the pod's nodeSelector`},
		"an empty value": {selects(`a: ""`), g, "no | selector: needs a=, has no such label => give the nodes the label a=, or drop it from the pod's nodeSelector"},

		"any term": {affinity("{matchExpressions: [{key: a, operator: Exists}]}, {matchExpressions: [{key: team, operator: Exists}]}"), g, once},
		"each failed expression": {
			affinity("{matchExpressions: [{key: a, operator: Exists}, {key: team, operator: Exists}, {key: team, operator: In, values: [x, z]}]}, {}"), g,
			`no | affinity: needs a Exists, has no such label and needs team In x,z, has "ml"; or a term that is empty, or names a node` + loosen,
		},
		"no terms":          {affinity(""), g, "no | affinity: it has no terms" + loosen},
		"only a preference": {pod(idle + ", affinity: {nodeAffinity: {}}"), g, "yes"},

		"a spread by zone":       {spread(zone, "DoNotSchedule"), g, unspread(zone)},
		"by another label":       {spread("rack", "DoNotSchedule"), g, unspread("rack")},
		"by host":                {spread("kubernetes.io/hostname", "DoNotSchedule"), g, "yes"},
		"that may be unmet":      {spread(zone, "ScheduleAnyway"), g, "yes"},
		"a real node has a zone": {spread(zone, "DoNotSchedule"), m5(sized + ", " + capacity + "labels: " + zone + "=z").String(), "yes"},

		"taints": {
			pod(idle), tainted,
			"no | taint: a=1:NoSchedule is not tolerated | taint: b:NoExecute is not tolerated => have the pod tolerate a=1:NoSchedule | have the pod tolerate b:NoExecute",
		},
		"tolerated": {pod(idle + `, tolerations: [{key: a, operator: Gt, value: "0"}, {key: b, operator: Exists}]`), tainted, "yes"},
	})
}

func TestWhatOnlyTheUserKnowsIsTrusted(t *testing.T) {
	const unconfirmed, skip = "yes | unconfirmed: nothing in the manifests gives the real node", ", capa-annotator.io/skip: "
	const own = sized + ", " + capacity
	promised := m5(own + `labels: "a=1,b=2"`).String()
	device := func(name string) string { return own + "gpu-type: " + name + ", " + capacity + `gpu-count: "4"` }
	gpus := pod(requesting("nvidia.com/gpu: 4"))
	selects := pod(idle + `, nodeSelector: {a: "1"}`)
	eachQuestion(t, fit.Options{}, map[string]question{
		"labels":             {pod(idle + `, nodeSelector: {b: "2", a: "1"}`), promised, unconfirmed + " the label a | " + unconfirmed[6:] + " the label b"},
		"in an affinity":     {affinity("{matchExpressions: [{key: b, operator: Exists}]}"), promised, unconfirmed + " the label b"},
		"not against a flag": {selects, m5(own+"labels: a=1", "--node-labels=a=2").String(), misfit + `selector: needs a=1, has "2" => give the nodes the label a=1, or drop it from the pod's nodeSelector`},
		"unless skipped":     {selects, m5(own+"labels: a=1"+skip+"label:a", "--node-labels=a=2").String(), "yes"},
		"a skipped taint":    {pod(idle), m5(sized+skip+"taint:a", "--register-with-taints=a:NoSchedule").String(), "yes"},
		"skipped memory":     {pod(requesting("memory: 8Gi")), m5(sized + skip + "memory").String(), "yes"},
		"their resource":     {pod(requesting("x.io/fuse: 4")), m5(device("x.io/fuse")).String(), unconfirmed + "'s x.io/fuse"},
		"their disk":         {pod(requesting("ephemeral-storage: 1Gi")), edited(m5(own+"ephemeral-disk: 9Gi"), "size: 20", ""), unconfirmed + "'s ephemeral-storage"},
		"a time-sliced GPU":  {gpus, edited(m5(device("nvidia.com/gpu")), "m5.large", "g5.xlarge"), "yes"},
		"but not a phantom":  {gpus, m5(device("nvidia.com/gpu")).String(), misfit + "nvidia.com/gpu: needs 4, has none" + larger("nvidia.com/gpu 4")},
	})
	scripted := m5(sized)
	scripted.BootstrapKind, scripted.Bootstrap = "KubeadmConfig", `preKubeadmCommands: ["yq -i .maxPods=9 /var/lib/kubelet/config.yaml"]`
	if reasons := answerTo(t, pod(idle), scripted.String(), fit.Options{}).Workloads[0].Groups[0].Reasons; len(reasons) != 1 || !strings.Contains(reasons[0], "is not followed") {
		t.Errorf("a script gives %q", reasons)
	}
}

func TestAGroupsStateCountsOnlyAsItIs(t *testing.T) {
	const ignored = "no | it has no cpu and memory annotations, so the autoscaler ignores it at zero replicas"
	const stopped = "the bounds of MachineDeployment bad are invalid, which stops the autoscaler for every group"
	withReplicas := func(annotations, replicas string) string {
		g := m5(annotations)
		g.Spec = "replicas: " + replicas
		return g.String()
	}
	p := pod(idle)
	paused := m5(sized + `, cluster.x-k8s.io/paused: ""`).String()
	bad := func(more ...string) string {
		return edited(m5(""), append(more, "name: w", "name: bad", `"0"`, `"6"`)...)
	}
	unscaled := fleettest.Group{Machine: "instanceType: m5.large"}.String()
	const noMax = "no | the group has no max size, so the autoscaler never scales it up => give the group a max size"
	unresolved := edited(m5(""), "m5.large", "m5.lrage")
	const misspelt = `unknown | AWSMachineTemplate w: instance type "m5.lrage" does not exist; did you mean "m5.large"? (spec.template.spec.instanceType)`
	const badValue = `the annotation maxPods "many"`
	eachQuestion(t, fit.Options{}, map[string]question{
		"not annotated": {p, m5("").String(), once},
		"full":          {p, withReplicas(sized, "5"), "yes | not now: the group is at its max size, 5"},
		"paused":        {p, paused, "yes | not now: the group is paused"},
		"stopped":       {p, m5(sized).String() + bad(), "yes | not now: " + stopped},
		"not scaled":    {p, unscaled, noMax},
		"unresolved":    {p, unresolved, misspelt},
		"a bad value": {
			p, m5(capacity + "maxPods: many").String(),
			"no | " + badValue + " is not a whole number, which stops the group from scaling from zero => correct " + badValue,
		},
		"hidden by their own": {
			pod(requesting("memory: 2Gi")), m5(capacity + "memory: 1Gi").String(),
			"no | memory: needs 2048Mi, has 1024Mi => correct the group's own annotations, which hide what the node has (memory: needs 2048Mi, has 1024Mi)",
		},
		"a pause is no change": {pod(requesting("cpu: 3")), paused, "no | cpu: needs 3000m, has 1900m" + larger("cpu 3000m")},
	})
	withoutTemplate, _, _ := strings.Cut(m5("").String(), "---\napiVersion: infrastructure")
	eachQuestion(t, asIs, map[string]question{
		"not annotated":     {p, m5("").String(), ignored + " => " + toAnnotate},
		"not wholly":        {pod(requesting("ephemeral-storage: 1Gi")), m5(sized).String(), "no | ephemeral-storage: needs 1024Mi, has none => " + toAnnotate},
		"too small anyway":  {pod(requesting("cpu: 3")), m5(sized).String(), "no | cpu: needs 3000m, has 1900m" + larger("cpu 3000m")},
		"one node to copy":  {pod(requesting("cpu: 1930m")), withReplicas("", "1"), "yes"},
		"one short of full": {p, withReplicas("", "4"), "yes"},
		"full":              {p, withReplicas("", "5"), "no | the group is at its max size, 5 => raise the group's max size"},
		"by its min":        {p, edited(m5(""), `"0"`, `"5"`), "no | the group is at its max size, 5 => raise the group's max size"},
		"paused":            {p, paused, "no | the group is paused => remove the annotation cluster.x-k8s.io/paused"},
		"stopped":           {p, m5(sized).String() + bad(), "no | " + stopped + " => correct the bounds of MachineDeployment bad"},
		"not by another's":  {p, m5(sized).String() + bad("clusterName: demo", "clusterName: other"), "yes"},
		"not scaled":        {p, unscaled, noMax + " | " + toAnnotate},
		"a max of 0":        {p, edited(m5(""), `"5"`, `"0"`), noMax + " | " + toAnnotate},
		"unresolved":        {p, unresolved, ignored},
		"with a node":       {p, strings.Replace(withReplicas(sized, "1"), "m5.large", "m5.lrage", 1), misspelt},
	})
	if got := answerTo(t, p, withoutTemplate, asIs).Workloads[0].Groups[0].Verdict; got != fit.Unknown {
		t.Errorf("a template that is not seen may have a status, and gives %s", got)
	}
}

func TestAPoolThatAnotherAutoscalerSizes(t *testing.T) {
	const onlyReal = "yes | another autoscaler sizes this pool, so only the real node is checked"
	rosa := func(replicas string) string {
		machine := "instanceType: m5.large, autoscaling: {minReplicas: 0, maxReplicas: 3}"
		return fleettest.Group{Pool: "ROSAMachinePool", Machine: machine, Spec: "replicas: " + replicas}.String()
	}
	tagged := fleettest.Group{
		Pool: "AWSMachinePool", Machine: "minSize: 0, maxSize: 3, awsLaunchTemplate: {instanceType: m5.large, rootVolume: {size: 20}}",
		Annotations: `cluster.x-k8s.io/replicas-managed-by: external-autoscaler, cluster.x-k8s.io/paused: ""`,
	}
	bad := edited(m5(""), "name: w", "name: bad", `"0"`, `"6"`)
	eachQuestion(t, asIs, map[string]question{
		"ROSA":                {pod(idle), rosa("1"), onlyReal},
		"too small":           {pod(requesting("cpu: 2")), rosa("0"), "no | cpu: needs 2000m, has 1500m" + larger("cpu 2000m")},
		"full":                {pod(idle), rosa("3"), "no | the group is at its max size, 3 => raise the group's max size"},
		"the aws provider":    {pod(idle), tagged.String() + bad, "yes"},
		"at its own min":      {pod(idle), edited(tagged, "minSize: 0", "minSize: 3"), "no | the group is at its max size, 3 => raise the group's max size"},
		"with a tag to write": {pod(requesting("ephemeral-storage: 1Gi")), tagged.String(), "no | ephemeral-storage: needs 1024Mi, has none => correct the pool's node-template tags, which --dialects asg-tags writes"},
		"with no node":        {pod(idle), edited(tagged, "m5.large", `""`), "unknown | " + fleettest.Inspect(t, edited(tagged, "m5.large", `""`)).Groups[0].Problem},
	})
}

func TestTheNearestGroupTakesTheFewestAndThenTheSmallestChanges(t *testing.T) {
	ofType := func(name, instanceType string, flags ...string) string {
		return edited(m5("", flags...), "name: w", "name: "+name, "m5.large", instanceType)
	}
	groups := ofType("unknown", "x") + ofType("tainted", "m5.2xlarge", "--register-with-taints=a:NoSchedule") +
		ofType("small", "m5.large") + ofType("medium", "m5.xlarge") + ofType("twin", "m5.xlarge") + ofType("smaller", "t3.nano")
	for requests, want := range map[string]string{"cpu: 9": "medium", "cpu: 5, memory: 20Gi": "tainted"} {
		same(t, requests, answerTo(t, pod(requesting(requests)), groups, fit.Options{}).Workloads[0].Nearest.Name, want)
	}
	if w := answerTo(t, pod(requesting("cpu: 3")), groups, fit.Options{}).Workloads[0]; !w.Fits || w.Nearest != nil {
		t.Errorf("one group that fits is enough: %+v", w)
	}
}

func TestOnlyAnImaginedNodeIsMarkedAsATemplate(t *testing.T) {
	const label = "cluster-autoscaler.kubernetes.io/template-node"
	const drop = "drop the pod's rule on " + label + ", which no real node has"
	avoids := pod(idle + ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"{nodeSelectorTerms: [{matchExpressions: [{key: " + label + ", operator: DoesNotExist}]}]}}}")
	const refused = `no | affinity: needs ` + label + ` DoesNotExist, has "true" => ` + drop
	eachQuestion(t, asIs, map[string]question{
		"at zero":          {avoids, m5(sized).String(), refused},
		"a copy of a node": {avoids, edited(m5(sized), `min-size: "0"`, `min-size: "1"`), refused},
	})
	selects := pod(idle + ", nodeSelector: {" + label + `: "true"}`)
	same(t, "a pod that selects it", string(verdictOn(t, selects, m5(sized).String(), asIs)), string(fit.Misfit))
}
