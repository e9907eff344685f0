package annotation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

const missing, tagDiffers = "asg-tag-missing", "asg-tag-differs"

var (
	writeTags   = Options{TagDialect: true, Existing: Keep}
	compareTags = Options{Existing: Keep}
)

func annotatePool(g *declared.Group, n *node.Node, o Options) (changes int, codes string) {
	tags, record, findings := ReconcileTags(g, cmp.Or(n, nodeWith()), o)
	apply(tags, g.Pool.Tags)
	apply(record, g.InfrastructureAnnotations)
	return tags.Len() + record.Len(), codesOf(findings)
}

// eachPoolHistory is eachHistory for tags.
func eachPoolHistory(t *testing.T, now Options, cases map[string]history) {
	t.Helper()
	for name, c := range cases {
		g := groupWith(asPool)
		annotatePool(g, c.was, writeTags)
		for _, set := range c.edit {
			set(g)
		}
		_, codes := annotatePool(g, c.is, now)
		if got := starredTags(g); got != c.want || codes != c.codes {
			t.Errorf("%s:\n got %s [%s]\nwant %s [%s]", name, got, codes, c.want, c.codes)
		}
		if changes, _ := annotatePool(g, c.is, now); changes > 0 {
			t.Errorf("%s: another run gives %s", name, starredTags(g))
		}
	}
}

// starredTags ends in "record" if that holds anything but the starred tags.
func starredTags(g *declared.Group) string {
	written, hasRecord := g.InfrastructureAnnotations[managedKey]
	ours, _ := parseRecord(written.Text)
	var words []string
	for key, value := range g.Pool.Tags {
		word := strings.TrimPrefix(key, templateTag) + "=" + value.Text
		if ours.has(Entry{Key: key, Text: value.Text}, "") {
			word += "*"
		}
		words = append(words, word)
	}
	all := sorted(words)
	if stars := strings.Count(all, "*"); stars != len(ours) || hasRecord && stars == 0 {
		all += " record"
	}
	return all
}

func TestOnlyWhatTheProviderWouldGetWrongIsTagged(t *testing.T) {
	const fromEKS = "a:NoSchedule"
	eachPoolHistory(t, writeTags, map[string]history{
		"what it knows":      {is: nodeWith(twoCores, eightGiB, flagPods(110), amd64, label("kubernetes.io/os", "linux"))},
		"its GPUs":           {is: nodeWith(ofType("g5.xlarge"), oneGPU)},
		"disk and pods":      {is: nodeWith(disk(20480, 17338), imagePods(29)), want: "resources/ephemeral-storage=20Gi* resources/pods=29*"},
		"a smaller type":     {is: nodeWith(ofType("m5.xlarge", "m5.large"), twoCores, eightGiB), want: "resources/cpu=2* resources/memory=8192Mi*"},
		"fewer GPUs":         {is: nodeWith(ofType("g5.12xlarge", "g5.xlarge"), oneGPU), want: "resources/nvidia.com/gpu=1*"},
		"or none":            {is: nodeWith(ofType("g5.xlarge", "m5.xlarge")), want: "resources/nvidia.com/gpu=0*"},
		"a slice of a GPU":   {is: nodeWith(ofType("g6f.xlarge"), oneGPU), want: "resources/nvidia.com/gpu=1*"},
		"a slice, or none":   {is: nodeWith(ofType("g6f.xlarge", "m5.xlarge")), want: "resources/nvidia.com/gpu=0*"},
		"Neuron":             {is: nodeWith(ofType("inf2.xlarge"), device("aws.amazon.com/neuron", 1)), want: "resources/aws.amazon.com/neuron=1*"},
		"AMD":                {is: nodeWith(ofType("g4ad.xlarge"), device("amd.com/gpu", 1)), want: "resources/amd.com/gpu=1* resources/nvidia.com/gpu=0*"},
		"labels":             {is: nodeWith(label("a", ""), label("kubernetes.io/os", "windows")), want: "label/a=* label/kubernetes.io/os=windows*"},
		"taints":             {is: nodeWith(taint("a=1:NoExecute"), taint("b:PreferNoSchedule")), want: "taint/a=1:NoExecute* taint/b=:PreferNoSchedule*"},
		"one tag for a key":  {is: nodeWith(taint("a:NoExecute"), taint("b:NoExecute"), taint("b:NoSchedule"), taint("b:PreferNoSchedule")), want: "taint/a=:NoExecute* taint/b=:NoSchedule*", codes: missing},
		"what EKS tells":     {edit: all(onEKS, specTaint(fromEKS), specLabel("a", "1", false)), is: nodeWith(taint(fromEKS), label("a", "1"))},
		"and what it cannot": {edit: all(onEKS, specTaint(fromEKS)), is: nodeWith(taint("a:NoExecute"), taint(fromEKS)), want: "taint/a=:NoExecute*"},
	})
	eachPoolHistory(t, Options{TagDialect: true, Allocatable: true}, map[string]history{
		"allocatable":  {is: nodeWith(twoCores, eightGiB, imagePods(29)), want: "resources/cpu=1930m* resources/memory=6903Mi* resources/pods=29*"},
		"nothing left": {is: nodeWith(memory(8192, 0)), want: "resources/memory=0Mi*"},
	})
}

