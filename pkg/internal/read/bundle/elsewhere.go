package bundle

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// offer is a resource that other units may refer to.
type offer struct {
	*manifest.Resource
	unit *part
}

type offered struct {
	groupKind
	name string
}

// offers are those of one name.
type offers struct {
	all []offer
	// answers has each set that was given, so that its members are compared once.
	answers []*set
}

func (o *offers) answer(found *set) *set {
	for _, known := range o.answers {
		if slices.Equal(known.all(), found.all()) {
			return known
		}
	}
	o.answers = append(o.answers, found)
	return found
}

func (b *Bundle) offer(p *part, resources []*manifest.Resource) {
	if b.partOf == nil {
		return // there is no other unit
	}
	for _, r := range resources {
		if p.Repeats[r.Unfilled()] {
			continue
		}
		if r.Kind == "ClusterClass" {
			b.classes = b.classes.with(r)
		}
		key := offered{groupKind: groupKind{group: r.Group, kind: r.Kind}, name: r.Name}
		if b.offers[key] == nil {
			b.offers[key] = &offers{}
		}
		b.offers[key].all = append(b.offers[key].all, offer{Resource: r, unit: p})
	}
}

// elsewhere is [Bundle.nearest] for a reference that its own unit does not answer.
func (b *Bundle) elsewhere(ref Ref, own *part) (found *set, broken *source.Unit) {
	named := b.offers[ref.offered()]
	if named == nil {
		return nil, nil
	}
	var inFiles *set
	for _, o := range named.nearest(ref, own) {
		switch {
		case !o.unit.IsBroken() && o.unit.Doubt() == nil:
			found = found.with(o.Resource)
		case ref.Kind == "Cluster": // it gives only the region, so its file will do
			inFiles = inFiles.with(o.Resource)
		default:
			return nil, o.unit.Unit
		}
	}
	return named.answer(cmp.Or(found, inFiles)), nil
}

// besideRoots weighs plain files against what roots deploy. Such files may lie
// anywhere, an old copy or an example among them, so only being nearer makes one win.
func (b *Bundle) besideRoots(ref Ref, own *part, plain *set) *set {
	built, _ := b.elsewhere(ref, own)
	if built == nil {
		return plain
	}
	nearness := func(s *set) int { return manifest.Nearness(s.members[0].File, ref.At.Resource().File) }
	switch cmp.Compare(nearness(plain), nearness(built)) {
	case 1:
		return plain
	case -1:
		return built
	}
	if b.offers[ref.offered()].serveNamesakes(built, ref.At.Resource()) {
		return plain
	}
	both := &set{members: slices.Concat(plain.members, built.members)}
	return b.offers[ref.offered()].answer(both)
}

// serveNamesakes reports whether the root of each of some offers has a referrer of its own by this name, which the offer is for.
func (o *offers) serveNamesakes(built *set, from *manifest.Resource) bool {
	return !slices.ContainsFunc(o.all, func(candidate offer) bool {
		return slices.Contains(built.members, candidate.Resource) && !candidate.unit.hasNamesakeOf(from)
	})
}

func (ref Ref) offered() offered { return offered{groupKind: ref.groupKind(), name: ref.Name} }

func (o *offers) nearest(ref Ref, own *part) (nearest []offer) {
	var best rank
	for _, candidate := range o.all {
		mayTake := func(root *part) bool { return !o.keepsFrom(candidate, ref, root) }
		if candidate.unit == own || !candidate.isInReach(ref) || own.roots != nil && !slices.ContainsFunc(own.roots, mayTake) {
			continue
		}
		r := candidate.rankFor(ref, own)
		if order := r.compare(best); nearest == nil || order > 0 {
			nearest, best = []offer{candidate}, r
		} else if order == 0 {
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}

// isInReach goes by namespaces, as a lookup within a unit does.
func (o offer) isInReach(ref Ref) bool {
	return o.MayBeIn(ref.wantedNamespace()) || !ref.CrossesNamespaces && o.Namespace == ref.At.Resource().Namespace
}

// keepsFrom reports whether a root's template cannot be one offer, so that taking it would hide a fault.
func (o *offers) keepsFrom(candidate offer, ref Ref, own *part) bool {
	switch {
	case ref.isShared():
		return false
	case own.AnnotatesItself:
		return true // the function would fail the build for want of it
	case own.SharesClusterWith(candidate.unit.Unit):
		return false
	case own.HidesResources():
		return true // its own may be in what was left out
	case candidate.unit.Root == nil:
		isLeftOut := func(other offer) bool { return other.unit.Root == nil && other.isUnlistedIn(own) }
		return slices.ContainsFunc(o.all, isLeftOut) // that is the one that was meant, and no other file stands in for it
	}
	ours, theirs := own.Ancestor(), candidate.unit.Ancestor()
	inAnotherCluster := ours != theirs && ours.IsBootstrap() && theirs.IsBootstrap()
	return inAnotherCluster || candidate.isInAnotherVersionOf(own, ref.At.Resource())
}

// isUnlistedIn reports whether a file that no root deploys lies in a root's own folders.
func (o offer) isUnlistedIn(root *part) bool {
	folders := root.Folders()
	isOwn := func(scope string) bool { return slices.Contains(folders, filepath.FromSlash(scope)) }
	return slices.ContainsFunc(manifest.Scopes(homeOf(o.unit, o.Resource)), isOwn)
}

// isInAnotherVersionOf reports whether the offer's root is to another as dev is to prod: both build the referrer, or the offer.
func (o offer) isInAnotherVersionOf(root *part, from *manifest.Resource) bool {
	if o.unit.originals[originalOf(from)] || root.originals[originalOf(o.Resource)] {
		return true
	}
	return o.unit.hasNamesakeOf(from)
}

func (p *part) hasNamesakeOf(from *manifest.Resource) bool {
	namesakes := p.index[groupKind{group: from.Group, kind: from.Kind}].where(currentName, from.Name)
	return slices.ContainsFunc(namesakes.all(), func(r *manifest.Resource) bool { return r.MayBeIn(from.Namespace) })
}
