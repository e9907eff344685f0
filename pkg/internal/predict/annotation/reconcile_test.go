package annotation

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

const differs, replaced = "annotation-differs", "annotation-replaced"

var (
	keep            = Options{AutoscalerDialect: true, Existing: Keep}
	keepAllocatable = Options{AutoscalerDialect: true, Existing: Keep, Allocatable: true}
	replace         = Options{AutoscalerDialect: true, Existing: Replace}
	openShiftOnly   = Options{OpenShiftDialect: true, Existing: Keep}
)

// history is a group that was annotated for the node was, then edited, and is now annotated for the node is.
type history struct {
	was  *node.Node
	edit []setting
	is   *node.Node
	// want has a star after each entry that is ours.
	want, codes string
}

// eachHistory also checks that another run changes nothing.
func eachHistory(t *testing.T, before, now Options, cases map[string]history) {
	t.Helper()
	for name, c := range cases {
		g := groupWith()
		first, _ := Reconcile(g, cmp.Or(c.was, nodeWith()), before)
		apply(first.Entries, g.Annotations)
		for _, set := range c.edit {
			set(g)
		}
		change, findings := Reconcile(g, cmp.Or(c.is, nodeWith()), now)
		apply(change.Entries, g.Annotations)
		if got := starred(g); got != c.want || codesOf(findings) != c.codes {
			t.Errorf("%s:\n got %s [%s]\nwant %s [%s]", name, got, codesOf(findings), c.want, c.codes)
		}
		if again, _ := Reconcile(g, cmp.Or(c.is, nodeWith()), now); !again.Empty() {
			t.Errorf("%s: another run gives %v", name, again.Entries)
		}
	}
}

func starred(g *declared.Group) string {
	ours, _ := parseRecord(g.Annotations[managedKey].Text)
	var words []string
	for key, value := range g.Annotations {
		var texts []string
		for _, e := range Parse(key, value.Text) {
			if ours.has(e, "") {
				e.Text += "*"
			}
			texts = append(texts, e.Text)
		}
		if key != managedKey && key != skipKey {
			words = append(words, shortName(key)+"="+strings.Join(texts, ","))
		}
	}
	return sorted(words)
}

func TestOurEntriesFollowTheNode(t *testing.T) {
	eachHistory(t, keep, keep, map[string]history{
		"a first run":     {is: nodeWith(twoCores, label("b", "2"), label("a", "1")), want: "cpu=2* labels=a=1*,b=2*"},
		"a larger type":   {was: nodeWith(twoCores), is: nodeWith(cpu(4000, 3920)), want: "cpu=4*"},
		"a device goes":   {was: nodeWith(twoCores, oneGPU), is: nodeWith(twoCores), want: "cpu=2*"},
		"a label changes": {was: nodeWith(label("a", "1"), label("b", "1")), is: nodeWith(label("a", "2")), want: "labels=a=2*"},
		"everything goes": {was: nodeWith(flagLabel, taint("t:NoSchedule"), imagePods(29), disk(1024, 0))},
		"by key, then effect": {
			is:   nodeWith(taint("b:NoExecute"), taint("a=1:NoSchedule"), taint("a=2:NoExecute")),
			want: "taints=a=2:NoExecute*,a=1:NoSchedule*,b:NoExecute*",
		},
		"quotes that were lost come back": {nodeWith(twoCores), all(unquoted(CPU, "2")), nodeWith(twoCores), "cpu=2*", ""},
		"a lost record gives them away":   {nodeWith(twoCores), all(own("managed=")), nodeWith(cpu(4000, 3920)), "cpu=2", differs},
		"a later release's record":        {nil, all(own("managed=v2:abc cpu=9")), nodeWith(twoCores, eightGiB), "cpu=9", ""},
	})
}

