package annotation

import (
	"maps"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// The values are worked out from the autoscaler's clusterapi_unstructured.go and aws_manager.go.

func capacityOf(i Imagined) string {
	var words []string
	for name, amount := range i.Capacity {
		words = append(words, string(name)+"="+amount.String())
	}
	return sorted(words)
}

func taintsOf(i Imagined) string {
	var words []string
	for _, taint := range i.Taints {
		words = append(words, taint.ToString())
	}
	return sorted(words)
}

func withStatus(status declared.Status) setting {
	return func(g *declared.Group) { g.Status = status }
}

func TestTheClusterAPIProviderImaginesCapacityFromAnnotationsOverStatus(t *testing.T) {
	const least, imagined = "cpu=2 memory=8Gi", "cpu=2 memory=8Gi pods=110"
	status := withStatus(declared.Status{
		Capacity: map[string]string{"cpu": "4", "memory": "16Gi", "pods": "9", "x.io/efa": "1", "bad": "many"},
	})
	generated := func(g *declared.Group) { g.Generated = groupWith(status) }
	for name, c := range map[string]struct {
		group    []setting
		want     string
		obstacle Obstacle
	}{
		"cpu and memory":       {all(own(least)), imagined, NoObstacle},
		"from the class":       {all(class(least)), imagined, NoObstacle},
		"cpu alone":            {all(own("cpu=2")), "cpu=2 pods=110", NotAnnotated},
		"memory alone":         {all(own("memory=8Gi")), "memory=8Gi pods=110", NotAnnotated},
		"zero is no figure":    {all(own("cpu=0 memory=8Gi maxPods=0")), "memory=8Gi pods=110", NotAnnotated},
		"disk and pods":        {all(own(least + " ephemeral-disk=20Gi maxPods=29")), "cpu=2 ephemeral-storage=20Gi memory=8Gi pods=29", NoObstacle},
		"a device":             {all(own(least + " gpu-type=amd.com/gpu gpu-count=4")), "amd.com/gpu=4 " + imagined, NoObstacle},
		"a count with no name": {all(own(least + " gpu-count=4")), imagined, NoObstacle},
		"one bad value":        {all(own(least + " maxPods=many")), imagined, InvalidEntry},
		"a bad cpu":            {all(own("cpu=two")), "pods=110", InvalidEntry},
		"the status":           {all(status), "cpu=4 memory=16Gi pods=110 x.io/efa=1", NoObstacle},
		"of a generated group": {all(generated), "cpu=4 memory=16Gi pods=110 x.io/efa=1", NoObstacle},
		"annotations win":      {all(status, own(least)), imagined + " x.io/efa=1", NoObstacle},
		"OpenShift's keys":     {all(own("vCPU=2 memoryMb=8192")), "pods=110", NotAnnotated},
		"on OpenShift":         {all(onOpenShift, status, own("vCPU=2 memoryMb=8192 GPU=1")), "cpu=2 memory=8Gi nvidia.com/gpu=1 pods=110", NoObstacle},
		"are its fallback":     {all(onOpenShift, own("vCPU=9 memoryMb=9 "+least)), imagined, NoObstacle},
		"any GPU is NVIDIA's":  {all(onOpenShift, own(least+" gpu-type=amd.com/gpu gpu-count=4")), "cpu=2 memory=8Gi nvidia.com/gpu=4 pods=110", NoObstacle},
	} {
		i := Imagine(groupWith(c.group...), nil, Change{})
		if got := capacityOf(i); got != c.want || i.Obstacle != c.obstacle {
			t.Errorf("%s: got %s and obstacle %d, want %s and %d", name, got, i.Obstacle, c.want, c.obstacle)
		}
	}
}

func TestTheEntryThatDisablesAGroupIsNamed(t *testing.T) {
	i := Imagine(groupWith(own("cpu=two memory=8GB")), nil, setTo(CPU, "2"))
	if got := i.Invalid.String(); got != `memory "8GB"` {
		t.Errorf("got %s", got)
	}
}

func wantLabels(t *testing.T, name string, i Imagined, words string) {
	t.Helper()
	want := map[string]string{"kubernetes.io/hostname": "template"}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		want[key] = value
	}
	if !maps.Equal(i.Labels, want) {
		t.Errorf("%s:\n got %v\nwant %v", name, i.Labels, want)
	}
}

