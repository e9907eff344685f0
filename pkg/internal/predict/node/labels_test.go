package node

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

func labelsAt(field string, onMachine bool, texts []string) (labels []declared.Label) {
	for _, text := range texts {
		key, value, _ := strings.Cut(text, "=")
		labels = append(labels, declared.Label{Key: key, Value: value, OnMachine: onMachine, Place: at(field, "").Place})
	}
	return labels
}

func kubeletLabels(texts ...string) edit {
	return func(s *scene) { s.Kubelet.Labels = labelsAt("flag", false, texts) }
}

func groupLabels(onMachine bool, texts ...string) edit {
	return func(s *scene) { s.Labels = labelsAt("spec", onMachine, texts) }
}

func customImage(family *image.Family) edit {
	return func(s *scene) { s.Machine.Image = declared.Image{Family: family, Origin: declared.ImageByID} }
}

// labelsWith describes the labels whose keys hold some text.
func labelsWith(part string) func(*Node) string {
	return func(n *Node) string {
		var lines []string
		for _, l := range n.Labels {
			if strings.Contains(l.Key, part) {
				lines = append(lines, sourced(l.Key+"="+l.Value, l.Source))
			}
		}
		return strings.Join(lines, "\n")
	}
}

func TestEveryNodeHasTheWellKnownLabels(t *testing.T) {
	const os, region = "kubernetes.io/os=linux (the image is not a custom one)\n", "topology.kubernetes.io/region=us-east-1 (region)\n"
	const place = "topology.ebs.csi.aws.com/zone=us-east-1a (zone)\n" + region + "topology.kubernetes.io/zone=us-east-1a (zone)"
	const arm = "kubernetes.io/arch=arm64 (m6g.large in the snapshot of DATE)\n" + os + "node.kubernetes.io/instance-type=m6g.large (type)\n"
	eachPrediction(t, "", labelsWith(""), map[string]prediction{
		"one type":      {all(ofType("m6g.large")), arm + place},
		"over a user's": {all(ofType("m6g.large"), kubeletLabels("kubernetes.io/arch=amd64", "topology.kubernetes.io/zone=z")), arm + place},
		"several":       {all(ofType("m6g.large", "m5.large")), os + place + "\nthe architecture: the pool's types differ\nthe instance type: the pool has several"},
	})
}

func TestTheOSLabel(t *testing.T) {
	const linux, windows = "kubernetes.io/os=linux ", "kubernetes.io/os=windows (ami)"
	shown := func(s *scene) { s.Machine.Image.Windows = at("ami", "windows") }
	hinted := func(s *scene) { s.Kubelet.HintsAtWindows = true }
	eachPrediction(t, "the OS", labelsWith("/os"), map[string]prediction{
		"a named image":  {all(customImage(image.Ubuntu), hinted), linux + "(the image is ubuntu)"},
		"an unnamed one": {all(customImage(image.Custom)), linux + "(an assumption)"},
		"Windows":        {all(onImage(image.Windows), shown), windows},
		"by the config":  {all(onImage(image.Windows), shown, func(s *scene) { s.Kubelet.ShowsWindows = true }), windows + " +config"},
		"only a hint": {
			all(customImage(image.Custom), hinted),
			"the OS: the image is custom, and the bootstrap config mentions PowerShell or a Windows path; " +
				"name the image with the annotation capa-annotator.io/image",
		},
	})
}

func TestThePlatformsLabels(t *testing.T) {
	version := func(v string) edit { return func(s *scene) { s.Version.Text = v } }
	gpu, recent := ofType("g5.xlarge"), version("v1.35.0")
	eachPrediction(t, "a label", labelsWith("gpu.present"), map[string]prediction{
		"nodeadm":          {all(gpu, recent), "nvidia.com/gpu.present=true (nodeadm adds it from 1.35)"},
		"another image":    {all(gpu, recent, onImage(image.AL2)), ""},
		"another device":   {all(ofType("g4ad.xlarge"), recent), ""},
		"not every type's": {all(ofType("g5.xlarge", "m5.large"), recent), ""},
	})
	eachPrediction(t, "a label", labelsWith("interruptible"), map[string]prediction{
		"spot": {all(func(s *scene) { s.Machine.Interruptible = at("spot", "Spot") }), "cluster.x-k8s.io/interruptible= (spot)"},
	})
	eachPrediction(t, "a label", labelsWith("role"), map[string]prediction{
		"OpenShift": {all(func(s *scene) { s.Manager = declared.OpenShift }), "node-role.kubernetes.io/worker= (every OpenShift worker has it)"},
	})
}

// The rule is that of GetManagedLabels, in Cluster API's util/labels.
func TestWhichMachineLabelsReachTheNode(t *testing.T) {
	synced := func(s *scene) { s.SyncMachineLabels = []*regexp.Regexp{regexp.MustCompile("^team/")} }
	asPool := func(s *scene) { s.Kind = "MachinePool" }
	for key, want := range map[string]bool{
		"node-role.kubernetes.io/a": true, "x.node-role.kubernetes.io/a": false,
		"node-restriction.kubernetes.io/a": true, "x.node-restriction.kubernetes.io/a": true,
		"node.cluster.x-k8s.io": true, "x.node.cluster.x-k8s.io/a": true, "xnode.cluster.x-k8s.io/a": false,
		"team/a": true, "team": false,
	} {
		reaches := func(edits ...edit) bool {
			n, _ := sceneWith(append(edits, synced)...).predict()
			_, has := n.Label(key)
			return has
		}
		if got := reaches(groupLabels(true, key)); got != want {
			t.Errorf("%s: got %v", key, got)
		}
		if reaches(groupLabels(true, key), asPool) || !reaches(groupLabels(false, key), asPool) {
			t.Errorf("%s: a pool has no Machines, and its own labels all count", key)
		}
	}
}