func TestAUsersEntryStaysAndIsCompared(t *testing.T) {
	for text, codes := range map[string]string{
		"memory=8Gi": "", "memory=8589934592": "", "memory=6903Mi": "", "memory=7Gi": "", "memory=${MEMORY}": "",
		"memory=6902Mi": differs, "memory=8193Mi": differs, "memory=lots": differs,
	} {
		cases := map[string]history{text: {nil, all(own(text)), nodeWith(eightGiB), text, codes}}
		eachHistory(t, keep, keep, cases)
		eachHistory(t, keep, keepAllocatable, cases)
	}
	one := nodeWith(label("a", "1"))
	tainted := nodeWith(taint("t:NoSchedule"))
	eachHistory(t, keep, keep, map[string]history{
		"ours, edited by hand":     {nodeWith(twoCores), all(own("cpu=3")), nodeWith(twoCores), "cpu=3", differs},
		"a count has no range":     {nil, all(own("maxPods=28")), nodeWith(imagePods(29)), "maxPods=28", differs},
		"nor is 0 within one":      {nil, all(own("maxPods=0")), nodeWith(imagePods(29)), "maxPods=0", differs},
		"a count, by meaning":      {nil, all(own("maxPods=029")), nodeWith(imagePods(29)), "maxPods=029", ""},
		"no number is not 0":       {nil, all(own("memory=none")), nodeWith(memory(0, 0)), "memory=none", differs},
		"nothing to compare with":  {nil, all(own("maxPods=28")), nil, "maxPods=28", ""},
		"left unquoted":            {nil, all(unquoted(CPU, "2")), nodeWith(twoCores), "cpu=2", ""},
		"beside ours":              {nil, all(own("labels=z=9,0=0")), one, "labels=0=0,a=1*,z=9", ""},
		"the same label":           {nil, all(own("labels=a=1")), one, "labels=a=1", ""},
		"another value":            {nil, all(own("labels=a=01")), one, "labels=a=01", differs},
		"an empty value in taints": {nil, all(own("taints=t=:NoSchedule")), tainted, "taints=t=:NoSchedule", ""},
		"another taint value":      {nil, all(own("taints=t=x:NoSchedule")), tainted, "taints=t=x:NoSchedule", differs},
		"another effect":           {nil, all(own("taints=t:NoExecute")), tainted, "taints=t:NoExecute,t:NoSchedule*", ""},
		"a list with a variable":   {nil, all(own("labels=${MORE}")), one, "labels=${MORE},a=1*", ""},
		"a bare variable":          {nil, all(unquoted(Labels, "${MORE}")), one, "labels=${MORE}", ""},
		"a bare number as a list":  {nil, all(unquoted(Labels, "7")), one, "labels=7,a=1*", ""},
	})
	withVolumes := Options{AutoscalerDialect: true, EBSCSI: true}
	eachHistory(t, keep, withVolumes, map[string]history{
		"another driver": {nil, all(own("csi-driver=fsx=0")), nodeWith(volumes(26)), "csi-driver=ebs.csi.aws.com=26*,fsx=0", ""},
	})
}

func TestFactsOfTheHardwareAreAlwaysSet(t *testing.T) {
	n := nodeWith(twoCores, eightGiB, amd64)
	const want = "GPU=0* labels=kubernetes.io/arch=amd64* memoryMb=8192* vCPU=2*"
	eachHistory(t, keep, openShiftOnly, map[string]history{
		"the same": {nil, all(own("vCPU=2 memoryMb=8192 GPU=0 labels=kubernetes.io/arch=amd64")), n, want, ""},
		"vCPU":     {nil, all(own("vCPU=4")), n, want, replaced},
		"memoryMb": {nil, all(own("memoryMb=7000")), n, want, replaced},
		"GPU":      {nil, all(own("GPU=1")), n, want, replaced},
		"arch":     {nil, all(own("labels=kubernetes.io/arch=arm64")), n, want, replaced},
		"the other dialect is not judged": {
			nil, all(own("gpu-count=1")), n, strings.Replace(want, " ", " gpu-count=1 ", 1), "",
		},
	})
}