func TestTheClusterAPIProviderImaginesLabels(t *testing.T) {
	const blank = "kubernetes.io/arch= kubernetes.io/os= "
	const zone, betaZone = "topology.kubernetes.io/zone=a", "failure-domain.beta.kubernetes.io/zone"
	nodeInfo := withStatus(declared.Status{Architecture: "arm64", OperatingSystem: "windows"})
	for name, c := range map[string]struct {
		group []setting
		want  string
	}{
		"no nodeInfo blanks the defaults": {nil, blank},
		"nodeInfo":                        {all(nodeInfo), "kubernetes.io/arch=arm64 kubernetes.io/os=windows"},
		"the annotation wins":             {all(nodeInfo, own("labels=kubernetes.io/os=linux")), "kubernetes.io/arch=arm64 kubernetes.io/os=linux"},
		"split at the first =":            {all(own("labels=a=1=2,b=,c")), blank + "a=1=2 b="},
		"a spec's labels are not read":    {all(specLabel("a", "1", false)), blank},
		"but on OpenShift":                {all(onOpenShift, specLabel("a", "1", false)), "a=1 kubernetes.io/arch=amd64 kubernetes.io/os=linux"},
		"a beta label is added":           {all(own("labels=" + zone)), blank + zone + " " + betaZone + "=a"},
		"over one that is set":            {all(own("labels=" + zone + "," + betaZone + "=b")), blank + zone + " " + betaZone + "=a"},
		"and not the reverse":             {all(own("labels=" + betaZone + "=b")), blank + betaZone + "=b"},
	} {
		wantLabels(t, name, Imagine(groupWith(c.group...), nil, Change{}), c.want)
	}
}

