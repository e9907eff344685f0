package learn_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/learn"
)

// seen is the MiB that the kernel of each type sees.
var seen = map[string]int{"large": 7780, "xlarge": 15706, "2xlarge": 31556}

// group is named after its size of m6i, and boots ami-1 with kubeadm.
func group(size string, oldAndNew ...string) string {
	g := fleettest.Group{Machine: "instanceType: m6i." + size + ", ami: {id: ami-1}", BootstrapKind: "KubeadmConfig", Bootstrap: "format: cloud-config"}
	edited := strings.NewReplacer(oldAndNew...).Replace(g.String())
	return strings.ReplaceAll(edited, "name: w", "name: "+size)
}

func withFlags(flags string) []string {
	return []string{"format: cloud-config", "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {" + flags + "}}}"}
}

var (
	withNodeadm = []string{"KubeadmConfig", "NodeadmConfig", "format: cloud-config", ""}
	withScript  = []string{"format: cloud-config", "preKubeadmCommands: ['sed -i x /etc/default/kubelet']"}
	byLookup    = []string{"ami: {id: ami-1}", "imageLookupOrg: '1'"}
)

// node keeps some MiB from pods, the eviction threshold among them.
func node(size string, kept int, oldAndNew ...string) string {
	n := fleettest.Node{
		Name: "n-" + size, Type: "m6i." + size, Annotations: fleettest.OwnedBy("MachineSet", size+"-5fq9d"), Labels: "beta.kubernetes.io/os: linux",
		Capacity: fmt.Sprintf("memory: %dMi", seen[size]), Allocatable: fmt.Sprintf("memory: %dMi, pods: 110", seen[size]-kept),
	}
	return strings.NewReplacer(oldAndNew...).Replace(n.String())
}

func onAL2023(size string, kept int) string {
	pods := map[string]string{"large": "29", "xlarge": "58"}[size]
	return node(size, kept, "Ubuntu 24.04.2 LTS", "Amazon Linux 2023.8", "110", pods)
}

func labelled(labels string) []string { return []string{"beta.kubernetes.io/os: linux", labels} }

func tainted(key string) []string {
	return []string{"taints: [", "taints: [{key: " + key + ", effect: NoSchedule}"}
}

func learnFrom(t *testing.T, manifests string, present ...image.Profile) learn.Result {
	t.Helper()
	f := fleettest.Run(t, manifests, config.Config{Images: present}, pipeline.Inspect).Fleet
	return learn.Images(f, image.Known{Profiles: present})
}

// settingsOf writes the profiles without quotes, and without what nearly all of them have.
func settingsOf(r learn.Result) string {
	encoded, _ := json.Marshal(r.Profiles)
	short := strings.NewReplacer(`"name":"ami-1",`, "", `,"amiIDs":["ami-1"]`, "", `"amiIDs":["ami-1"],`, "", `"`, "", "null", "")
	return strings.TrimSuffix(strings.TrimPrefix(short.Replace(string(encoded)), "[{"), "}]")
}