func TestReplaceTakesOverWhatHasADerivedValue(t *testing.T) {
	eachHistory(t, keep, replace, map[string]history{
		"a figure":               {nil, all(own("cpu=3 maxPods=9")), nodeWith(twoCores), "cpu=2* maxPods=9", ""},
		"an item":                {nil, all(own("labels=a=0,z=9")), nodeWith(label("a", "1")), "labels=a=1*,z=9", ""},
		"the device's name":      {nil, all(own("gpu-type=x.io/gpu gpu-count=8")), nodeWith(oneGPU), "gpu-count=1* gpu-type=nvidia.com/gpu*", ""},
		"a device that is gone":  {nil, all(own("gpu-type=nvidia.com/gpu gpu-count=1")), nil, "", ""},
		"a count of none":        {nil, all(own("gpu-count=0")), nil, "gpu-count=0", ""},
		"not a skipped name":     {nil, all(own("gpu-type=x.io/gpu gpu-count=8 skip=gpu-type")), nodeWith(oneGPU), "gpu-count=8 gpu-type=x.io/gpu", ""},
		"nor in a skipped group": {nil, all(own("cpu=3 labels=a=0 skip=all")), nodeWith(twoCores, label("a", "1")), "cpu=3 labels=a=0", differs},
		"the class's":            {nil, all(class("cpu=3 labels=a=0,z=9")), nodeWith(twoCores, label("a", "1")), "cpu=2* labels=a=1*,z=9*", ""},
	})
}

func TestWhoeverNamesTheDeviceCountsIt(t *testing.T) {
	gpu := nodeWith(oneGPU)
	const named = "gpu-type=nvidia.com/gpu"
	eachHistory(t, keep, keep, map[string]history{
		"we do":                        {gpu, nil, nodeWith(device("nvidia.com/gpu", 4)), "gpu-count=4* " + named + "*", ""},
		"their name, and no count":     {nil, all(own(named)), gpu, named, ""},
		"their name and count":         {nil, all(own(named + " gpu-count=1")), gpu, "gpu-count=1 " + named, ""},
		"whose count is compared":      {nil, all(own(named + " gpu-count=8")), gpu, "gpu-count=8 " + named, differs},
		"but not for another device":   {nil, all(own("gpu-type=x.io/mig gpu-count=7")), gpu, "gpu-count=7 gpu-type=x.io/mig", differs},
		"our count passes to them":     {gpu, all(own("gpu-type=x.io/mig")), gpu, "gpu-count=1 gpu-type=x.io/mig", differs},
		"their count alone":            {nil, all(own("gpu-count=8")), gpu, "gpu-count=8 " + named + "*", differs},
		"the class's name":             {nil, all(class(named)), gpu, "", ""},
		"a DRA driver":                 {gpu, all(own("dra-driver=d")), nodeWith(device("nvidia.com/gpu", 4)), "dra-driver=d gpu-count=1", ""},
		"a DRA driver beside the name": {nil, all(own("dra-driver=d gpu-count=8 " + named)), gpu, "dra-driver=d gpu-count=8 " + named, ""},
		"a GPU that the type lacks":    {nil, all(own(named + " gpu-count=1")), nil, "gpu-count=1 " + named, differs},
		"a count that it lacks":        {nil, all(own("gpu-count=1")), nil, "gpu-count=1", differs},
		"a count of none":              {nil, all(own(named + " gpu-count=0")), nil, "gpu-count=0 " + named, ""},
		"a resource of their making":   {nil, all(own("gpu-type=x.io/fuse gpu-count=1")), nil, "gpu-count=1 gpu-type=x.io/fuse", ""},
		"a driver of their making":     {nil, all(own("dra-driver=d gpu-count=1")), nil, "dra-driver=d gpu-count=1", ""},
	})
}

