// Package topology works out the templates that a Cluster gets from its
// ClusterClass, as Cluster API's topology controller would.
//
// A value that cannot be known offline, such as a generated name or a random
// number, becomes a placeholder in the patched template. It then matters only
// if it lands in a field that the node depends on.
package topology

import (
	"cmp"
	"strconv"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// Role is what a template is used for. Its value is the key that selectors and
// builtin variables know it by.
type Role string

// The roles.
const (
	InfrastructureCluster Role = "infrastructureCluster"
	ControlPlane          Role = "controlPlane"
	MachineDeployment     Role = "machineDeployment"
	MachinePool           Role = "machinePool"
)

// Part is the infrastructure, the control plane or a worker of a topology.
type Part struct {
	Role Role
	// Spec is its entry in the Cluster, and Class its entry in the ClusterClass.
	Spec, Class manifest.Field
	// Path leads from the Cluster's root to a worker's entry.
	Path []string
}

// ClassMetadata holds the labels and annotations that a worker inherits.
func (p Part) ClassMetadata() manifest.Field {
	return p.Class.Get("metadata").Or(p.Class.Get("template", "metadata"))
}

// Setting gives a field of the part, or else of its class.
func (p Part) Setting(key string) manifest.Field { return p.Spec.Get(key).Or(p.Class.Get(key)) }

// Ref gives the class's reference at slot, such as "bootstrap", or the part's own with none.
func (p Part) Ref(slot ...string) bundle.Ref {
	holder := p.Class.Get(slot...).Or(p.Class.Get("template").Get(slot...))
	return bundle.RefAt(holder.Get("templateRef").Or(holder.Get("ref")), "")
}

// Topology is a Cluster together with its ClusterClass.
type Topology struct {
	// ClassProblem says why the class cannot be read. Parts then have no Class.
	ClassProblem *finding.Finding

	bundle         *bundle.Bundle
	cluster, class *manifest.Resource
	classRef       bundle.Ref
	spec           manifest.Field
	classSpec      manifest.Field
}

// Of returns nil for a Cluster with no topology.
func Of(b *bundle.Bundle, cluster *manifest.Resource) *Topology {
	spec := cluster.Get("spec", "topology")
	name := spec.Get("classRef", "name").Or(spec.Get("class"))
	if name.Text() == "" {
		return nil
	}
	t := &Topology{bundle: b, cluster: cluster, spec: spec, classRef: bundle.Ref{
		Group: clusterv1.GroupVersion.Group, Kind: clusterv1.ClusterClassKind, Name: name.Text(), At: name,
		Namespace: spec.Get("classRef", "namespace").Or(spec.Get("classNamespace")).Text(), CrossesNamespaces: true,
	}}
	t.class, t.ClassProblem = b.Resolve(t.classRef)
	if t.class != nil {
		t.classSpec = t.class.Get("spec")
	} else if t.ClassProblem.Kind == finding.TemplateMissing {
		t.ClassProblem.Kind = finding.ClassMissing
	}
	return t
}

// Infrastructure is the part that makes the AWSCluster.
func (t *Topology) Infrastructure() Part {
	return Part{Role: InfrastructureCluster, Class: t.classSpec.Get("infrastructure")}
}

// ControlPlane is the part that makes the control plane and its machines.
func (t *Topology) ControlPlane() Part {
	return Part{Role: ControlPlane, Spec: t.spec.Get("controlPlane"), Class: t.classSpec.Get("controlPlane")}
}

// Workers lists the machine deployments, and then the machine pools.
func (t *Topology) Workers() []Part {
	var workers []Part
	for _, role := range []Role{MachineDeployment, MachinePool} {
		list := string(role) + "s"
		classes := t.classSpec.Get("workers", list).Items()
		for i, spec := range t.spec.Get("workers", list).Items() {
			if spec.IsMap() {
				workers = append(workers, Part{
					Role: role, Spec: spec, Class: named(classes, "class", spec.Get("class").Text()),
					Path: []string{"spec", "topology", "workers", list, strconv.Itoa(i)},
				})
			}
		}
	}
	return workers
}

// WorkerClassProblem says why a worker has no class, or is nil.
func (t *Topology) WorkerClassProblem(worker Part) *finding.Finding {
	if t.class == nil || worker.Class.Exists() {
		return t.ClassProblem
	}
	class := worker.Spec.Get("class")
	kind := finding.ClassMissing
	if manifest.IsPlaceholder(class.Text()) {
		kind = finding.Placeholder
	}
	return new(kind.At(class.Place(), "%s defines no %s class %q", t.class, worker.Role, class.Text()))
}

// Version is the Kubernetes version.
func (t *Topology) Version() manifest.Field { return t.spec.Get("version") }

// ExternalPatch names the first patch that a webhook generates, or is "".
// Cluster API calls it whatever its enabledIf says.
func (t *Topology) ExternalPatch() string {
	for _, patch := range t.classSpec.Get("patches").Items() {
		external := patch.Get("external")
		if external.Get("generatePatchesExtension").Or(external.Get("generateExtension")).Exists() {
			return cmp.Or(patch.Get("name").Text(), "unnamed")
		}
	}
	return ""
}

// Template gives the template that a reference of the class means, as patched for a part.
func (t *Topology) Template(part Part, ref bundle.Ref) (*manifest.Resource, *finding.Finding) {
	template, problem := t.bundle.Resolve(ref)
	if problem != nil {
		return nil, problem
	}
	p := patcher{
		Topology:   t,
		part:       part,
		template:   template,
		apiVersion: cmp.Or(ref.At.Get("apiVersion").Text(), template.APIVersion),
	}
	return p.run()
}

// named finds the item whose key has a value.
func named(items []manifest.Field, key, value string) manifest.Field {
	for _, item := range items {
		if item.Get(key).Text() == value {
			return item
		}
	}
	return manifest.Field{}
}