func TestALabelThatCannotBeKnownIsLeftOut(t *testing.T) {
	const allowed = ": use up to 63 letters, digits, '-', '_' and '.', starting and ending with a letter or digit"
	atBoot := func(value string) prediction {
		return prediction{all(kubeletLabels("team=a", "team="+value)), `a label: "team=` + value + `" is known only at boot`}
	}
	const unfilled = "a label: \"team=${A}\" is not filled in\nplaceholder at flag"
	variable := kubeletLabels("team=${A}")
	inBootstrap := func(s *scene) { s.Kubelet.Labels[0].Place.Resource.APIVersion = "bootstrap.cluster.x-k8s.io/v1beta2" }
	expanded := func(s *scene) { s.Kubelet.ExpandsAtBoot = true }
	eachPrediction(t, "a label", labelsWith("team"), map[string]prediction{
		"known":                {all(kubeletLabels("team=a", "team=b")), "team=b (flag) +config"},
		"the group's wins":     {all(kubeletLabels("team=a"), groupLabels(false, "team=b")), "team=b (spec)"},
		"a bad key":            {all(kubeletLabels("team a")), `a label: "team a" has an invalid key` + allowed + ", after an optional DNS name and '/'\nfield-invalid at flag"},
		"a forged entry":       {all(groupLabels(false, "team=a,b=c")), `a label: "team=a,b=c" has an invalid value` + allowed + "\nfield-invalid at spec"},
		"cloud-init":           atBoot("{{ ds.id }}"),
		"a command":            atBoot("$(id)"),
		"a class's name":       atBoot("${builtin.name}"),
		"Flatcar":              atBoot("${COREOS_ID}"),
		"Afterburn":            atBoot("${AFTERBURN_ID}"),
		"escaped":              atBoot("$${ID}"),
		"a variable":           {all(variable, inBootstrap), unfilled},
		"that the node fills":  {all(variable, inBootstrap, expanded), `a label: "team=${A}" is known only at boot`},
		"outside of its reach": {all(variable, expanded), unfilled},
	})
}

func taintsAt(field string, texts []string) (taints []declared.Taint) {
	for _, text := range texts {
		taints = append(taints, declared.ParseTaint(at(field, text)))
	}
	return taints
}

func kubeletTaints(texts ...string) edit {
	return func(s *scene) { s.Kubelet.Taints = taintsAt("flag", texts) }
}

func TestTaintsThatAReadyNodeKeeps(t *testing.T) {
	spec := func(texts ...string) edit { return func(s *scene) { s.Taints = taintsAt("spec", texts) } }
	listed := func(s *scene) { s.StartupTaints = []string{"boot"} }
	taints := func(n *Node) string {
		lines := slices.Clone(n.StartupTaints)
		for _, taint := range n.Taints {
			lines = append(lines, sourced(taint.String(), taint.Source))
		}
		return strings.Join(lines, ", ")
	}
	eachPrediction(t, "a taint", taints, map[string]prediction{
		"by key, then effect": {all(spec("b:NoExecute", "a:PreferNoSchedule", "a:NoSchedule")), "a:NoSchedule (spec), a:PreferNoSchedule (spec), b:NoExecute (spec)"},
		"the spec's wins":     {all(spec("a=2:NoSchedule"), kubeletTaints("a=1:NoSchedule", "b:NoSchedule")), "a=2:NoSchedule (spec), b:NoSchedule (flag) +config"},
		"start-up taints":     {all(listed, spec("boot:NoSchedule", "node.cluster.x-k8s.io/uninitialized:NoSchedule")), "boot, node.cluster.x-k8s.io/uninitialized"},
		"no effect":           {all(spec("a=1")), "a taint: \"a=1\" needs the effect NoSchedule, PreferNoSchedule or NoExecute\nfield-invalid at spec"},
		"a variable":          {all(spec("a=${A}:NoSchedule")), "a taint: \"a=${A}:NoSchedule\" is not filled in\nplaceholder at spec"},
	})
}

// The autoscaler's own are those of its utils/taints.
func TestWhichTaintsAreGoneOnceANodeIsReady(t *testing.T) {
	const own = "-taint.cluster-autoscaler.kubernetes.io/a"
	type answer struct{ startup, stripped bool }
	for want, keys := range map[answer][]string{
		{true, true}:  {"startup" + own, "status" + own, "ignore" + own, "node.cloudprovider.kubernetes.io/uninitialized"},
		{true, false}: {"node.cluster.x-k8s.io/uninitialized", "node.cilium.io/agent-not-ready", "ebs.csi.aws.com/agent-not-ready", "csi.example.com/agent-not-ready"},
		{}:            {"other" + own, "startup", "node.cilium.io/other", "ebs.csi.aws.com/other", "iscsi.example.com/agent-not-ready"},
	} {
		for _, key := range keys {
			if got := (answer{IsStartupTaint(key), StrippedByAutoscaler(key)}); got != want {
				t.Errorf("%s: got %+v", key, got)
			}
		}
	}
}
