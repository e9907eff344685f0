package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// A deployer renders a chart for a real cluster. Where we lack an answer of that, we render it again
// with another. If a node then differs, it is not known.

// Probe is another way in which a chart may be rendered, and what stands behind that.
type Probe struct {
	Release
	Cause string
	// OnlyNames says that the rest may differ, as a label or a token does.
	OnlyNames bool
}

// APIFlags gives Helm's flags for the APIs that any cluster which takes a node group serves, and for the others.
func (n Needs) APIFlags() (served, others []string) {
	for _, api := range n.APIs {
		if flag := "--api-versions=" + api; source.IsNodeKind(strings.Split(api, "/")[0], "") {
			served = append(served, flag)
		} else {
			others = append(others, flag)
		}
	}
	return served, others
}

// Probes has one for each answer of the cluster's, or of chance, that the templates need.
func (r Release) Probes(needs Needs) (probes []Probe) {
	withFlags := func(cause string, flags ...string) {
		other := r
		other.Flags = slices.Concat(r.Flags, flags)
		probes = append(probes, Probe{Release: other, Cause: cause})
	}
	if _, others := needs.APIFlags(); others != nil {
		withFlags("the APIs that its cluster serves", others...)
	}
	if needs.Version {
		withFlags("its cluster's version", "--kube-version=1.20.0")
		withFlags("its cluster's version", "--kube-version=1.99.0")
	}
	if needs.History {
		withFlags("whether it is installed already", "--is-upgrade")
	}
	if needs.Chance {
		withFlags("chance, for their names", "--debug=false") // only so that Helm runs again
		probes[len(probes)-1].OnlyNames = true
	}
	return probes
}

// Dependence says what the node groups of a chart's output depend on, or is "".
// It passes over a probe that fails, since the deployer would then change nothing.
func (r Renderer) Dependence(probes []Probe, rendered *manifest.File) string {
	for _, p := range probes {
		other, err := r.Render(p.Job())
		if err == nil && !slices.EqualFunc(OfNodes(rendered), OfNodes(other), p.agree) {
			return fmt.Sprintf("the node groups of the chart %s depend on %s", p.Chart.Title, p.Cause)
		}
	}
	return ""
}

// FirstThatRenders shows which groups a chart has, though not their nodes. It may give nil.
func (r Renderer) FirstThatRenders(probes []Probe) *manifest.File {
	for _, p := range probes {
		if rendered, err := r.Render(p.Job()); err == nil {
			return rendered
		}
	}
	return nil
}

// RenderInsisting tries again with the APIs that a failing template asks for, since the chart is deployed only where those are served.
// It leaves the release as it was last tried.
func (r Renderer) RenderInsisting(release *Release) (*manifest.File, error) {
	rendered, err := r.Render(release.Job())
	if behind := release.Chart.NeedsBehind(err); behind.APIs != nil {
		release.Flags = slices.Concat(release.Flags, slices.Concat(behind.APIFlags()))
		return r.Render(release.Job())
	}
	return rendered, err
}

// OfNodes gives the resources of an output that a node is made from.
func OfNodes(file *manifest.File) []*manifest.Resource {
	return slices.DeleteFunc(slices.Clone(file.Resources), func(r *manifest.Resource) bool { return !source.IsOfNodes(r) })
}

// agree lets a template be named by chance, since only a group is patched. Of a cluster, only the region reaches a node.
func (p Probe) agree(ours, other *manifest.Resource) bool {
	switch {
	case p.OnlyNames:
		return ours.Name == other.Name || strings.HasSuffix(ours.Kind, "Template")
	case ours.Kind == "AWSCluster" || ours.Kind == "KubeadmControlPlane":
		return fieldsAgree(ours.Get("spec", "region"), other.Get("spec", "region"))
	}
	return fieldsAgree(ours.Root(), other.Root())
}

// fieldsAgree takes any value where ours has a placeholder, since that shows for itself what is not known.
func fieldsAgree(ours, other manifest.Field) bool {
	switch {
	case ours.IsList() && other.IsList():
		return slices.EqualFunc(ours.Items(), other.Items(), fieldsAgree)
	case ours.IsMap() && other.IsMap():
		differs := func(key string) bool { return !fieldsAgree(ours.Get(key), other.Get(key)) }
		return !slices.ContainsFunc(slices.AppendSeq(slices.Collect(ours.Keys()), other.Keys()), differs)
	}
	return manifest.IsPlaceholder(ours.Text()) || ours.Equal(other)
}
