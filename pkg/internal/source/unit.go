package source

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Unit is what one root deploys, or some files as they stand. For those, Root is nil.
type Unit struct {
	Root Root
	Outline
	Output
	// ID is the same for a root in every checkout of the repository.
	ID string
	// Home is the folder that it builds, or else the file that declares it.
	Home string
	// Editable are those of its files that the command may annotate.
	Editable []*manifest.File
	// StandsFor are the roots that it is a part of, if [AsTheyStand] or [LayersOf] made it.
	StandsFor []*Unit
	// Layers are the kustomizations that it draws on, once [LayersOf] has found them.
	Layers []*Unit
	// StalePatch says why the root builds only without its generated patch. Output is of that build.
	StalePatch *Problem
	// Repeats are those of its resources that another root really deploys.
	Repeats map[*manifest.Resource]bool

	declaration Declaration
	// answers and rulings are what it was built from.
	answers answers
	rulings []ruling
	// isPassedOver says that it was not built, since nothing in it is of use. builtFrom is the draft that was asked for.
	isPassedOver bool
	builtFrom    *Draft
	// superseded are the builds of its declaration before that was patched by its own output.
	superseded []*Unit
	// hiddenPatch says why a root that patches a node does not build for us.
	hiddenPatch *Problem
	// ofFailedRoots has those of its files that stand outside every root only because theirs does not build for us.
	ofFailedRoots map[*manifest.File]bool
	// parent is the unit that holds the declaration, if a root does.
	parent *Unit
	// scope is the folder that declares its ancestor, and route has the destinations of the roots between.
	// Together they stand for the cluster that holds the declaration.
	scope, route string
	// cluster ends its label.
	cluster string
}

// Loose makes a unit of resources that nothing builds.
func Loose(resources []*manifest.Resource) *Unit { return &Unit{Output: Output{Resources: resources}} }

// labelNamesakes is for clusters that each have a root of one name.
func labelNamesakes(roots []*Unit) {
	scopes := map[string]string{}
	isShared := map[string]bool{}
	for _, u := range roots {
		scope, isKnown := scopes[u.Name]
		isShared[u.Name] = isShared[u.Name] || isKnown && scope != u.scope
		scopes[u.Name] = u.scope
	}
	for _, u := range roots {
		if isShared[u.Name] {
			u.cluster = " of " + u.scope
		}
	}
}

// Label is its name, and if others have that too, the folder that stands for its cluster.
func (u *Unit) Label() string { return u.Name + u.cluster }

// Title names the root in a sentence.
func (u *Unit) Title() string {
	if u.Name == "." {
		return "this folder"
	}
	return u.Name
}

// Ancestor is the outermost root that leads to the unit, which may be the unit itself.
func (u *Unit) Ancestor() *Unit {
	for u != nil && u.parent != nil {
		u = u.parent
	}
	return u
}

// IsBootstrap reports whether the root deploys its own declaration, and so stands for a whole cluster.
func (u *Unit) IsBootstrap() bool {
	return u.isDeclared() && slices.Contains(u.Files, u.declaration.Resource.InFile().Source)
}

// SharesClusterWith reports whether two roots are known to deploy to one cluster.
func (u *Unit) SharesClusterWith(other *Unit) bool {
	if !u.isDeclared() || !other.isDeclared() || u.route != other.route || u.Destination != other.Destination {
		return false
	}
	a, b := u.Ancestor(), other.Ancestor()
	return a == b || a.scope == b.scope && a.Name != b.Name
}

// IsBroken reports whether the root's own deployer would fail on it too.
func (u *Unit) IsBroken() bool { return u.Failure != nil && !u.FailsForGaps }

// IsSlow reports whether its build waits for another program.
func (u *Unit) IsSlow() bool { return u.RunsHelm && !u.IsIdle }

// isDeclared reports whether a resource names the root. Of any other, we only suppose that it is deployed.
func (u *Unit) isDeclared() bool { return u.declaration.Resource != nil }

// build goes on without a generated patch that does not apply, so that the rest of the root is still seen.
// The patch is not stale if its group may be in what was left out.
func (u *Unit) build(draft *Draft) {
	u.Output = u.Root.Build(draft)
	u.builtFrom = draft
	if u.Failure == nil || !u.HasPatch || draft.Regenerate {
		return
	}
	unpatched := u.Root.Build(&Draft{Regenerate: true})
	if unpatched.IsBuilt && u.GapOf(HidesResources, HidesOthers) == nil {
		u.StalePatch = u.Failure
	}
	u.Output = unpatched
}

// Redraft gives the root's output as a draft has the files. It builds only if that is news.
func (u *Unit) Redraft(draft *Draft) Output {
	isEdited := func(file *manifest.File) bool { return draft.Edits[file] != nil }
	hasPatch := func(l *Unit) bool { return draft.Patches[l.Host] != nil || draft.Kept[l.Host] && l.HasPatch }
	differs := slices.ContainsFunc(u.Files, isEdited) || slices.ContainsFunc(u.Layers, hasPatch)
	if differs || u.HasPatch && u.Draft.Regenerate != draft.Regenerate {
		return u.Root.Build(draft)
	}
	return u.Output
}
