package nodegroup

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/topology"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var workerKinds = map[topology.Role]string{
	topology.MachineDeployment: "MachineDeployment",
	topology.MachinePool:       "MachinePool",
}

// topologyGroups reads the control plane and the workers that a Cluster gets from its class.
func (r *Reader) topologyGroups(resource *manifest.Resource) Contents {
	t := r.topologies.Of(resource)
	if t == nil {
		return Contents{}
	}
	cluster := r.Cluster(resource)
	contents := Contents{Network: cluster.Network}
	controlPlane := t.ControlPlane()
	if ref := controlPlane.Ref("machineInfrastructure"); isAWS(ref) && t.ExternalPatch() == "" {
		b := r.beginPart(declared.ControlPlane, t, controlPlane)
		b.Name = "control-plane"
		b.Cluster = cluster
		b.Scaling.Replicas = valueOf(controlPlane.Spec.Get("replicas"))
		b.readInfrastructure(ref)
		b.readUserData("", manifest.Field{})
		contents.Groups = append(contents.Groups, b.finish())
	}
	for _, worker := range t.Workers() {
		onAWS := !cluster.OtherProvider
		if worker.Class.Exists() {
			onAWS = isAWS(worker.Ref("infrastructure"))
		}
		if onAWS {
			contents.Groups = append(contents.Groups, r.worker(t, worker, cluster))
		} else if kind := worker.Ref("infrastructure").Kind; kind != "" {
			name := worker.Spec.Get("name").Text()
			contents.Unread = append(contents.Unread, Unread{Worker: name, Infrastructure: kind, Cluster: cluster})
		}
	}
	if len(contents.Groups) > 0 {
		contents.Findings = slices.Concat(cluster.Findings, t.CheckVariables())
	}
	return contents
}

func (r *Reader) beginPart(kind string, t *topology.Topology, part topology.Part) *builder {
	b := r.begin(kind, part.Spec, part.Path)
	b.Worker = true
	b.Name = part.Spec.Get("name").Text()
	b.Version = valueOf(t.Version())
	b.Inherited = annotationsOf(part.ClassMetadata())
	b.Machine.FailureDomain = true
	b.resolve = func(ref bundle.Ref) (*manifest.Resource, *finding.Finding) {
		patched := t.Template(part, ref)
		b.findings = append(b.findings, patched.Doubts...)
		return patched.Resource, patched.Problem
	}
	return b
}

func (r *Reader) worker(t *topology.Topology, worker topology.Part, cluster *declared.Cluster) *declared.Group {
	b := r.beginPart(workerKinds[worker.Role], t, worker)
	b.joinCluster(cluster)
	b.readScaling(worker.Spec.Get("replicas"))
	inherited := b.labels(worker.ClassMetadata().Get("labels"), true)
	own := b.labels(worker.Spec.Get("metadata", "labels"), true)
	b.Labels = slices.Concat(inherited, own)
	b.readMachineSpec(worker.Setting("failureDomain"), worker.Setting("failureDomains"), worker.Setting("taints"))
	if problem := t.WorkerClassProblem(worker); problem != nil {
		b.withoutTemplate(*problem)
		b.Kubelet.Unread = "the worker's class is not in the input"
	} else if patch := t.ExternalPatch(); patch != "" {
		const advice = "the class's patch %q is external, so the node cannot be known offline; " +
			"name its type with the annotation %s"
		b.withoutTemplate(finding.PatchExternal.At(b.Place, advice, patch, declared.InstanceTypeAnnotation))
		b.Kubelet.Unread = "an external patch may change the bootstrap config"
	} else {
		b.readMachines(worker.Ref("infrastructure"), worker.Ref("bootstrap"))
		b.TemplateChangedBy = func(annotations map[string]string) *manifest.Resource {
			return t.ChangedBy(worker, annotations)
		}
	}
	return b.finish()
}
