package update

import (
	"strings"

	k8sversion "k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (j *judge) cluster() {
	topology := j.spec.get("topology")
	switch {
	case topology.isRemoved():
		j.kept(topology)
	case topology.isAdded():
		const waiver = clusterv1.ClusterTopologyUnsafeUpdateClassNameAnnotation
		if j.annotation(waiver).is == nil {
			j.refuse(finding.Proven, topology, "a Cluster cannot gain a topology; make a new cluster, or add the annotation %s", waiver)
		}
	case topology.isOnBothSides():
		j.topologyVersion(topology.get("version"))
		j.rebase(topology)
		j.regionByVariable(topology.get("variables"))
	}
	if topology.was == nil && j.refusals == nil { // under a topology, the controller writes these
		j.kept(j.spec.get("infrastructureRef"))
		j.kept(j.spec.get("controlPlaneRef"))
	}
}

// regionByVariable is for the resource that the class makes for the cluster, which is then edited in place.
func (j *judge) regionByVariable(variables field) {
	before, after := j.before.Cluster.Network, j.after.Cluster.Network
	if before != nil && after != nil && before.Region.Known() && after.Region.Known() && before.Region.Text != after.Region.Text {
		j.ignored("the new %s is admitted, and gives another region, which CAPA refuses; "+newCluster, variables)
	}
}

func (j *judge) annotation(key string) field { return j.root.get("metadata.annotations").entry(key) }

// versions gives nil for both, unless both are known.
func (f field) versions() (was, is *k8sversion.Version) {
	oldText, _ := f.was.(string)
	newText, _ := f.is.(string)
	was, oldErr := k8sversion.ParseGeneric(oldText)
	is, newErr := k8sversion.ParseGeneric(newText)
	if f.isUnknown() || oldErr != nil || newErr != nil {
		return nil, nil
	}
	return was, is
}

func (j *judge) topologyVersion(version field) {
	was, is := version.versions()
	class := j.after.Cluster.Class()
	switch {
	case was == nil || j.annotation(clusterv1.ClusterTopologyUnsafeUpdateVersionAnnotation).is != nil:
	case is.LessThan(was):
		j.refuse(finding.Proven, version, "the version cannot fall from %s; %s", version.was, newCluster)
	case class == nil:
		j.oneMinorAtATime(finding.Unproven, version, ", unless the class plans upgrades")
	case !plansUpgrades(class.Spec()):
		j.oneMinorAtATime(finding.Proven, version, ", or list kubernetesVersions in the class")
	}
}

func plansUpgrades(class manifest.Field) bool {
	versions := class.Get("kubernetesVersions")
	return versions.Len() > 0 || versions.Text() != "" || class.Get("upgrade", "external", "generateUpgradePlanExtension").Exists()
}

func (j *judge) kubeadmControlPlane() { j.oneMinorAtATime(finding.Proven, j.spec.get("version"), "") }

func (j *judge) oneMinorAtATime(proof finding.Proof, version field, otherwise string) {
	if was, is := version.versions(); was != nil && is.Minor() > was.Minor()+1 {
		const skips = "the version cannot skip a minor one from %s; go to v%d.%d first%s"
		j.refuse(proof, version, skips, version.was, was.Major(), was.Minor()+1, otherwise)
	}
}

// rebase judges a Cluster's move to another class. An edit of the class itself is found there.
func (j *judge) rebase(topology field) {
	old, class := j.before.Cluster.Class(), j.after.Cluster.Class()
	if old == nil || class == nil || old.String() == class.String() {
		return
	}
	if changed := changedKinds(old, class); changed != nil {
		topology.at = topology.at.Get("classRef", "name").Or(topology.at.Get("class"))
		const advice = "the Cluster cannot move to a class with another kind of template for %s; %s"
		j.refuse(finding.Proven, topology, advice, changed[0].name, newCluster)
	}
}

func (j *judge) class() {
	for _, f := range changedKinds(j.before.Resource, j.after.Resource) {
		j.refuse(finding.Proven, f, "the kind of template for %s cannot change; add a class with a new name", f.name)
	}
}

// changedKinds compares the templates of two classes. A worker's bootstrap config may change its kind.
func changedKinds(old, class *manifest.Resource) (changed []field) {
	compare := func(name string, before, after manifest.Field) {
		was, is := templateRefIn(before), templateRefIn(after)
		f := field{was: kindOf(was), is: kindOf(is), at: is.Get("kind"), name: name}
		changed = append(changed, f.changes()...)
	}
	for _, path := range [][]string{{"infrastructure"}, {"controlPlane"}, {"controlPlane", "machineInfrastructure"}} {
		compare(strings.Join(path, "."), old.Spec().Get(path...), class.Spec().Get(path...))
	}
	for _, list := range []string{"machineDeployments", "machinePools"} {
		for _, worker := range class.Spec().Get("workers", list).Items() {
			name := worker.Get("class").Text()
			for _, earlier := range old.Spec().Get("workers", list).Items() {
				if earlier.Get("class").Text() == name {
					compare("the workers of class "+name, infrastructureOf(earlier), infrastructureOf(worker))
				}
			}
		}
	}
	return changed
}

func infrastructureOf(worker manifest.Field) manifest.Field {
	return worker.Get("infrastructure").Or(worker.Get("template", "infrastructure"))
}

func templateRefIn(part manifest.Field) manifest.Field {
	return part.Get("templateRef").Or(part.Get("ref"))
}

func kindOf(ref manifest.Field) string {
	apiVersion := ref.Get("apiVersion").Text()
	if manifest.IsPlaceholder(apiVersion) {
		return unknown
	}
	return manifest.GroupOf(apiVersion) + "/" + ref.Get("kind").Text()
}
