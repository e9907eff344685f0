package read

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// whyOutdated is empty for a Node of its group's present template.
func whyOutdated(n *fleet.Node, l lineage) string {
	d := n.Group.Declared
	if sign := cmp.Or(markedOutdated(n, l), otherLaunch(n, l, d), otherVersion(n, l, d), otherTemplate(l, d)); sign != "" {
		return "it is not of the present template of " + d.Title() + ", since " + sign
	}
	return ""
}

func markedOutdated(n *fleet.Node, l lineage) string {
	isMark := func(t declared.Taint) bool { return t.Key == clusterv1.NodeOutdatedRevisionTaint.Key }
	if slices.ContainsFunc(n.Taints, isMark) || l.isMarkedOutdated() {
		return "Cluster API marks it as outdated"
	}
	return ""
}

func (l lineage) isMarkedOutdated() bool {
	isMark := func(c condition) bool { return c.kind == clusterv1.MachineUpToDateCondition && c.isFalse }
	return l.machine != nil && slices.ContainsFunc(conditionsOf(l.machine), isMark)
}

func otherLaunch(n *fleet.Node, l lineage, d *declared.Group) string {
	mayBe := func(t declared.Value) bool { return !t.Known() || t.Text == n.InstanceType() }
	if n.InstanceType() != "" && d.Types != nil && !slices.ContainsFunc(d.Types, mayBe) {
		return "its instance type is " + n.InstanceType()
	}
	ami := n.Labels["eks.amazonaws.com/nodegroup-image"]
	if l.infrastructure != nil {
		ami = l.infrastructure.Get("spec", "ami", "id").Text()
	}
	if wanted := d.Machine.Image.ID; wanted.Known() && conflict(ami, wanted.Text) {
		return "its image is " + ami
	}
	return ""
}

// otherVersion passes over the patch release where the image decides it.
func otherVersion(n *fleet.Node, l lineage, d *declared.Group) string {
	wanted, err := version.ParseGeneric(d.Version.Text)
	if err != nil || d.RunsOpenShift() {
		return ""
	}
	if l.machine != nil {
		if asked, err := version.ParseGeneric(l.machine.Get("spec", "version").Text()); err == nil && !asked.EqualTo(wanted) {
			return fmt.Sprintf("its Machine's version is %s", asked)
		}
	}
	running, err := version.ParseGeneric(n.KubeletVersion)
	if err != nil {
		return ""
	}
	imageDecides := d.HasEKSBootstrap() || d.Manager == declared.EKS || l.machine != nil
	if running.Minor() != wanted.Minor() || running.LessThan(wanted) && !imageDecides {
		return "its kubelet is " + n.KubeletVersion
	}
	return ""
}

// otherTemplate compares names, which a topology generates.
func otherTemplate(l lineage, d *declared.Group) string {
	if d.Worker && d.Generated == nil {
		return ""
	}
	var used []string
	for _, clone := range []*manifest.Resource{l.infrastructure, l.bootstrap} {
		if clone != nil {
			used = append(used, otherName(d, clone.Kind+"Template", clone.Annotation(clusterv1.TemplateClonedFromNameAnnotation)))
		}
	}
	if l.set != nil {
		machine := l.set.Get("spec", "template", "spec")
		for _, ref := range []manifest.Field{machine.Get("infrastructureRef"), machine.Get("bootstrap", "configRef")} {
			used = append(used, otherName(d, ref.Get("kind").Text(), ref.Get("name").Text()))
		}
	}
	return cmp.Or(used...)
}

func otherName(d *declared.Group, kind, name string) string {
	isOther := func(r *manifest.Resource) bool { return r.Kind == kind && conflict(r.Name, name) }
	if slices.ContainsFunc(d.Running().Sources, isOther) {
		return "it was made from the " + kind + " " + name
	}
	return ""
}
