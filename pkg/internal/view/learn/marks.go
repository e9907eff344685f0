package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// othersDomains are those of the labels that a platform or an operator gives a node, by its hardware or its place.
var othersDomains = []string{
	"kubernetes.io", "k8s.io", "x-k8s.io", "cluster-api", "amazonaws.com", "aws.com", "aws.amazon.com", "k8s.aws", "eksctl.io",
	"karpenter.sh", "nvidia.com", "amd.com", "habana.ai", "openshift.io", "openshift.com", "ovn.org", "cilium.io", "projectcalico.org",
	"k3s.io", "rke2.io", "cattle.io", "k0sproject.io", "talos.dev", "bottlerocket.aws", "kubevirt.io", "longhorn.io",
	"openebs.io", "portworx.io", "px", "katacontainers.io", "flatcar-linux.net", "cpumanager", "lifecycle",
}

func isOthers(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasPrefix(domain, "topology.") || slices.ContainsFunc(othersDomains, func(other string) bool { return node.InDomain(domain, other) })
}

// mark is a label or a taint that the manifests do not explain.
type mark struct {
	key, what string
	// isExplained reports whether a group's manifests speak of it, and isOn whether a Node has it.
	isExplained func(*declared.Group) bool
	isOn        func(sample) bool
}

// witnesses gives the Nodes that tell whether the image sets a mark.
func (l *lesson) witnesses(m mark) []sample {
	return slices.DeleteFunc(slices.Clone(l.samples), func(s sample) bool { return !s.IsSettled() || s.Cordoned || m.isExplained(s.Group.Declared) })
}

// isDisproved reports whether no Node has a mark that the profile gives.
func (l *lesson) isDisproved(m mark) bool {
	witnesses := l.witnesses(m)
	return len(witnesses) > 0 && !slices.ContainsFunc(witnesses, m.isOn)
}

// credit gives the Nodes that show a mark to be the image's, or nil. A wrong one would reach every group of the image.
func (l *lesson) credit(m mark) []sample {
	witnesses := l.witnesses(m)
	if len(witnesses) == 0 || slices.ContainsFunc(witnesses, func(s sample) bool { return !m.isOn(s) }) {
		return nil
	}
	unseen, first := l.unseen(witnesses), witnesses[0].Group
	hasOtherDevices := func(g *fleet.Group) bool {
		return g.Node.Accelerator == "" || g.Node.Accelerator != first.Node.Accelerator
	}
	switch {
	case len(unseen) == 0:
	case len(unseen) == len(l.groups)-1 && !first.Declared.Kubelet.ReadInFull():
		l.advise("left out %s: a script or a secret of %s may set it, and not the image", m.what, first.Declared.Title())
		return nil
	case isOthers(m.key) && slices.ContainsFunc(unseen, hasOtherDevices):
		l.advise("left out %s: it may belong to %s alone, and not to the image", m.what, first.Declared.Title())
		return nil
	default:
		l.advise("%s now goes to %s too; delete it if the image does not set it", m.what, someOf(unseen))
	}
	return witnesses
}

func labelMark(key, value string) mark {
	hasKey := func(label declared.Label) bool { return label.Key == key }
	return mark{
		key:  key,
		what: "the label " + key + "=" + value,
		isExplained: func(g *declared.Group) bool {
			return slices.ContainsFunc(g.Kubelet.Labels, hasKey) || slices.ContainsFunc(g.Labels, hasKey) || annotation.SkipsLabel(g, key)
		},
		isOn: func(s sample) bool {
			actual, isSet := s.Labels[key]
			return isSet && actual == value
		},
	}
}

// learnLabels learns none of a stock image, where they are an operator's.
func (l *lesson) learnLabels() {
	labels := maps.Clone(l.profile.Labels)
	// A value that one cluster's Nodes dispute is not replaced with theirs, which the other's would dispute.
	disputed, tried := map[string]bool{}, map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if m := labelMark(key, labels[key]); l.isDisproved(m) {
			l.advise("removed %s from the image %s, since its Nodes lack it; if they have another value, a second run takes that", m.what, l.profile.Name)
			delete(labels, key)
			disputed[key] = true
		}
	}
	for _, s := range l.samples {
		for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
			value := s.Labels[key]
			if _, isKnown := labels[key]; isKnown || disputed[key] || tried[key+"="+value] || !l.image().Custom() || !mayBeImages(s, key) {
				continue
			}
			tried[key+"="+value] = true
			if witnesses := l.credit(labelMark(key, value)); witnesses != nil {
				if labels == nil {
					labels = map[string]string{}
				}
				labels[key] = value
				l.comment([]string{"labels", key}, "On "+nodesOf(witnesses)+".", "Delete it if the image does not set it.")
			}
		}
	}
	l.profile.Labels = labels
}

// mayBeImages is false for a label that tells of one node, its place or its group.
func mayBeImages(s sample, key string) bool {
	value, d := s.Labels[key], s.Group.Declared
	isOwn := slices.Contains([]string{s.Name, s.InstanceType(), d.Name, d.Cluster.Name}, value) && value != "" || isOfOneMachine().MatchString(value)
	return !isOthers(key) && !isOwn && node.LabelFault(key, value) == ""
}

// isOfOneMachine matches an id of EC2's, a host's name, and a region or a zone.
var isOfOneMachine = text.LazyRegexp(`^(i|subnet|vpc|lt)-[0-9a-f]{8,}$|^ip-\d+-|^[a-z]{2}(-gov)?-[a-z]+-\d`)

func taintMark(taint declared.Taint) mark {
	return mark{
		key:  taint.Key,
		what: "the taint " + taint.String(),
		isExplained: func(g *declared.Group) bool {
			return slices.ContainsFunc(g.Kubelet.Taints, taint.Rivals) || slices.ContainsFunc(g.Taints, taint.Rivals) || annotation.SkipsTaint(g, taint.Key)
		},
		isOn: func(s sample) bool { return slices.ContainsFunc(s.Taints, taint.Equals) },
	}
}

func (l *lesson) learnTaints() {
	for _, taint := range l.profile.Taints {
		if m := taintMark(declared.TaintOf(taint)); !l.samples[0].Predicted.Passes(taint.Key) && l.isDisproved(m) {
			l.advise("no Node has %s, which the image %s lists; delete it there unless other clusters' Nodes have it", m.what, l.profile.Name)
		}
	}
	tried := slices.Clone(l.profile.Taints)
	var lines []string
	for _, s := range l.samples {
		for _, taint := range s.LastingTaints() {
			own := image.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect}
			isSame := func(t image.Taint) bool { return taint.Rivals(declared.TaintOf(t)) }
			if slices.ContainsFunc(tried, isSame) || node.TaintFault(taint) != "" {
				continue
			}
			tried = append(tried, own)
			if witnesses := l.credit(taintMark(taint)); witnesses != nil {
				l.profile.Taints = append(slices.Clip(l.profile.Taints), own)
				lines = append(lines, taint.String()+" is on "+nodesOf(witnesses)+".")
			}
		}
	}
	if lines != nil {
		l.comment([]string{"taints"}, append(lines, "Delete any that the image does not set.")...)
	}
}
