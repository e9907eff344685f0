package nodegroup

import (
	"cmp"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/topology"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const rosaControlPlane = "ROSAControlPlane"

// ClusterNamed gives the cluster that a clusterName field means.
func (r *Reader) ClusterNamed(name manifest.Field) *declared.Cluster {
	resource, problem := r.bundle.Resolve(bundle.Ref{Group: CoreGroup, Kind: "Cluster", Name: name.Text(), At: name})
	if resource == nil {
		return &declared.Cluster{Name: name.Text(), Namespace: name.Resource().Namespace, Problem: fatal(problem)}
	}
	return r.Cluster(resource)
}

// fatal drops a problem that only says that the input lacks something optional.
func fatal(problem *finding.Finding) *finding.Finding {
	if problem == nil || problem.Kind == finding.TemplateMissing || problem.Kind == finding.Placeholder {
		return nil
	}
	return problem
}

// Cluster reads a Cluster resource, once.
func (r *Reader) Cluster(resource *manifest.Resource) *declared.Cluster {
	return r.clusters.Get(resource, r.readCluster)
}

func (r *Reader) readCluster(resource *manifest.Resource) *declared.Cluster {
	c := &declared.Cluster{Name: resource.Name, Namespace: resource.Namespace, Resource: &resource.Resource}
	c.Sources = []*manifest.Resource{resource}
	c.Paused, _ = resource.Get("spec", "paused").Bool()
	c.ControlPlaneKind = resource.Get("spec", "controlPlaneRef", "kind").Text()
	controlPlane := bundle.RefAt(resource.Get("spec", "controlPlaneRef"), controlPlaneGroup)
	c.Version = r.versionOf(controlPlane)
	for _, ref := range []bundle.Ref{controlPlane, bundle.RefAt(resource.Get("spec", "infrastructureRef"), InfrastructureGroup)} {
		if c.Network == nil && hasNetwork(ref.Group, ref.Kind) {
			found, problem := r.bundle.Resolve(ref)
			c.Problem = fatal(problem)
			if found != nil {
				c.Network = readNetwork(found.Kind, found.Get("spec"))
				c.Sources = append(c.Sources, found)
			}
		}
	}
	infrastructure := resource.Get("spec", "infrastructureRef", "kind").Text()
	if t := r.topologies.Of(resource); t != nil {
		c.Version = valueOf(t.Version())
		c.HasTopology = true
		c.ControlPlaneKind = cmp.Or(c.ControlPlaneKind, strings.TrimSuffix(t.ControlPlane().Ref().Kind, "Template"))
		infrastructure = cmp.Or(infrastructure, t.Infrastructure().Ref().Kind)
		if t.Class() != nil {
			c.Sources = append(c.Sources, t.Class())
		}
		if t.ExternalPatch() == "" {
			readTopologyNetwork(c, t)
		}
	}
	c.OtherProvider = infrastructure != "" && !strings.HasPrefix(infrastructure, "AWS") &&
		!strings.HasPrefix(infrastructure, "ROSA")
	return c
}

// versionOf is empty for ROSA, whose versions are OpenShift's.
func (r *Reader) versionOf(controlPlane bundle.Ref) declared.Value {
	if controlPlane.Kind == "" || controlPlane.Kind == rosaControlPlane {
		return declared.Value{}
	}
	found, _ := r.bundle.Resolve(controlPlane)
	if found == nil {
		return declared.Value{}
	}
	return valueOf(found.Get("spec", "version"))
}

// readTopologyNetwork patches the cluster's own templates, since a failure there blocks every worker.
func readTopologyNetwork(c *declared.Cluster, t *topology.Topology) {
	for _, part := range []topology.Part{t.ControlPlane(), t.Infrastructure()} {
		ref := part.Ref()
		if ref.Kind == "" {
			continue
		}
		patched := t.Template(part, ref)
		c.Findings = append(c.Findings, patched.Doubts...)
		if problem := fatal(patched.Problem); problem != nil {
			c.Findings = append(c.Findings, *problem)
		}
		if patched.Resource == nil {
			continue
		}
		c.Sources = append(c.Sources, patched.Resource)
		if kind := strings.TrimSuffix(ref.Kind, "Template"); c.Network == nil && hasNetwork(ref.Group, kind) {
			c.Network = readNetwork(kind, patched.Resource.Spec())
			c.Network.Version = valueOf(t.Version()).Or(c.Network.Version)
		}
	}
}

func hasNetwork(group, kind string) bool {
	return group == InfrastructureGroup && kind == "AWSCluster" ||
		group == controlPlaneGroup && (kind == declared.EKSControlPlane || kind == rosaControlPlane)
}

const prefixDelegation = "ENABLE_PREFIX_DELEGATION"

func readNetwork(kind string, spec manifest.Field) *declared.Network {
	ipv6 := spec.Get("network", "vpc", "ipv6")
	n := &declared.Network{
		Region: valueOf(spec.Get("region")), IPv6: presence(ipv6, "set"), IPv6Block: valueOf(ipv6.Get("cidrBlock")),
		EKS: kind == declared.EKSControlPlane, LooksUpImage: looksUpImage(spec),
		ImageName: imageName(spec), Tags: valuesByKey(spec.Get("additionalTags")),
	}
	n.Bucket = presence(spec.Get("s3Bucket"), "set")
	readSubnets(n, spec)
	if kind == rosaControlPlane {
		n.OpenShiftRelease = spec.Get("version").Text()
	}
	if !n.EKS {
		return n
	}
	n.EKSName = spec.Get("eksClusterName").Text()
	n.DefaultEKSName = defaultEKSName(spec.Resource(), clusterNameLimit).Text
	n.Version = valueOf(spec.Get("version"))
	n.Addons = valueOf(spec.Get("addons")) // a placeholder may stand for the list
	for _, addon := range spec.Get("addons").Items() {
		name := valueOf(addon.Get("name"))
		if name.Text == "vpc-cni" {
			n.VPCCNI = valueOf(addon.Get("version"))
			configurations, _ := addon.Get("configuration").Embedded() // EKS refuses one that does not parse
			for _, configuration := range configurations {
				n.PrefixDelegation, _ = configuration.Get("env", prefixDelegation).Bool()
			}
		}
		n.Addons.Text = "set"
	}
	for _, variable := range spec.Get("vpcCni", "env").Items() {
		if variable.Get("name").Text() == prefixDelegation {
			n.PrefixDelegation, _ = variable.Get("value").Bool()
		}
	}
	return n
}