func TestWhatIsLearnt(t *testing.T) {
	const ubuntu, al2023 = "family:ubuntu", "family:al2023"
	const oneGiB = ubuntu + ",systemReserved:{memory:1024Mi}"
	large, both := group("large"), group("large")+group("xlarge")
	eks := group("large", withNodeadm...) + group("xlarge", withNodeadm...)
	gpu := func(name string) string { return group(name, "m6i."+name, "g5.xlarge") }
	gpuNode := fleettest.Node{
		Type: "g5.xlarge", Annotations: fleettest.OwnedBy("MachineSet", "large-5fq9d"),
		Taints: "{key: nvidia.com/gpu, effect: NoSchedule}", Allocatable: "pods: 110",
	}.String()
	for name, c := range map[string]struct{ manifests, want string }{
		"nothing but the family": {large + node("large", 100), ubuntu},
		"a reservation":          {large + node("large", 1124), oneGiB},
		"the largest":            {both + node("large", 1124) + node("xlarge", 612), oneGiB},
		"an unknown system":      {large + node("large", 1124, "Ubuntu", "Rocky"), "systemReserved:{memory:1024Mi}"},
		"Amazon's with kubeadm":  {large + node("large", 100, "Ubuntu 24.04.2 LTS", "Amazon Linux 2"), ""},
		"not an older template":  {large + node("large", 1124, "v1.32.0", "v1.31.0"), ""},
		"not the group's own":    {group("large", withFlags("kube-reserved: memory=1Gi")...) + node("large", 1124), ubuntu},
		"where a group sets one": {
			large + group("xlarge", withFlags("system-reserved: cpu=1")...) + node("large", 1124), ubuntu + ",kubeReserved:{memory:1024Mi}",
		},
		"where it sets both": {
			group("large", withFlags("system-reserved: cpu=1, kube-reserved: cpu=1")...) + node("large", 500), ubuntu + ",evictionHard:{memory.available:500Mi}",
		},
		"on top of EKS's rule":        {eks + onAL2023("large", 574+100+512), al2023 + ",systemReserved:{memory:512Mi}"},
		"two sizes keep it":           {eks + onAL2023("large", 574+100+512) + onAL2023("xlarge", 893+100+512), al2023 + ",systemReserved:{memory:512Mi}"},
		"two sizes refute it":         {eks + onAL2023("large", 1124) + onAL2023("xlarge", 1124), al2023 + ",kubeReserved:{memory:0},systemReserved:{memory:1024Mi}"},
		"less than EKS reserves":      {eks + onAL2023("large", 300), al2023 + ",kubeReserved:{memory:0},systemReserved:{memory:200Mi}"},
		"the least pod limit":         {both + node("large", 100, "110", "40") + node("xlarge", 100, "110", "60"), ubuntu + ",maxPods:40"},
		"not a group's limit":         {group("large", withFlags("max-pods: '40'")...) + node("large", 100, "110", "40"), ubuntu},
		"a label":                     {large + node("large", 100, labelled("example.com/cis: '2'")...), ubuntu + ",labels:{example.com/cis:2}"},
		"not an operator's":           {large + node("large", 100, labelled("feature.node.kubernetes.io/a: b, nvidia.com/a: b, k8s.io/a: b")...), ubuntu},
		"not one machine's":           {large + node("large", 100, labelled("id: i-0123456789abcdef0, az: us-east-1a, pool: large, type: m6i.large")...), ubuntu},
		"not the bootstrap's":         {group("large", withFlags("node-labels: 'a={{ ds.a }}'")...) + node("large", 100, labelled("a: b")...), ubuntu},
		"not one that some lack":      {both + node("large", 100, labelled("a: b")...) + node("xlarge", 100), ubuntu},
		"not a script's":              {group("large", withScript...) + group("xlarge") + node("large", 100, tainted("t")...), ubuntu},
		"a taint":                     {large + node("large", 100, tainted("t")...), ubuntu + ",taints:[{key:t,effect:NoSchedule}]"},
		"not a cordoned Node's":       {large + node("large", 100, "taints: []", "unschedulable: true, taints: [{key: t, effect: NoExecute}]"), ubuntu},
		"not a passing one":           {large + node("large", 100, tainted("DeletionCandidateOfClusterAutoscaler")...), ubuntu},
		"nor a starting Node's":       {large + node("large", 100, append(tainted("t"), `"True"`, `"False"`)...), ubuntu},
		"a GPU's taint stays with it": {gpu("large") + group("xlarge") + gpuNode, ubuntu},
		"unless all have GPUs":        {gpu("large") + gpu("xlarge") + gpuNode, ubuntu + ",taints:[{key:nvidia.com/gpu,effect:NoSchedule}]"},
		"not half of the threads":     {large + node("large", 100, "capacity: {", "capacity: {cpu: 1, ", "pods:", "cpu: 1, pods:"), ubuntu},
		"not a smaller volume": {
			group("large", "ami:", "rootVolume: {size: 100}, ami:") +
				node("large", 100, "capacity: {", "capacity: {ephemeral-storage: 19Gi, ", "pods:", "ephemeral-storage: 17Gi, pods:"), ubuntu,
		},
		"a stock image": {group("large", "ami: {id: ami-1}", "") + node("large", 100, labelled("a: b")...), ""},
	} {
		fleettest.Expect(t, name, settingsOf(learnFrom(t, c.manifests)), c.want)
	}
}