func TestWhatIsSkippedIsNeitherWrittenNorJudged(t *testing.T) {
	n := nodeWith(twoCores, label("a", "1"), label("b", "1"), taint("a:NoSchedule"))
	other := nodeWith(cpu(4000, 3920), label("a", "2"), label("b", "2"))
	eachHistory(t, keep, keep, map[string]history{
		"keys":       {nil, all(own("skip=cpu,labels")), n, "taints=a:NoSchedule*", ""},
		"a label":    {nil, all(own("skip=label:a")), n, "cpu=2* labels=b=1* taints=a:NoSchedule*", ""},
		"a taint":    {nil, all(own("skip=taint:a")), n, "cpu=2* labels=a=1*,b=1*", ""},
		"theirs":     {nil, all(own("skip=cpu,label:a,taints cpu=9 labels=a=9")), n, "cpu=9 labels=a=9,b=1*", ""},
		"their list": {nil, all(own("skip=labels labels=z=9,a=9")), nodeWith(label("a", "1")), "labels=z=9,a=9", ""},
		"ours stay":  {n, all(own("skip=cpu,label:a,taint:a")), other, "cpu=2* labels=a=1*,b=2* taints=a:NoSchedule*", ""},
		"by a class": {nil, all(class("skip=cpu,label:a,taints labels=a=9")), n, "labels=a=9*,b=1*", ""},
	})
}

// Cluster API lets a worker's value replace the class's whole.
func TestAWorkersListRepeatsItsClasses(t *testing.T) {
	one := nodeWith(label("a", "1"))
	eachHistory(t, keep, keep, map[string]history{
		"beside ours":             {nil, all(class("labels=c=1")), one, "labels=a=1*,c=1*", ""},
		"unless we write none":    {nil, all(class("labels=c=1")), nil, "", ""},
		"the class's value stays": {nil, all(class("labels=a=9")), one, "labels=a=9*", differs},
		"the worker's own wins":   {nil, all(class("labels=c=1"), own("labels=c=2")), one, "labels=a=1*,c=2", ""},
		"a scalar is left there":  {nodeWith(twoCores), all(class("cpu=2")), nodeWith(twoCores), "", ""},
		"and compared":            {nil, all(class("cpu=3")), nodeWith(twoCores), "", differs},
	})
}

func TestEntriesOutliveABootstrapConfigThatIsOutOfSight(t *testing.T) {
	larger := ofType("m5.xlarge")
	configured := nodeWith(flagLabel, label("b", "1"), taint("t:NoSchedule"), flagPods(40))
	eachHistory(t, keep, keep, map[string]history{
		"what it stated":            {configured, all(unread), nodeWith(larger), "labels=a=1* maxPods=40* taints=t:NoSchedule*", ""},
		"a label with a new source": {nodeWith(flagLabel), all(unread), nodeWith(label("a", "2")), "labels=a=2*", ""},
		"a figure over a default":   {nodeWith(flagPods(40)), all(unread), nodeWith(imagePods(29)), "maxPods=40*", ""},
		"the image's pod limit":     {nodeWith(imagePods(29)), all(unread), nil, "maxPods=29*", ""},
		"goes with the type":        {nodeWith(imagePods(29)), all(unread), nodeWith(larger), "", ""},
		"or with any of a pool's":   {nodeWith(imagePods(29)), all(unread), nodeWith(ofType("m5.large", "c5.large")), "", ""},
	})
	eachHistory(t, keep, openShiftOnly, map[string]history{
		"only labels outlive the dialect": {configured, all(unread), nil, "GPU=0* labels=a=1* memoryMb=0* vCPU=0*", ""},
	})
	reserved := nodeWith(cpu(2000, 1500), disk(20480, 15000))
	defaults := []trait{twoCores, disk(20480, 17338)}
	eachHistory(t, keepAllocatable, keepAllocatable, map[string]history{
		"its reservations":     {reserved, all(unread), nodeWith(defaults...), "cpu=1500m* ephemeral-disk=15000Mi*", ""},
		"go with the type":     {reserved, all(unread), nodeWith(append(defaults, larger)...), "cpu=1930m* ephemeral-disk=17338Mi*", ""},
		"or with their volume": {reserved, all(unread), nodeWith(twoCores, disk(40960, 35000)), "cpu=1500m* ephemeral-disk=35000Mi*", ""},
	})
	eachHistory(t, keepAllocatable, keep, map[string]history{
		"or with the option":   {reserved, all(unread), nodeWith(defaults...), "cpu=2* ephemeral-disk=20Gi*", ""},
		"unlike the pod limit": {nodeWith(imagePods(29)), all(unread), nil, "maxPods=29*", ""},
	})
}

