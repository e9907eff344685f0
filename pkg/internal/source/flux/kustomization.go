// Package flux is the deployer of Flux's Kustomizations. It follows the rules of Flux's
// own library, which would bring a Kubernetes client with it, and is tested against that.
package flux

import (
	kustomized "sigs.k8s.io/kustomize/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// The resource that this deployer builds, and the API group of its sources.
const (
	Domain      = "toolkit.fluxcd.io"
	Group       = "kustomize." + Domain
	Kind        = "Kustomization"
	SourceGroup = "source." + Domain
)

// Deployer builds Kustomizations.
type Deployer struct{ Setting }

// Roots leaves the variables for the first build, since most roots need none.
func (d Deployer) Roots(declaration source.Declaration) []source.Root {
	if declaration.Resource == nil || !declaration.Resource.Is(Group, Kind) {
		return nil
	}
	o := &Object{Declaration: declaration, Setting: d.Setting}
	o.CheckFields(o.Resource)
	path := o.Spec().Get("path")
	origin := o.OriginOf(o.Spec().Get("sourceRef"), path.Text())
	folder := origin.Path(path.Text())
	isHere := o.Builder.Tree.IsFolder(folder) && o.Builder.Tree.Contains(o.Builder.Tree.Real(folder))
	switch {
	case !origin.IsOurs():
		showsGroups := func() bool {
			return isHere && o.rootIn(folder, origin.Artifact).Outline().MentionsGroups
		}
		return []source.Root{o.Unbuilt(origin.Gap(showsGroups))}
	case !isHere || origin.Borrows(folder) != nil:
		absent := source.At(path.Place(), "its path is not in this repository")
		return []source.Root{o.Unbuilt(origin.Missing(folder, absent))}
	}
	return []source.Root{o.rootIn(folder, origin.Artifact)}
}

// root is a Kustomization. Its patch is among its own patches.
type root struct {
	*kustomize.Stack
	top    *kustomize.Layer
	object *Object
	strays []*manifest.File
	// variables is nil until the first build.
	variables *substitution
}

// rootIn fails for a folder that Flux does not get. It then has what the tree holds, which shows whether that matters.
func (o *Object) rootIn(folder string, artifact *Artifact) *root {
	found := &scan{tree: o.Builder.Tree, top: o.Builder.Tree.Real(folder)}
	found.lacks = func(path string) bool { return artifact.Lacks(path) != "" }
	if why := artifact.lacksFolder(folder); why != "" {
		o.Faults.FailFor(source.Shared(o.Spec().Get("path").Place(), "%s", why))
		found.lacks = func(string) bool { return false }
	}
	r := &root{object: o}
	if found.hasKustomization(found.top) {
		r.Stack, r.top = o.Builder.StackOn(found.top, o.Resource.Root())
	} else {
		r.Stack, r.top = o.Builder.EmptyStackOn(found.top, o.Resource.Root())
		found.addFolder("")
		r.top.AddResources(found.entries)
		r.strays = found.strays
		if gap := artifact.include(func(to string) bool { return source.Within(folder, to) }); gap != nil {
			found.Lack(source.HidesResources, *gap)
		}
	}
	o.addSettings(r.top, found.top, artifact)
	r.Artifact = artifact
	r.WithoutPlugins = "Flux"
	r.Encode = r.encode
	r.Include(o.Faults)
	r.Include(found.Faults)
	r.Gather()
	return r
}

func (r *root) Outline() source.Outline {
	own := r.object.Outline()
	outline := r.Stack.Outline()
	outline.Name = own.Name
	outline.Destination = own.Destination
	outline.Handling = r.handlingOf
	outline.Host = own.Host
	outline.Strays = r.strays
	outline.IsIdle = outline.IsIdle && r.strays == nil
	return outline
}

func (r *root) Build(draft *source.Draft) source.Output {
	if r.variables == nil {
		r.object.Faults = source.Faults{} // the stack has those so far
		r.variables = r.object.readPostBuild(r.top)
		r.Include(r.object.Faults)
	}
	r.variables.met, r.variables.unfilled = source.Faults{}, nil
	built := r.Stack.Build(draft)
	built.Include(r.variables.met)
	built.Unfilled, built.FillsVariables = r.variables.unfilled, r.variables.runs
	r.object.checkIgnoreRules(&built)
	return built
}

func (r *root) encode(built *kustomized.Resource) ([]byte, error) {
	if err := r.variables.fill(built); err != nil {
		return nil, err
	}
	if err := r.object.SetCommonMetadata(built); err != nil {
		return nil, err
	}
	return built.MarshalJSON()
}

func (r *root) Patch(built source.Output, edits []splice.Edit) source.Patch {
	return r.PatchIn(r.store, built, edits)
}

func (r *root) store(parts []source.Part) source.Patch {
	o := r.object
	return o.Guarded(kustomize.ListPatch(o.WrittenSpec(), "patches", source.IsGeneratedInline, kustomize.Entries(parts)))
}
