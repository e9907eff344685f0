package node

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// EBSZoneLabel is the zone as the EBS CSI driver labels it. Older volumes pin their pods with it.
const EBSZoneLabel = "topology.ebs.csi.aws.com/zone"

// labels goes in the order that a real node gets them, so the last one wins.
func labels(m machine, notes *notes) []Label {
	all := append(osLabel(m, notes), addedLabels(m)...)
	if m.group.RunsOpenShift() {
		source := Source{Note: "every OpenShift worker has it"}
		all = append(all, Label{Key: clusterv1.NodeRoleLabelPrefix + "/worker", Source: source})
	}
	for key, value := range m.profile.Labels {
		all = append(all, Label{Key: key, Value: value, Source: m.profileSource()})
	}
	for _, label := range m.group.Kubelet.LastLabels() {
		all = append(all, checked(label.Key, label.Value, Source{Place: label.Place, Bootstrap: OnConfig}, notes))
	}
	for _, label := range m.group.Labels {
		hasMachines := m.group.Kind != "MachinePool"
		if !label.OnMachine || hasMachines && Propagates(label.Key, m.options.SyncMachineLabels) {
			all = append(all, checked(label.Key, label.Value, Source{Place: label.Place}, notes))
		}
	}
	all = append(all, typeLabels(m, notes)...)
	all = append(all, placementLabels(m, notes)...)

	byKey := func(a, b Label) int { return strings.Compare(a.Key, b.Key) }
	slices.Reverse(all)
	slices.SortStableFunc(all, byKey)
	all = slices.CompactFunc(all, func(a, b Label) bool { return a.Key == b.Key })
	return slices.DeleteFunc(all, func(label Label) bool { return label.leftOut })
}

// checked takes a user's text, which must not be able to forge a list entry. A
// label that is left out still overrides an earlier one with its key.
func checked(key, value string, source Source, notes *notes) Label {
	entry := declared.Value{Text: strings.TrimSuffix(key+"="+value, "="), Place: source.Place}
	if notes.isUnfilled(entry) {
		notes.unfilled("a label", entry)
	} else if reason := LabelFault(key, value); reason != "" {
		notes.invalid("a label", entry, reason)
	} else {
		return Label{Key: key, Value: value, Source: source}
	}
	return Label{Key: key, leftOut: true}
}

func osLabel(m machine, notes *notes) []Label {
	label := Label{Key: corev1.LabelOSStable, Value: "linux"}
	switch chosen := m.group.Machine.Image; {
	case m.image.Windows:
		label.Value = "windows"
		label.Source = Source{Place: chosen.Windows.Place}
		if m.group.Kubelet.ShowsWindows {
			label.Source.Bootstrap = OnConfig
		}
	case !chosen.Custom():
		label.Source = Source{Note: "the image is not a custom one"}
	case m.image.Name != "":
		label.Source = Source{Note: "the image is " + m.image.Name}
	case m.group.Kubelet.HintsAtWindows:
		notes.gap("the OS", "the image is custom, and the bootstrap config mentions PowerShell or a Windows path; "+
			"name the image with the annotation "+declared.ImageAnnotation)
		return nil
	default:
		// Without the label, no pod that selects Linux wakes the group.
		notes.assume("the custom image runs Linux, since nothing shows Windows")
		label.Source = Source{Note: "an assumption"}
	}
	return []Label{label}
}

func typeLabels(m machine, notes *notes) (labels []Label) {
	if arch, shared := sharedBy(m.types, func(t *catalog.InstanceType) string { return t.Architecture }); shared {
		labels = append(labels, Label{Key: corev1.LabelArchStable, Value: arch, Source: m.catalogSource(m.types[0])})
	} else {
		notes.gap("the architecture", "the pool's types differ")
	}
	if name, shared := sharedBy(m.types, func(t *catalog.InstanceType) string { return t.Name }); shared {
		labels = append(labels, Label{Key: corev1.LabelInstanceTypeStable, Value: name, Source: sourceOf(m.group.Types[0])})
	} else {
		notes.gap("the instance type", "the pool has several")
	}
	return labels
}

func placementLabels(m machine, notes *notes) (labels []Label) {
	switch region := m.placement.Region; {
	case region.Text != "":
		source := Source{Place: region.Place, Note: m.placement.RegionFrom}
		labels = append(labels, checked(corev1.LabelTopologyRegion, region.Text, source, notes))
	case m.group.Cluster.Network == nil:
		const noCluster = "the input has no AWSCluster or managed control plane for the cluster"
		notes.gap("the region", noCluster+", and defaultRegion is not set")
	default:
		notes.gap("the region", "the cluster states none, and defaultRegion is not set")
	}
	zone := m.placement.Zone()
	if zone.Text == "" {
		notes.gap("the zone", "no failure domain or listed subnet pins the group to one")
		return labels
	}
	label := checked(corev1.LabelTopologyZone, zone.Text, Source{Place: zone.Place}, notes)
	forVolumes := label
	forVolumes.Key = EBSZoneLabel
	return append(labels, label, forVolumes)
}

// Propagates is Cluster API's rule for which Machine labels reach the Node.
func Propagates(key string, additional []*regexp.Regexp) bool {
	domain, _, _ := strings.Cut(key, "/")
	return domain == clusterv1.NodeRoleLabelPrefix ||
		InDomain(domain, clusterv1.NodeRestrictionLabelDomain) || InDomain(domain, clusterv1.ManagedNodeLabelDomain) ||
		slices.ContainsFunc(additional, func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) })
}

// InDomain reports whether name is domain, or is below it.
func InDomain(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// LabelFault says why Kubernetes would reject a label, or is "".
func LabelFault(key, value string) string {
	const allowed = ": use up to 63 letters, digits, '-', '_' and '.', starting and ending with a letter or digit"
	if len(validation.IsQualifiedName(key)) > 0 {
		return "has an invalid key" + allowed + ", after an optional DNS name and '/'"
	}
	if len(validation.IsValidLabelValue(value)) > 0 {
		return "has an invalid value" + allowed
	}
	return ""
}

// addedLabels are those that Cluster API and the image add by themselves.
func addedLabels(m machine) (labels []Label) {
	if spot := m.group.Machine.Interruptible; spot.Known() {
		labels = append(labels, Label{Key: clusterv1.InterruptibleLabel, Source: Source{Place: spot.Place}})
	}
	since := m.image.LabelsNVIDIASince
	accelerator, shared := sharedBy(m.types, func(t *catalog.InstanceType) string { return t.Accelerator })
	if since != "" && shared && accelerator == catalog.NVIDIA && m.group.KubeletVersion().AtLeast(since) {
		source := Source{Note: "nodeadm adds it from " + since}
		labels = append(labels, Label{Key: "nvidia.com/gpu.present", Value: "true", Source: source})
	}
	return labels
}