func TestAPresentProfileNeverComesToPromiseMore(t *testing.T) {
	present := image.Profile{
		Name: "own", Family: "ubuntu", AMIIDs: []string{"ami-1"}, KubeReserved: image.Amounts{"memory": "1Gi"}, MaxPods: 50,
		Labels: map[string]string{"a": "b"}, Taints: []image.Taint{{Key: "t", Effect: "NoSchedule"}},
	}
	const start, marks = "name:own,family:ubuntu,kubeReserved:{memory:1Gi},", ",labels:{a:b},taints:[{key:t,effect:NoSchedule}]"
	marked := append(labelled("a: b"), tainted("t")...)
	for name, c := range map[string]struct{ node, want string }{
		"Nodes with more": {node("large", 100, marked...), start + "maxPods:50" + marks},
		"Nodes with less": {node("large", 1224, append(marked, "110", "30")...), start + "systemReserved:{memory:100Mi},maxPods:30" + marks},
		"other marks":     {node("large", 1124, labelled("a: c")...), start + "maxPods:50,taints:[{key:t,effect:NoSchedule}]"},
	} {
		fleettest.Expect(t, name, settingsOf(learnFrom(t, group("large")+c.node, present)), c.want)
	}
	fleettest.Expect(t, "the config's own", present.Labels, "map[a:b]")

	share := image.Profile{Name: "own", Family: "ubuntu", AMIIDs: []string{"ami-1"}, EvictionHard: image.Amounts{"memory.available": "5%"}}
	overriding := withFlags("system-reserved: cpu=1, kube-reserved: cpu=1")
	learnt := learnFrom(t, group("large", overriding...)+group("2xlarge", overriding...)+node("large", 500), share)
	if kept, _ := strconv.Atoi(strings.TrimSuffix(learnt.Profiles[0].EvictionHard["memory.available"], "Mi")); kept < 1570 || kept > seen["2xlarge"]/20+1 {
		t.Errorf("a twentieth of the larger group's memory became %dMi", kept)
	}

	bare := image.Profile{Name: "own", Family: "al2023", AMIIDs: []string{"ami-1"}}
	fleettest.Expect(t, "nor than its family", settingsOf(learnFrom(t, group("large", withNodeadm...)+node("large", 100), bare)), "name:own,family:al2023")
}

func TestWhatMayHarmAnotherGroupIsSaid(t *testing.T) {
	eks, both := group("large", withNodeadm...)+group("xlarge", withNodeadm...), group("large")+group("xlarge")
	for manifests, want := range map[string]string{
		eks + strings.Replace(onAL2023("xlarge", 993), "pods: 58", "pods: 44", 1): "the pod limit of MachineDeployment large rises to 44",
		both + node("xlarge", 9000): "do not use this config as it is: it leaves nothing for pods on MachineDeployment large;",
		group("large", withScript...) + group("xlarge") + node("large", 1124):        "a script or a secret of MachineDeployment large may set what was learnt",
		both + node("large", 100, tainted("t")...):                                   "the taint t:NoSchedule now goes to MachineDeployment xlarge too",
		both + node("large", 1124, "capacity: {", "capacity: {hugepages-2Mi: 1Gi, "): "the memory that the Node n-large (m6i.large) lacks includes huge pages",
	} {
		if advice := learnFrom(t, manifests).Advice; len(advice) != 1 || !strings.HasPrefix(advice[0], want) {
			t.Errorf("got %q, want %s", advice, want)
		}
	}
}

func commentOn(r learn.Result, keys string) string {
	text := ""
	for _, c := range r.Comments {
		if strings.Join(c.Keys, ".") == keys {
			text = strings.Join(c.Lines, " ")
		}
	}
	return text
}

