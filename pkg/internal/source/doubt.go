package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Doubt says why the nodes that the root really deploys may not be those that we see, or is nil.
func (u *Unit) Doubt() *Problem {
	if gap := u.GapOf(ChangesNodes, StopsOrSpoils); gap != nil {
		return &gap.Problem
	}
	return u.hiddenPatch
}

// ShowsGroups reports whether anything shows that the root may hold a node group.
func (u *Unit) ShowsGroups() bool {
	return u.MentionsGroups || u.MayHideGroups() || slices.ContainsFunc(u.Resources, IsOfNodes)
}

// spreadDoubts ties each root's faults to the roots that it declares. A root comes after the one that built it.
func spreadDoubts(roots []*Unit, manifests []*manifest.File) {
	doubtAltered(roots)
	failedWith := map[*manifest.File][]*Unit{}
	for _, u := range roots {
		if u.FailsForGaps {
			u.findHiddenPatch()
		}
		if !u.IsBuilt && u.Failure == nil && u.mayDeployGroups(roots, manifests) {
			u.noteHiddenGroups()
		}
		if u.Failure != nil {
			u.MentionsGroups = u.MentionsGroups || u.mayDeployGroups(roots, manifests)
			for _, file := range u.Files {
				failedWith[file] = append(failedWith[file], u)
			}
		}
	}
	for _, u := range roots {
		if !u.isDeclared() {
			continue
		}
		if u.parent != nil {
			u.inheritFrom(u.parent)
			continue
		}
		for _, holder := range failedWith[u.declaration.Resource.InFile().Source] {
			u.standInFor(holder)
		}
	}
	for _, u := range roots {
		if outermost := u.Ancestor(); outermost.isDeclared() && u.ShowsGroups() {
			for _, holder := range failedWith[outermost.declaration.Resource.InFile().Source] {
				holder.MentionsGroups = true
			}
		}
	}
}

// doubtAltered puts a root in doubt if another may change its declaration unseen.
func doubtAltered(roots []*Unit) {
	alteredBy := map[*manifest.File]*Unit{}
	for _, u := range roots {
		for _, file := range u.Alters {
			alteredBy[file] = u
		}
	}
	for _, u := range roots {
		if !u.isDeclared() {
			continue
		}
		if holder := alteredBy[u.declaration.Resource.InFile().Source]; holder != nil && holder.declaration.Resource != u.declaration.Resource {
			u.Lack(ChangesNodes, Shared(holder.Place, "%s is only partly read, and may change what it deploys", holder.Title()))
		}
	}
}

// mayDeployGroups goes by the unit's guesses. What a broken declaration names is left to be a root, or plain files.
func (u *Unit) mayDeployGroups(roots []*Unit, manifests []*manifest.File) bool {
	isGuessed := func(path string) bool { return holderOf(u.Guesses, path) != "" }
	isRootOfGroups := func(root *Unit) bool {
		return root != u && (isGuessed(root.Home) || slices.ContainsFunc(root.Covers, isGuessed)) && root.ShowsGroups()
	}
	isFileOfGroups := func(file *manifest.File) bool { return isGuessed(file.Path) && FileShowsGroups(file) }
	return u.Guesses != nil && (slices.ContainsFunc(roots, isRootOfGroups) || slices.ContainsFunc(manifests, isFileOfGroups))
}

// noteHiddenGroups is for a root that is not built, and would lead to others that have node groups.
func (u *Unit) noteHiddenGroups() {
	u.Gaps = slices.Clone(u.Gaps)
	for i := range u.Gaps {
		if gap := &u.Gaps[i]; gap.Effect == HidesOthers || gap.Effect == HidesResources {
			gap.Effect, gap.MayHoldGroups = HidesResources, true
		}
	}
}

// inheritFrom takes the gaps for which the unit's declaration may be another, may lack a value, or may never be applied.
func (u *Unit) inheritFrom(parent *Unit) {
	for _, gap := range parent.Gaps {
		switch gap.Effect {
		case ChangesNodes:
			u.Lack(ChangesNodes, gap.Problem)
		case StopsSome, StopsOrSpoils:
			u.Lack(StopsSome, gap.Problem)
		case HidesValues:
			if u.declaration.Resource.Root().Contains(manifest.IsPlaceholder) {
				u.Lack(HidesValues, gap.Problem)
			}
		}
	}
}

// standInFor is for a root that is built as its file has it, since the one that would deploy that file has failed.
func (u *Unit) standInFor(holder *Unit) {
	if holder == u {
		return
	}
	u.inheritFrom(holder)
	if holder.FailsForGaps && holder.patches(u.declaration.Resource) {
		u.Lack(ChangesNodes, At(u.Place, "%s may patch it, and does not build without the parts that were not read", holder.Title()))
	}
}

// patches reports whether a root that has failed would have patched a resource of this kind.
func (u *Unit) patches(r *manifest.Resource) bool {
	namesKind := func(text string) bool { return strings.Contains(text, r.Kind) }
	return slices.Contains(u.Files, r.InFile().Source) && slices.ContainsFunc(slices.Collect(maps.Values(u.PatchTexts)), namesKind)
}

var aboutNodes = Pattern(`cluster\.x-k8s\.io|Machine(Deployment|Pool|Set|Template)|(Kubeadm|EKS|Nodeadm)Config|instanceType|\btopology[/":]`)

// MayChangeNodes reports whether a patch, or a plugin's config, speaks of anything that a node is made from.
func MayChangeNodes(text string) bool { return aboutNodes().MatchString(text) }

// findHiddenPatch is for a root that may build for its deployer, though not for us, and then change a node.
func (u *Unit) findHiddenPatch() {
	for folder, text := range u.PatchTexts {
		isSeen := func(layer Root) bool {
			return layer.Outline().Folder == folder && layer.Build(&Draft{Regenerate: true}).IsBuilt
		}
		if MayChangeNodes(text) && !slices.ContainsFunc(u.Root.Layers(), isSeen) {
			u.hiddenPatch = u.Failure
			if gap := u.GapOf(HidesResources, HidesOthers, HidesValues); gap != nil {
				u.hiddenPatch = &gap.Problem
			}
			return
		}
	}
}
