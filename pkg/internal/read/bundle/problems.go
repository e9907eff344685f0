package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (ref Ref) wanted() finding.Resource {
	return finding.Resource{Kind: ref.Kind, Namespace: ref.wantedNamespace(), Name: ref.Name}
}

func unbuilt(ref Ref, root *source.Unit) finding.Finding {
	if !root.IsBroken() {
		f := finding.NotRendered.At(ref.At.Place(), "%s comes from %s, which is only partly read", ref.wanted(), root.Title())
		return f.With(finding.Unproven)
	}
	f := finding.BuildFailed.At(ref.At.Place(), "%s comes from %s, which does not build", ref.wanted(), root.Title())
	return f.With(finding.Unproven)
}

func (b *Bundle) ambiguous(ref Ref, x, y *manifest.Resource) finding.Finding {
	if b.own(x).Root == nil || b.own(x) == b.own(y) {
		const both = "both %s and %s match this reference; remove or rename one"
		return finding.TemplateAmbiguous.At(ref.At.Place(), both, x.Root().Place(), y.Root().Place())
	}
	const differ = "the builds %s and %s deploy %s differently; rename one, or put them in different namespaces"
	one, other := b.own(x).Name, b.own(y).Name
	if one == other {
		one += " (" + b.own(x).Place.Position() + ")"
		other += " (" + b.own(y).Place.Position() + ")"
	}
	return finding.TemplateAmbiguous.At(ref.At.Place(), differ, one, other, ref.wanted())
}

func (b *Bundle) missing(ref Ref) finding.Finding {
	if manifest.IsPlaceholder(ref.Name) {
		const unfilled = "the reference names %s %q, which is not filled in; expand it first"
		return finding.Placeholder.At(ref.At.Place(), unfilled, ref.Kind, ref.Name)
	}
	return finding.TemplateMissing.At(ref.At.Place(), "%s is not in the input%s", ref.wanted(), b.nearMisses(ref))
}

func (b *Bundle) nearMisses(ref Ref) finding.Aside {
	const mostNamed = 3
	var misses []string
	for _, r := range b.alike(ref, mostNamed) {
		name := strings.TrimPrefix(r.String(), r.Kind+" ")
		if len(misses) < mostNamed && suggest.Similar(ref.Name, r.Name) && !slices.Contains(misses, name) {
			misses = append(misses, name)
		}
	}
	if misses == nil {
		return ""
	}
	return finding.Aside(" (did you mean " + strings.Join(misses, " or ") + "?)")
}

// alike gives some resources of the reference's kind: first those of its name, which are in other namespaces.
func (b *Bundle) alike(ref Ref, mostNamed int) []*manifest.Resource {
	// mostCompared keeps a fleet with no templates at all from taking quadratic time.
	const mostCompared = 100
	b.mu.Lock()
	defer b.mu.Unlock()
	ofKind := b.own(ref.At.Resource()).index[ref.groupKind()]
	if ofKind == nil && ref.Kind == "ClusterClass" {
		ofKind = b.classes
	}
	elsewhere := ofKind.where(anyName, ref.Name).all()
	beside := cmp.Or(ofKind.where(namespace, ref.wantedNamespace()), ofKind).all()
	return slices.Concat(elsewhere[:min(len(elsewhere), mostNamed)], beside[:min(len(beside), mostCompared)])
}