func TestAReservationThatGrowsIsToldOf(t *testing.T) {
	groups := group("large") + group("xlarge") + group("2xlarge")
	const fixed = " Taken to be fixed, at the largest that was seen."
	for nodes, want := range map[string]string{
		node("large", 1124) + node("xlarge", 1124):                                 "From the Nodes n-large (m6i.large), n-xlarge (m6i.xlarge)." + fixed,
		node("large", 1124, "7780", "7720", "6656", "6596") + node("xlarge", 1124): "From the Node n-large (m6i.large)." + fixed,
		node("large", 1124) + node("xlarge", 2148): "From the Node n-xlarge (m6i.xlarge)." + fixed +
			" But it grows with the node's size, so the prediction may be too high for MachineDeployment 2xlarge.",
		node("large", 1124) + node("2xlarge", 2148): "From the Node n-2xlarge (m6i.2xlarge)." + fixed +
			" But it grows with the node's size, so the prediction is too low for some groups.",
	} {
		fleettest.Expect(t, "the comment", commentOn(learnFrom(t, groups+nodes), "systemReserved.memory"), want)
	}
}

func TestAnImageWithNoIDIsTheDefaultOrNeedsAnAnnotation(t *testing.T) {
	manifests := group("large", byLookup...) + node("large", 1124)
	alone := learnFrom(t, manifests)
	fleettest.Expect(t, "alone", []any{alone.Default, strings.HasPrefix(alone.Advice[0], "defaultImage is now large-image")}, "[large-image true]")
	beside := learnFrom(t, manifests+group("xlarge"))
	fleettest.Expect(t, "beside another", []any{beside.Default, beside.Advice},
		"[ [no ami.id ties the image large-image to MachineDeployment large; add the annotation capa-annotator.io/image: large-image there]]")
	again := learnFrom(t, manifests+group("xlarge"), beside.Profiles...)
	fleettest.Expect(t, "again, before it is added", []any{again.Profiles, again.Advice}, fmt.Sprint([]any{beside.Profiles, beside.Advice}))
}

func TestASecondRunKeepsNamesakesApart(t *testing.T) {
	in := func(cluster string, kept int) string {
		manifests := group("large", "ami: {id: ami-1}", "imageLookupFormat: "+cluster) + node("large", kept)
		return strings.NewReplacer("demo", cluster, "metadata: {name", "metadata: {namespace: "+cluster+", name").Replace(manifests)
	}
	manifests := in("a", 1124) + in("b", 2148)
	first := learnFrom(t, manifests)
	const want = "name:large-image,family:ubuntu,systemReserved:{memory:1024Mi}},{name:large-image-2,family:ubuntu,systemReserved:{memory:2048Mi}"
	fleettest.Expect(t, "the first", settingsOf(first), want)
	fleettest.Expect(t, "the second", settingsOf(learnFrom(t, manifests, first.Profiles...)), want)
}

func TestNoDefaultIsSetThatWouldGiveAnotherImageAFamily(t *testing.T) {
	bare := image.Profile{Name: "own", AMIIDs: []string{"ami-1"}}
	fleettest.Expect(t, "the default", learnFrom(t, group("large", byLookup...)+node("large", 1124)+group("xlarge"), bare).Default, "")
}

func TestEachCommentIsKnownAgain(t *testing.T) {
	marked := node("large", 300, append(append(labelled("a: b"), tainted("t")...), "Ubuntu 24.04.2 LTS", "Amazon Linux 2023.8")...)
	comments := learnFrom(t, group("large", withNodeadm...)+marked).Comments
	for _, c := range comments {
		if !learn.IsOwnComment("# " + c.Lines[0]) {
			t.Error(c.Lines[0])
		}
	}
	if len(comments) != 7 || learn.IsOwnComment("# Falco runs on all the Nodes.") {
		t.Error(comments)
	}
}

func TestAMixedPoolsSmallerTypeIsWarnedOf(t *testing.T) {
	pool := fleettest.Group{Pool: "AWSMachinePool", BootstrapKind: "NodeadmConfig", Machine: "awsLaunchTemplate: {ami: {id: ami-1}}, " +
		"mixedInstancesPolicy: {overrides: [{instanceType: m6i.xlarge}, {instanceType: t3.medium}]}"}
	n := fleettest.Node{Type: "m6i.xlarge", Image: "Amazon Linux 2023", Annotations: fleettest.OwnedBy("MachinePool", "w"), Allocatable: "pods: 44"}
	const want = "It may be too high for MachinePool w, whose addresses allow fewer."
	if got := commentOn(learnFrom(t, pool.String()+n.String()), "maxPods"); !strings.HasSuffix(got, want) {
		t.Error(got)
	}
}