func TestTagsAreOwnedAsAnnotationsAre(t *testing.T) {
	one, two := nodeWith(label("a", "1")), nodeWith(label("a", "2"))
	laterRecord := func(g *declared.Group) { g.InfrastructureAnnotations[managedKey] = declared.Value{Text: "v2:a"} }
	sharedTemplate := func(g *declared.Group) { g.Pool.Resource = nil }
	configured := nodeWith(label("a", "1"), taint("t:NoSchedule"), imagePods(29), disk(1024, 0))
	eachPoolHistory(t, writeTags, map[string]history{
		"ours follows":              {one, nil, two, "label/a=2*", ""},
		"ours goes":                 {configured, nil, nil, "", ""},
		"or is no longer needed":    {nodeWith(imagePods(29)), nil, nodeWith(flagPods(110)), "", ""},
		"edited by hand":            {one, all(tagged("label/a=9")), one, "label/a=9", tagDiffers},
		"theirs agrees":             {nil, all(tagged("label/a=1 label/z=9")), one, "label/a=1 label/z=9", ""},
		"a variable":                {nil, all(tagged("label/a=${A} resources/cpu=${C}")), nodeWith(label("a", "1"), twoCores), "label/a=${A} resources/cpu=${C}", ""},
		"from allocatable":          {nil, all(tagged("resources/cpu=1930m resources/memory=8Gi")), nodeWith(twoCores, eightGiB), "resources/cpu=1930m resources/memory=8Gi", ""},
		"and not below":             {nil, all(tagged("resources/cpu=1929m")), nodeWith(twoCores), "resources/cpu=1929m", tagDiffers},
		"nor above":                 {nil, all(tagged("resources/cpu=2001m")), nodeWith(twoCores), "resources/cpu=2001m", tagDiffers},
		"a count has no range":      {nil, all(tagged("resources/pods=28")), nodeWith(imagePods(29)), "resources/pods=28", tagDiffers},
		"the cluster's is theirs":   {nil, all(clusterTagged("label/a=1")), two, "", tagDiffers},
		"ours stays above it":       {one, all(clusterTagged("label/a=1")), one, "label/a=1*", ""},
		"the pool's is above it":    {nil, all(clusterTagged("label/a=1"), tagged("label/a=2")), two, "label/a=2", ""},
		"a later release's record":  {nil, all(laterRecord), one, " record", missing},
		"a class's template":        {nil, all(sharedTemplate), one, "", missing},
		"an unread config's stay":   {configured, all(unread), nil, "label/a=1* resources/pods=29* taint/t=:NoSchedule*", ""},
		"what CAPA would not admit": {nil, nil, nodeWith(label(strings.Repeat("a", 83), "1")), "", missing},
	})
	eachPoolHistory(t, Options{TagDialect: true, Existing: Replace}, map[string]history{
		"a wrong one":                       {nil, all(tagged("label/a=9 label/z=9")), one, "label/a=1* label/z=9", ""},
		"a right one":                       {nil, all(tagged("label/a=1")), one, "label/a=1*", ""},
		"not in a skipped group":            {nil, all(own("skip=all"), tagged("label/a=9")), one, "label/a=9", tagDiffers},
		"over the cluster's":                {nil, all(clusterTagged("label/a=9")), one, "label/a=1*", ""},
		"a right one, and needless":         {nil, all(tagged("resources/cpu=2")), nodeWith(twoCores), "resources/cpu=2", ""},
		"over a right one of the cluster's": {nil, all(clusterTagged("resources/cpu=2"), tagged("resources/cpu=9")), nodeWith(twoCores), "", ""},
		"a wrong one, and needless":         {nil, all(tagged("resources/cpu=9")), nodeWith(twoCores), "", ""},
		"the cluster's, and needless":       {nil, all(clusterTagged("resources/cpu=9")), nodeWith(twoCores), "resources/cpu=2*", ""},
	})
	eachPoolHistory(t, Options{TagDialect: true, Existing: Fail}, map[string]history{
		"fail": {nil, all(tagged("label/a=9")), one, "label/a=9", differs},
	})
}

