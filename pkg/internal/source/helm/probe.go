package helm

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Flux installs a chart into a real cluster, with real secrets. Where we lack those, we render it again
// with other answers. If a node then differs, it is not known.

// probe is another way in which the chart may be rendered, and what stands behind that.
type probe struct {
	chart.Release
	cause string
	// onlyNames says that the rest may differ, as a label or a token does.
	onlyNames bool
}

// servedAPIs are those that any cluster which takes a node group serves.
func servedAPIs(needs chart.Needs) (served, others []string) {
	for _, api := range needs.APIs {
		if flag := "--api-versions=" + api; source.IsNodeKind(strings.Split(api, "/")[0], "") {
			served = append(served, flag)
		} else {
			others = append(others, flag)
		}
	}
	return served, others
}

func (r *release) probesOfCluster(release chart.Release, needs chart.Needs) (probes []probe) {
	withFlags := func(cause string, flags ...string) {
		other := release
		other.Flags = slices.Concat(release.Flags, flags)
		probes = append(probes, probe{Release: other, cause: cause})
	}
	if _, others := servedAPIs(needs); others != nil {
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
		withFlags("chance, for their names", "--skip-tests=false") // only so that Helm runs again
		probes[len(probes)-1].onlyNames = true
	}
	isRebuilt := r.chartSpec.Get("reconcileStrategy").Text() == "Revision" || r.valuesFiles() != nil
	if needs.ChartVersion && isRebuilt {
		release.Chart = release.Chart.Rebuilt()
		probes = append(probes, probe{Release: release, cause: "its version, which Flux changes, for their names", onlyNames: true})
	}
	return probes
}

func (r *release) probesOfValues(release chart.Release, given values) (probes []probe) {
	if r.unknown == nil {
		return nil
	}
	for _, standIn := range []any{nil, false} {
		other := release
		other.Values, _ = json.Marshal(replacing(given, func(string) any { return standIn }))
		probes = append(probes, probe{Release: other, cause: "a value that is not known; give it with --var"})
	}
	return probes
}

// checkProbes passes over one that fails, since the real install would then change nothing.
func (r *release) checkProbes(probes []probe, rendered *manifest.File) {
	for _, p := range probes {
		other, err := r.Builder.Charts.Render(p.Job())
		if err == nil && !slices.EqualFunc(ofNodes(rendered), ofNodes(other), p.agree) {
			r.doubt("the node groups of the chart %s depend on %s", r.chart.Title, p.cause)
			return
		}
	}
}

// firstThatRenders shows which groups a chart has, though not their nodes. It may give nil.
func (r *release) firstThatRenders(probes []probe) *manifest.File {
	for _, p := range probes {
		if rendered, err := r.Builder.Charts.Render(p.Job()); err == nil {
			return rendered
		}
	}
	return nil
}

func ofNodes(file *manifest.File) []*manifest.Resource {
	return slices.DeleteFunc(slices.Clone(file.Resources), func(r *manifest.Resource) bool { return !source.IsOfNodes(r) })
}

// agree lets a template be named by chance, since only a group is patched. Of a cluster, only the region reaches a node.
func (p probe) agree(ours, other *manifest.Resource) bool {
	switch {
	case p.onlyNames:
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
