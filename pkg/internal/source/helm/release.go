// Package helm is the deployer of Flux's HelmReleases.
package helm

import (
	"path/filepath"
	"slices"
	"sync"

	kustomized "sigs.k8s.io/kustomize/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/flux"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// The resource that this deployer builds.
const (
	Group = "helm." + flux.Domain
	Kind  = "HelmRelease"
)

// Deployer builds HelmReleases.
type Deployer struct{ flux.Setting }

// Roots leaves the chart for the first build, since Helm is slow.
func (d Deployer) Roots(declaration source.Declaration) []source.Root {
	if declaration.Resource == nil || !declaration.Resource.Is(Group, Kind) {
		return nil
	}
	r := &release{Object: &flux.Object{Declaration: declaration, Setting: d.Setting}}
	r.CheckFields(r.Resource)
	if gap := r.findChart(); gap != nil {
		return []source.Root{r.Unbuilt(*gap, r.signs.Covers...)}
	}
	r.signs.Groups = r.signs.Groups || r.PatchesShowGroups()
	r.takeSignsOfValues()
	r.stack = sync.OnceValue(r.layOut)
	return []source.Root{r}
}

// release is a HelmRelease. Its patch is a post-renderer of its own.
type release struct {
	*flux.Object
	// chartSpec names the chart, which is as the tree has it.
	chartSpec manifest.Field
	origin    flux.Origin
	chart     *chart.Chart
	signs     chart.Signs
	// stack gives nil if the chart has no output. Its first call sets the rest.
	stack func() *kustomize.Stack
	// setters are the fields that its values come from, and unread the entries of valuesFrom that may set any value.
	setters []manifest.Field
	unread  []flux.Data
	unknown []unknown
	// later has the values that come after the last of those which the repository has. It is nil if it has none.
	later values
}

// findChart gives the gap if it is not in this tree.
func (r *release) findChart() *source.Gap {
	spec, absent := chartSpecOf(r.Object)
	if absent != nil {
		return &source.Gap{Problem: *absent}
	}
	r.chartSpec = spec
	name := spec.Get("chart").Text()
	r.origin = r.OriginOf(spec.Get("sourceRef"), name)
	path := r.origin.Path(name)
	isFromGit := r.origin.IsOurs() || r.origin.IsUnknown || spec.Get("sourceRef", "kind").Text() == "GitRepository"
	if r.chart = r.Builder.Charts.Load(path); r.chart != nil && isFromGit {
		r.signs = r.Builder.Charts.SignsOf(r.chart)
	}
	switch {
	case !r.origin.IsOurs():
		return new(r.origin.Gap(func() bool { return r.signs.Groups }))
	case r.chart == nil || r.origin.Borrows(path) != nil:
		absent := source.Shared(r.chartPlace(), "the chart %s is not in this repository", name)
		return new(r.origin.Missing(path, absent))
	}
	return nil
}

func (r *release) chartPlace() finding.Place { return r.chartSpec.Get("chart").Place() }

// takeSignsOfValues is for a chart that deploys whatever resources its values hold.
func (r *release) takeSignsOfValues() {
	r.signs.TakeValues(r.Spec().Get("values").JSON())
	for _, entry := range r.valuesFiles() {
		text, _ := r.Builder.Tree.Read(source.RealPath(r.origin.Path(entry.Text())))
		r.signs.TakeValues(text)
	}
	for _, ref := range r.Spec().Get("valuesFrom").Items() {
		if ref.Get("kind").Text() == "ConfigMap" {
			r.signs.TakeValues([]byte(r.DataOf(ref).Values.Get(keyOf(ref)).Text()))
		}
	}
}

func (r *release) Outline() source.Outline {
	outline := r.Object.Outline()
	// Helm never recreates a resource whose update is refused: its force only sends the whole of it.
	outline.Handling = func(*manifest.Resource) source.Handling { return source.Handling{} }
	outline.HasPatch = r.IsWritable() && source.HoldsGenerated(r.Spec().Get("postRenderers"))
	outline.IsIdle = !outline.HasPatch && !r.Builder.Charts.Wants.In(r.Spec().Get("values").JSON())
	r.signs.Note(&outline, r.Resource.Name, r.chartPlace())
	for _, entry := range r.valuesFiles() {
		outline.Values = append(outline.Values, source.RealPath(r.origin.Path(entry.Text())))
	}
	return outline
}

func (r *release) Build(draft *source.Draft) source.Output {
	stack := r.stack()
	if stack == nil {
		return source.Output{Draft: draft, Faults: r.Faults}
	}
	return stack.Build(draft)
}

func (r *release) Patch(built source.Output, edits []splice.Edit) source.Patch {
	return r.stack().PatchIn(r.store, built, edits)
}

func (*release) Layers() []source.Root { return nil }

// layOut makes a layer of the chart, one of each post-renderer around that, and the top one for our patch.
func (r *release) layOut() *kustomize.Stack {
	if !r.Builder.Charts.Enabled {
		r.Faults.Add(chart.NotRendered(r.chart, r.signs.Groups, r.chartPlace()))
		return nil
	}
	rendered := r.render()
	if rendered == nil {
		return nil
	}
	stack, l := r.Builder.EmptyStackOn(filepath.Join(r.Builder.Tree.Top(), ".capa-annotator-release"), r.Resource.Root())
	for _, renderer := range slices.Backward(r.Spec().Get("postRenderers").Items()) {
		l = stack.Below(l)
		r.AddPatches(l, renderer.Get("kustomize"))
	}
	stack.AddRendered(l, rendered)
	l.AddValues(r.setters...)
	stack.Encode = r.encode
	stack.Faults = r.Faults
	stack.Gather()
	return stack
}

// encode gives what has no namespace the release's, as the install does.
func (r *release) encode(built *kustomized.Resource) ([]byte, error) {
	if built.GetNamespace() == "" {
		if err := built.SetNamespace(r.namespace()); err != nil {
			return nil, err
		}
	}
	if err := r.SetCommonMetadata(built); err != nil {
		return nil, err
	}
	return built.MarshalJSON()
}