func TestASkippedTagIsNeitherWrittenNorJudged(t *testing.T) {
	n := nodeWith(ofType("inf2.xlarge"), label("a", "1"), taint("t:NoSchedule"), imagePods(29), disk(1024, 0),
		device("aws.amazon.com/neuron", 1))
	const ours = "label/a=1* resources/aws.amazon.com/neuron=1* resources/ephemeral-storage=1Gi* resources/pods=29* taint/t=:NoSchedule*"
	const theirs = "label/a=9 resources/ephemeral-storage=big taint/t=x"
	for _, list := range []string{"label:a,taint:t", "labels,taints"} {
		skip := own("skip=maxPods,ephemeral-disk,gpu-count," + list)
		eachPoolHistory(t, writeTags, map[string]history{
			"not written":          {nil, all(skip), n, "", ""},
			"ours stay":            {n, all(skip), nodeWith(label("a", "2"), imagePods(58)), ours, ""},
			"even with no value":   {n, all(skip), nil, ours, ""},
			"theirs is not judged": {nil, all(skip, tagged(theirs)), n, theirs, ""},
			"nor with no value":    {nil, all(skip, tagged(theirs)), nil, theirs, ""},
		})
	}
	eachPoolHistory(t, writeTags, map[string]history{
		"only what is named": {nil, all(own("skip=cpu,taint:a")), nodeWith(cpu(1000, 940), memory(512, 0), label("a", "1")), "label/a=1* resources/memory=512Mi*", ""},
	})
}

func TestWithoutTheDialectTagsAreOnlyCompared(t *testing.T) {
	one := nodeWith(label("a", "1"))
	sized := func(least, replicas string) setting {
		return func(g *declared.Group) { g.Scaling.PoolMin.Text, g.Scaling.Replicas.Text = least, replicas }
	}
	scripted := func(g *declared.Group) { g.Kubelet.Unfollowed = []declared.Value{{Text: "a script"}} }
	const stray, startup = "taint/t=:NoSchedule", "taint/status-taint.cluster-autoscaler.kubernetes.io/a=:NoSchedule"
	const wellFormed = "autoscaling-options/a=1 label/a=1 resources/x=1 taint/${KEY}=:NoSchedule"
	for _, policy := range []Policy{Keep, Replace, Fail} {
		eachPoolHistory(t, Options{Existing: policy}, map[string]history{
			"a label":                   {nil, nil, one, "", missing},
			"a taint":                   {nil, nil, nodeWith(taint("t:NoSchedule")), "", missing},
			"a smaller type":            {nil, nil, nodeWith(cpu(1000, 940)), "", missing},
			"not disk or pods":          {nil, nil, nodeWith(disk(1024, 0), imagePods(29)), "", ""},
			"ours stays":                {one, nil, nodeWith(label("a", "2")), "label/a=1*", tagDiffers},
			"never at zero":             {nil, all(sized("1", "1")), one, "", ""},
			"at zero for now":           {nil, all(sized("1", "0")), one, "", missing},
			"perhaps at zero":           {nil, all(sized("${MIN}", "1")), one, "", missing},
			"a taint that no node has":  {nil, all(tagged(stray)), nil, stray, tagDiffers},
			"unless a config is unread": {nil, all(tagged(stray), unread), nil, stray, ""},
			"or a script may add it":    {nil, all(tagged(stray), scripted), nil, stray, ""},
			"or it is stripped":         {nil, all(tagged(startup)), nil, startup, ""},
			"others that are sound":     {nil, all(tagged(wellFormed)), nil, wellFormed, ""},
		})
	}
	eachPoolHistory(t, Options{Allocatable: true}, map[string]history{"not reservations": {is: nodeWith(twoCores)}})
}

