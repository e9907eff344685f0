package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/topology"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// clusterAPIGroup reads a MachineDeployment, a MachineSet or a MachinePool.
func (r *Reader) clusterAPIGroup(resource *manifest.Resource) Contents {
	spec := resource.Get("spec")
	template := spec.Get("template")
	machine := template.Get("spec")
	infrastructure := bundle.RefAt(machine.Get("infrastructureRef"), InfrastructureGroup)
	if infrastructure.Kind == "" {
		const partial = "passed over: with no infrastructure kind this is only part of a group, as in a patch"
		note := finding.FileSkipped.At(infrastructure.At.Place(), partial)
		return Contents{Findings: []finding.Finding{note.With(finding.Harmless)}}
	}
	cluster := r.ClusterNamed(spec.Get("clusterName").Or(machine.Get("clusterName")))
	if !isAWS(infrastructure) {
		return Contents{Unread: []Unread{{Infrastructure: infrastructure.Kind, Cluster: cluster}}}
	}
	b := r.begin(resource.Kind, resource.Root(), nil)
	b.joinCluster(cluster)
	b.readScaling(spec.Get("replicas"))
	b.Version = valueOf(machine.Get("version"))
	b.Whole = b.Cluster.Resource != nil && machine.Get("clusterName").Exists()
	for _, label := range topology.NameLabels {
		b.GeneratedFor = cmp.Or(b.GeneratedFor, resource.Get("metadata", "labels", label).Text())
	}
	b.TemplateAnnotations = annotationsOf(template.Get("metadata"))
	b.Labels = b.labels(template.Get("metadata", "labels"), true)
	b.readMachineSpec(machine.Get("failureDomain"), spec.Get("failureDomains"), machine.Get("taints"))
	bootstrap := bundle.RefAt(machine.Get("bootstrap", "configRef"), BootstrapGroup)
	b.readMachines(infrastructure, bootstrap)
	b.checkInfrastructureKind(infrastructure)
	b.checkBootstrapKind(bootstrap, machine.Get("bootstrap", "dataSecretName"))
	return b.contents()
}

// machineSet passes over one that a MachineDeployment owns, as the autoscaler does.
func (r *Reader) machineSet(resource *manifest.Resource) Contents {
	if slices.ContainsFunc(resource.Get("metadata", "ownerReferences").Items(), func(owner manifest.Field) bool {
		return owner.Get("kind").Text() == "MachineDeployment"
	}) {
		return Contents{}
	}
	return r.clusterAPIGroup(resource)
}

func (r *Reader) controlPlane(resource *manifest.Resource) Contents {
	spec := resource.Get("spec")
	// Control plane providers and their versions each have a place for the reference.
	template := spec.Get("machineTemplate")
	inTemplate := template.Get("infrastructureRef").Or(template.Get("spec", "infrastructureRef"))
	inSpec := spec.Get("infrastructureRef").Or(spec.Get("infrastructureTemplate"))
	ref := bundle.RefAt(inTemplate.Or(inSpec), InfrastructureGroup)
	if !isAWS(ref) {
		return Contents{}
	}
	b := r.begin(declared.ControlPlane, resource.Root(), nil)
	b.Machine.FailureDomain = true
	b.Cluster = &declared.Cluster{}
	if cluster := r.controlPlaneClusters()[resource]; cluster != nil {
		b.Cluster = r.Cluster(cluster)
	}
	b.Scaling.Replicas = valueOf(spec.Get("replicas"))
	b.Version = valueOf(spec.Get("version"))
	b.readInfrastructure(ref)
	b.readUserData("KubeadmConfig", spec.Get("kubeadmConfigSpec"))
	return b.contents()
}

func (b *builder) joinCluster(cluster *declared.Cluster) {
	b.Cluster = cluster
	if problem := cluster.Problem; problem != nil && problem.Kind == finding.TemplateAmbiguous {
		b.report(problem.With(finding.Unproven)) // the node is known all the same, but for its region
	} else {
		b.fail(problem)
	}
}

func (b *builder) readScaling(replicas manifest.Field) {
	b.Scaling = declared.Scaling{
		Min: b.Annotation(clusterv1.AutoscalerMinSizeAnnotation), Max: b.Annotation(clusterv1.AutoscalerMaxSizeAnnotation),
		InAnnotations: true, Replicas: valueOf(replicas),
	}
	managedBy := b.Annotation(clusterv1.ReplicasManagedByAnnotation)
	if b.Kind == "MachinePool" && managedBy.Place.Resource != nil && managedBy.Text != "false" {
		// Cluster API goes by the key alone, so an empty value counts.
		b.Scaling.ManagedBy = managedBy.Or(declared.Value{Text: "an external autoscaler", Place: managedBy.Place})
	}
}

// infrastructureReader gives the reader of a kind, or of its Template twin.
func infrastructureReader(kind string) func(*builder, manifest.Field) {
	switch strings.TrimSuffix(kind, "Template") {
	case "AWSMachine":
		return (*builder).readAWSMachine
	case "AWSMachinePool":
		return (*builder).readAWSMachinePool
	case "AWSManagedMachinePool":
		return (*builder).readManagedPool
	case "ROSAMachinePool":
		return (*builder).readROSAPool
	}
	return nil
}

func isAWS(ref bundle.Ref) bool {
	return ref.Group == InfrastructureGroup && infrastructureReader(ref.Kind) != nil
}

func (b *builder) readMachines(infrastructure, bootstrap bundle.Ref) {
	b.Bootstrap = declared.Value{Text: strings.TrimSuffix(bootstrap.Kind, "Template"), Place: bootstrap.At.Place()}
	b.readInfrastructure(infrastructure)
	if !b.Kubelet.ByService {
		b.readBootstrap(bootstrap)
		b.readUserData(b.Bootstrap.Text, b.specFrom(bootstrap.Group))
	}
}

func (b *builder) readInfrastructure(ref bundle.Ref) {
	if strings.HasPrefix(ref.Kind, "ROSA") {
		b.Manager = declared.ROSA
	} else if strings.HasPrefix(ref.Kind, "AWSManaged") {
		b.Manager = declared.EKS
	}
	resource, problem := b.resolve(ref)
	if problem != nil {
		b.withoutTemplate(*problem)
		return
	}
	if hidden := placeholderAmong(resource.Spec(), resource.Spec().Get("awsLaunchTemplate")); hidden.Exists() {
		const advice = "the machines' spec depends on %q, which is not filled in; name the type with the annotation %s"
		b.withoutTemplate(finding.Placeholder.At(hidden.Place(), advice, hidden.Text(), declared.InstanceTypeAnnotation))
		return
	}
	b.Machine.Known = true
	b.Sources = append(b.Sources, resource)
	b.InfrastructureAnnotations = annotationsOf(resource.Get("metadata"))
	infrastructureReader(ref.Kind)(b, resource.Spec())

	b.Status = statusOf(resource)
	if b.Kind == "MachinePool" && b.Manager != declared.ROSA {
		b.Pool = b.readPoolTags(resource)
	}
}

// readMachineSpec reads what only a Machine passes on. CAPA never reads a pool's single failure domain.
func (b *builder) readMachineSpec(failureDomain, failureDomains, taints manifest.Field) {
	if b.Kind == "MachinePool" {
		b.Machine.Zones = b.values(failureDomains)
		b.Machine.FailureDomain = false
		return
	}
	b.Machine.Zones = b.one(failureDomain)
	b.Machine.FailureDomain = true
	b.Taints = b.taints(taints)
}