func TestEntriesOutliveAResourceThatIsOutOfSight(t *testing.T) {
	const region, zone = "topology.kubernetes.io/region", "topology.kubernetes.io/zone"
	placed := nodeWith(label("a", "1"), label(region, "r"), label(zone, "z"), disk(1024, 0), taint("t/zone:NoSchedule"))
	inSubnet := func(g *declared.Group) { g.Machine.Subnets = []declared.Value{{Text: "subnet-1"}} }
	byEKS := func(g *declared.Group) { g.Kubelet.ByService = true }
	generated := func(g *declared.Group) { g.GeneratedFor = "worker" }
	prefixes := nodeWith(imagePods(110))
	eachHistory(t, keep, keep, map[string]history{
		"with all in sight":             {placed, all(inSubnet), nil, "", ""},
		"the cluster's region":          {placed, all(noCluster), nil, "labels=" + region + "=r*", ""},
		"unless another gives it":       {placed, all(noCluster), nodeWith(label(region, "s")), "labels=" + region + "=s*", ""},
		"OpenShift has no cluster":      {placed, all(noCluster, onOpenShift), nil, "", ""},
		"a subnet's zone":               {placed, all(noCluster, inSubnet), nil, "labels=" + region + "=r*," + zone + "=z*", ""},
		"the template's zone and disk":  {placed, all(noTemplate), nil, "ephemeral-disk=1Gi* labels=" + zone + "=z*", ""},
		"the class's lists":             {nodeWith(label("a", "1"), taint("t:NoSchedule"), twoCores), all(generated), nil, "labels=a=1* taints=t:NoSchedule*", ""},
		"prefix delegation":             {prefixes, all(noCluster, byEKS), nodeWith(imagePods(29)), "maxPods=110*", ""},
		"not on another type":           {prefixes, all(noCluster, byEKS), nodeWith(ofType("m5.xlarge"), imagePods(58)), "maxPods=58*", ""},
		"nor with the cluster in sight": {prefixes, all(byEKS), nodeWith(imagePods(29)), "maxPods=29*", ""},
		"nor outside a managed group":   {prefixes, all(noCluster), nodeWith(imagePods(29)), "maxPods=29*", ""},
	})
	eachHistory(t, keep, openShiftOnly, map[string]history{
		"only labels outlive the dialect": {placed, all(noTemplate), nil, "GPU=0* labels=" + zone + "=z* memoryMb=0* vCPU=0*", ""},
	})
}

