package source

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Ownership says whether a deployer takes its files from this tree. The zero value says that it does.
type Ownership struct {
	// Objection says why not. It quotes a URL only as [ShownURL] has it.
	Objection string
	// IsUnknown says that the tree may yet be this one.
	IsUnknown bool
	// Source is the definition of one that is ours, if the repository has it.
	Source *manifest.Resource
}

func (o Ownership) isLike(other Ownership) bool {
	return o.Objection == other.Objection && readAlike(o.Source, other.Source)
}

// IsOurs reports whether the deployer may be built from this tree, and patched.
func (o Ownership) IsOurs() bool { return o.Objection == "" }

// Another is the ownership of a source that is known to be another tree.
func Another(source, because string) Ownership {
	return Ownership{Objection: "it is not built, since " + source + " " + because}
}

// Unknown is the ownership of a source that may be any tree. The advice says how to settle that.
func Unknown(source, advice string) Ownership {
	objection := "cannot tell whether " + source + " is a branch of this repository (see repositoryURLs): " + advice
	return Ownership{Objection: objection, IsUnknown: true}
}

// OwnershipOf judges a source by its URL. Unless the option repositoryURLs is set, ours are the git remotes
// and those that the deployer adds.
func (e Evidence) OwnershipOf(source, address string, added []string) Ownership {
	address = e.Fill(address)
	named := RepositoryAt(address)
	own := e.ownRemotes(added)
	isNamed := func(ours string) bool { return RepositoryAt(ours) == named }
	isOnHost := func(ours string) bool { return RepositoryAt(ours) != "" }
	switch {
	case manifest.IsPlaceholder(address):
		return Unknown(source, "its URL has a variable; give that with --var")
	case named == "":
		return Unknown(source, "it has no URL with a host and a path")
	case slices.ContainsFunc(own.urls, isNamed):
		return Ownership{}
	case own.areUnreadable:
		return Unknown(source, "git's config cannot be read; give this repository's URL with --repository-urls")
	case !slices.ContainsFunc(own.urls, isOnHost):
		return Unknown(source, "there is no git remote to compare with; give this repository's URL with --repository-urls")
	}
	return Another(source, "is another repository; if it is this one, put its URL in repositoryURLs")
}

func (e Evidence) ownRemotes(added []string) remotes {
	if given := e.graph.RepositoryURLs; given != nil {
		return remotes{urls: given}
	}
	top := holderOf(e.graph.Tree.tops, RealPath(e.lead.Resource.InFile().File))
	own := e.graph.remotes.Get(top, remotesOf)
	own.urls = slices.Concat(own.urls, added)
	return own
}