func TestATagsFindingSaysWhatToWrite(t *testing.T) {
	const p = "k8s.io/cluster-autoscaler/node-template/"
	const noEffect, correct = " is not VALUE:NoSchedule or another effect, so it repels no pod", "; correct it, or remove it"
	one := nodeWith(label("a", "1"))
	long := strings.Repeat("a", 83)
	for _, c := range []struct {
		group   []setting
		node    *node.Node
		options Options
		want    string
	}{
		{nil, one, compareTags, "pool: the autoscaler's aws provider cannot know this of the node; add the tag " + p + `label/a: "1", or add asg-tags to --dialects`},
		{nil, nodeWith(label(long, "1")), writeTags, "pool: the tag " + p + "label/" + long + " is left out, since a tag needs a key of 1 to 128 characters"},
		{all(tagged("label/a=2")), one, compareTags, `label/a: the tag's value "2" contradicts the node; write ` + p + `label/a: "1"`},
		{all(tagged("taint/t=x")), nodeWith(taint("t=x:NoExecute")), compareTags, `taint/t: the tag's value "x"` + noEffect + "; write " + p + `taint/t: "x:NoExecute"`},
		{all(tagged("taint/t=a:b:NoSchedule")), nil, compareTags, "taint/t: the tag " + p + `taint/t: "a:b:NoSchedule"` + noEffect + correct},
		{all(tagged("resources/x=1GB")), nil, compareTags, "resources/x: the tag " + p + `resources/x: "1GB" is no quantity, so the autoscaler ignores it` + correct},
		{all(tagged("labels/a=1")), nil, compareTags, "labels/a: the tag " + p + `labels/a: "1" is read by nothing, since label/, taint/ or resources/ must follow node-template/` + correct},
		{all(tagged("taint/t=:NoSchedule")), nil, compareTags, "taint/t: the node does not keep the taint t, so the pool does not scale up for a pod that would fit; remove the tag"},
		{all(tagged("resources/x=${X}")), nil, compareTags, ""},
	} {
		_, _, findings := ReconcileTags(groupWith(append(all(asPool), c.group...)...), cmp.Or(c.node, nodeWith()), c.options)
		if got := messagesOf(findings); got != c.want {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
	}
}

// A group takes 50 tags, and six are left for CAPA's own.
func TestWhenTagsRunOutResourcesAreKeptFirstAndLabelsLast(t *testing.T) {
	n := nodeWith(label("a", "1"), label("kubernetes.io/os", "linux"), taint("t:NoSchedule"), imagePods(29))
	for others, want := range map[int]string{41: "label/a resources/pods taint/t", 42: "resources/pods taint/t", 43: "resources/pods", 44: ""} {
		g := groupWith(asPool)
		annotatePool(g, nodeWith(label("gone", "1"), label("kubernetes.io/os", "windows")), writeTags) // their room is free again
		g.Cluster.Network.Tags = map[string]declared.Value{}
		for i := range others {
			g.Cluster.Network.Tags[fmt.Sprint("team-", i)] = declared.Value{Text: "a"}
		}
		tags, _, findings := ReconcileTags(g, n, writeTags)
		got := strings.ReplaceAll(sorted(slices.Collect(maps.Keys(tags.Set))), templateTag, "")
		if got != want || len(findings) != others-41 {
			t.Errorf("beside %d others: got %s and %s", others, got, messagesOf(findings))
		}
		const leftOut = "pool: the tag " + labelTag + `a: "1" is left out, since a group takes 50 tags, CAPA's own among them; remove another`
		if others == 42 && messagesOf(findings) != leftOut {
			t.Errorf("got %s", messagesOf(findings))
		}
	}
}

func TestOurUnquotedTagIsWrittenAgain(t *testing.T) {
	g, n := groupWith(asPool), nodeWith(imagePods(29))
	annotatePool(g, n, writeTags)
	g.Pool.Tags[resourceTag+"pods"] = declared.Value{Text: "29", Unquoted: true}
	if tags, record, _ := ReconcileTags(g, n, writeTags); tags.Set[resourceTag+"pods"] != "29" || !record.Empty() {
		t.Errorf("got %v and %v", tags, record)
	}
}