func TestAFindingShowsBothValuesAtTheEntry(t *testing.T) {
	const advice = "; delete it or run with --existing replace, or add %q to the annotation capa-annotator.io/skip"
	kept := func(skipName string) string { return strings.Replace(advice, "%q", `"`+skipName+`"`, 1) }
	n := nodeWith(twoCores, label("a", "1"), amd64, taint("t:NoSchedule"))
	for want, set := range map[string]setting{
		`cpu: your cpu "3" is kept, but the derived value is "2"` + kept("cpu"):                                   class("cpu=3"),
		`labels: your labels "a=2" is kept, but the derived value is "a=1"` + kept("label:a"):                     own("labels=a=2"),
		`taints: your taints "t=x:NoSchedule" is kept, but the derived value is "t:NoSchedule"` + kept("taint:t"): own("taints=t=x:NoSchedule"),
		`gpu-count: your gpu-count "1" is kept, but the instance type has no accelerator` + kept("gpu-count"):     own("gpu-count=1"),
		`vCPU: vCPU "3" contradicts the hardware, and was replaced with "2"; remove it from the source`:           own("vCPU=3"),
	} {
		_, findings := Reconcile(groupWith(set), n, Options{AutoscalerDialect: true, OpenShiftDialect: true})
		if got := messagesOf(findings); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

// Users keep records in git, so each basis is fixed.
func TestTheRecordSaysWhatEachEntryRestsOn(t *testing.T) {
	for name, c := range map[string]struct {
		group   []setting
		trait   trait
		options Options
		entry   Entry
		bases   []string
	}{
		"the hardware":           {nil, twoCores, keep, newEntry(CPU, "2"), []string{""}},
		"a flag":                 {nil, flagLabel, keep, newEntry(Labels, "a=1"), []string{"", "bootstrap"}},
		"the image's limit":      {nil, imagePods(29), keep, newEntry(MaxPods, "29"), []string{"", "bootstrap m5.large"}},
		"a reservation":          {nil, twoCores, keepAllocatable, newEntry(CPU, "1930m"), []string{"", "bootstrap m5.large"}},
		"and its volume":         {nil, disk(2048, 1024), keepAllocatable, newEntry(Disk, "1Gi"), []string{"", "bootstrap m5.large 2048"}},
		"a default in its stead": {all(unread), twoCores, keepAllocatable, newEntry(CPU, "1930m"), []string{""}},
	} {
		var prints []string
		for _, basis := range c.bases {
			prints = append(prints, fingerprint(c.entry, basis))
		}
		slices.Sort(prints)
		want := map[string]string{c.entry.Key: c.entry.Text, "capa-annotator.io/managed": "v1:" + strings.Join(prints, ",")}
		if change, _ := Reconcile(groupWith(c.group...), nodeWith(c.trait), c.options); !maps.Equal(change.Set, want) {
			t.Errorf("%s: got %v, want %v", name, change.Set, want)
		}
	}
}

func TestOurUnquotedValueIsWrittenAgain(t *testing.T) {
	g := groupWith(own("managed=v1:imtrvc"), unquoted(CPU, "4"))
	change, _ := Reconcile(g, nodeWith(cpu(4000, 3920)), keep)
	if want := (Entries{Set: map[string]string{CPU: "4"}}); !reflect.DeepEqual(change.Entries, want) {
		t.Errorf("got %v", change.Entries)
	}
	if theirs, _ := Reconcile(groupWith(unquoted(CPU, "4")), nodeWith(cpu(4000, 3920)), keep); !theirs.Empty() {
		t.Errorf("a user's gives %v", theirs.Entries)
	}
}

func TestAChangeGivesTheAnnotationsThatFollowIt(t *testing.T) {
	g := groupWith(own("cpu=1 memory=1Gi maxPods=9 labels=a=1"), class("memory=2Gi taints=t:NoSchedule"))
	change := Change{Entries: Entries{Set: map[string]string{CPU: "2"}, Remove: []string{Memory, MaxPods}}}
	for key, want := range map[string]string{CPU: "2", Memory: "2Gi", MaxPods: "", Labels: "a=1", Taints: "t:NoSchedule"} {
		if got := change.Value(g, key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if got := change.After(g); !maps.Equal(got, map[string]string{CPU: "2", Labels: "a=1"}) {
		t.Errorf("the group's own are %v", got)
	}
	if change.Len() != 3 || change.Empty() {
		t.Errorf("it counts %d", change.Len())
	}
}