func TestTheClusterAPIProviderImaginesTaints(t *testing.T) {
	const conditions = "node.kubernetes.io/not-ready:NoExecute,node.kubernetes.io/unreachable:NoExecute," +
		"node.kubernetes.io/unschedulable:NoSchedule,node.kubernetes.io/memory-pressure:NoSchedule," +
		"node.kubernetes.io/disk-pressure:NoSchedule,node.kubernetes.io/pid-pressure:NoSchedule," +
		"node.kubernetes.io/network-unavailable:NoSchedule"
	for name, c := range map[string]struct {
		group []setting
		want  string
	}{
		"both forms":             {all(own("taints=a=1:NoSchedule,b:NoExecute")), "a=1:NoSchedule b:NoExecute"},
		"none that repel nobody": {all(own("taints=a,b:noschedule,-c:NoSchedule,d=e=f:NoSchedule")), ""},
		"the spec's":             {all(specTaint("a=1:NoSchedule"), own("taints=a=2:NoExecute")), "a=1:NoSchedule a=2:NoExecute"},
		"the annotation wins":    {all(specTaint("a=1:NoSchedule"), own("taints=a=2:NoSchedule")), "a=2:NoSchedule"},
		"conditions go":          {all(own("taints=" + conditions)), ""},
		"its own prefixes go":    {all(specTaint("startup-taint.cluster-autoscaler.kubernetes.io/a:NoSchedule")), ""},
		"Cilium's stays":         {all(specTaint("node.cilium.io/agent-not-ready:NoExecute")), "node.cilium.io/agent-not-ready:NoExecute"},
	} {
		if got := taintsOf(Imagine(groupWith(c.group...), nil, Change{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheAWSProviderImaginesCapacityFromTheFirstTypeAndTags(t *testing.T) {
	const m5 = "cpu=2 memory=8Gi nvidia.com/gpu=0 pods="
	podsTag := resourceTag + "pods"
	for name, c := range map[string]struct {
		types  trait
		group  []setting
		change Entries
		want   string
	}{
		"no annotation counts": {ofType("m5.large", "c5.large"), all(own("cpu=9"), noCluster), Entries{}, m5 + "110"},
		"NVIDIA":               {ofType("g5.12xlarge"), nil, Entries{}, "cpu=48 memory=192Gi nvidia.com/gpu=4 pods=110"},
		"AMD, as NVIDIA":       {ofType("g4ad.xlarge"), nil, Entries{}, "cpu=4 memory=16Gi nvidia.com/gpu=1 pods=110"},
		"no Neuron":            {ofType("inf2.xlarge"), nil, Entries{}, "cpu=4 memory=16Gi pods=110"},
		"tags that parse":      {ofType("m5.large"), all(tagged("resources/pods=29 resources/x.io/y=1 resources/cpu=many label/z=1")), Entries{}, m5 + "29 x.io/y=1"},
		"the cluster's":        {ofType("m5.large"), all(clusterTagged("resources/pods=9")), Entries{}, m5 + "9"},
		"under the pool's":     {ofType("m5.large"), all(clusterTagged("resources/pods=9"), tagged("resources/pods=29")), Entries{}, m5 + "29"},
		"one that is set":      {ofType("m5.large"), all(tagged("resources/pods=29")), Entries{Set: map[string]string{podsTag: "58"}}, m5 + "58"},
		"one that is removed":  {ofType("m5.large"), all(tagged("resources/pods=29")), Entries{Remove: []string{podsTag}}, m5 + "110"},
	} {
		g := groupWith(append(all(asPool), c.group...)...)
		if i := Imagine(g, nodeWith(c.types), Change{Tags: c.change}); capacityOf(i) != c.want || i.Obstacle != NoObstacle {
			t.Errorf("%s: got %s, want %s", name, capacityOf(i), c.want)
		}
	}
}

func TestTheAWSProviderImaginesLabels(t *testing.T) {
	const builtIn = `kubernetes.io/os=linux kubernetes.io/arch=arm64
		node.kubernetes.io/instance-type=m6g.large beta.kubernetes.io/instance-type=m6g.large
		topology.kubernetes.io/region=r failure-domain.beta.kubernetes.io/region=r
		topology.kubernetes.io/zone=z failure-domain.beta.kubernetes.io/zone=z topology.ebs.csi.aws.com/zone=z `
	n := nodeWith(ofType("m6g.large", "m5.large"), label("eks.amazonaws.com/capacityType", "SPOT"), label("eks.amazonaws.com/nodegroup", "ng"))
	n.Placement = node.Placement{Region: declared.Value{Text: "r"}, Zones: []declared.Value{{Text: "z"}, {Text: "y"}}}
	for name, c := range map[string]struct {
		group []setting
		want  string
	}{
		"the first type and zone": {all(asPool, specLabel("a", "1", false)), builtIn},
		"a tag wins":              {all(asPool, tagged("label/a=1 label/kubernetes.io/os=windows")), builtIn + "a=1 kubernetes.io/os=windows"},
	} {
		wantLabels(t, name, Imagine(groupWith(c.group...), n, Change{}), c.want)
	}
	n.Zones = n.Zones[:1]
	wantLabels(t, "one zone", Imagine(groupWith(asPool), n, Change{}), builtIn)

	managed := all(asPool, inEKS, tagged("label/a=1"), specLabel("a", "2", false), specLabel("b", "1", true))
	found := Imagine(groupWith(managed...), n, Change{})
	const fromEKS = "eks.amazonaws.com/capacityType=SPOT eks.amazonaws.com/nodegroup=ng "
	wantLabels(t, "EKS wins over a tag", found, builtIn+fromEKS+"a=2 cluster-name=demo nodegroup-name=ng")
	hidden := Imagine(groupWith(append(managed, tagged("label/cluster-name=prod"))...), n, Change{})
	wantLabels(t, "a tag hides the group", hidden, builtIn+"a=1 cluster-name=prod nodegroup-name=ng")
	unplaced := Imagine(groupWith(asPool, onEKS), nodeWith(), Change{}).Labels
	_, hasName := unplaced["eks.amazonaws.com/nodegroup"]
	if unplaced["topology.kubernetes.io/zone"] != "(its first zone)" || unplaced["topology.kubernetes.io/region"] != "(its region)" || hasName {
		t.Errorf("with no known place or name: %v", unplaced)
	}
}

func TestTheAWSProviderImaginesTaints(t *testing.T) {
	for name, c := range map[string]struct {
		group []setting
		want  string
	}{
		"each effect":          {all(asPool, tagged("taint/a=1:NoSchedule taint/b=:NoExecute taint/c=:PreferNoSchedule")), "a=1:NoSchedule b:NoExecute c:PreferNoSchedule"},
		"none without one":     {all(asPool, tagged("taint/a=NoSchedule taint/b=1:Never label/c=1:NoSchedule")), ""},
		"nor the spec's":       {all(asPool, specTaint("a:NoSchedule")), ""},
		"EKS adds to the tags": {all(asPool, onEKS, specTaint("a:NoSchedule"), tagged("taint/b=:NoExecute")), "a:NoSchedule b:NoExecute"},
	} {
		if got := taintsOf(Imagine(groupWith(c.group...), nodeWith(), Change{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnnotationsAreNeededToScaleFromZero(t *testing.T) {
	fromZero := func(g *declared.Group) { g.Scaling.Max.Text = "5" }
	for name, c := range map[string]struct {
		group []setting
		want  bool
	}{
		"from zero":       {all(fromZero), true},
		"not autoscaled":  {nil, false},
		"annotated":       {all(fromZero, own("cpu=2 memory=8Gi")), false},
		"a tagged pool":   {all(fromZero, asPool), false},
		"a control plane": {all(fromZero, func(g *declared.Group) { g.Kind = declared.ControlPlane }), false},
	} {
		if got := Needed(groupWith(c.group...)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
