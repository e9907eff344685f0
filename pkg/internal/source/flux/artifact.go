package flux

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Artifact is the copy of the repository that Flux's source-controller hands to the others.
type Artifact struct {
	tree *source.Tree
	top  string
	// spec is the GitRepository's, if the repository has that.
	spec    manifest.Field
	ignored gitignore.Matcher
	lacks   parallel.Memo[string, string]
}

// Artifacts has one for each source of a repository.
type Artifacts struct {
	made        parallel.Memo[artifactKey, *Artifact]
	ignoreFiles parallel.Memo[string, func() []ignoreFile]
}

type artifactKey struct {
	top        string
	repository *manifest.Resource
}

// fileFields are those of a GitRepository that say which files it serves.
var fileFields = []string{"ignore", "sparseCheckout", "include", "recurseSubmodules"}

func sameFiles(a, b *manifest.Resource) bool {
	return !slices.ContainsFunc(fileFields, func(key string) bool { return !a.Get("spec", key).Equal(b.Get("spec", key)) })
}

// artifactOf takes a GitRepository or nil, and a path that the object wants of it.
func (o *Object) artifactOf(repository *manifest.Resource, wanted string) *Artifact {
	tree := o.Builder.Tree
	key := artifactKey{top: tree.TopFor(o.Resource.InFile().File, wanted), repository: repository}
	a := o.Artifacts.made.Get(key, func(artifactKey) *Artifact {
		made := &Artifact{tree: tree, top: key.top}
		if repository != nil {
			made.spec = repository.Get("spec")
		}
		made.ignored = o.Artifacts.matcherFor(made)
		return made
	})
	if repository != nil {
		o.CheckFields(repository)
	}
	for _, folder := range a.spec.Get("sparseCheckout").Items() {
		if !a.tree.Has(a.Path(folder.Text())) {
			o.Faults.Fail(folder.Place(), "%s does not exist, so Flux fetches nothing", folder.Text())
		}
	}
	return a
}

// Path gives one of the artifact's, which need not exist. As in Flux, none leads out of it.
func (a *Artifact) Path(written string) string {
	return filepath.Join(a.top, filepath.FromSlash(path.Clean("/"+written)))
}

// Lacks says why Flux does not get a file of the tree, or is "". A folder is there for as long as it may hold one that it gets.
func (a *Artifact) Lacks(at string) string { return a.lacks.Get(at, a.whyLacks) }

func (a *Artifact) whyLacks(at string) string {
	if a.isLinked(at) {
		return a.leftOut(at, "Flux drops symbolic links")
	}
	if !source.Within(a.top, at) || a.tree.IsFolder(at) {
		return ""
	}
	return a.filters(at, false)
}

func (a *Artifact) isLinked(at string) bool {
	return source.Within(a.top, at) && a.tree.Real(at) != at
}

func (a *Artifact) filters(at string, isFolder bool) string {
	steps := source.Steps(a.top, at)
	folder := at
	if !isFolder {
		folder = filepath.Dir(at)
	}
	recurses, _ := a.spec.Get("recurseSubmodules").Bool()
	switch {
	case steps == nil:
	case !a.checksOut(steps):
		return a.leftOut(at, "the source's sparseCheckout does not list it")
	case a.ignored.Match(steps, isFolder):
		return a.leftOut(at, "a .sourceignore, the source's ignore or one of Flux's defaults hides it")
	case a.spec.Exists() && !recurses && a.tree.InSubmodule(folder):
		return a.leftOut(at, "it is in a submodule, and the source has no recurseSubmodules")
	}
	return ""
}

func (a *Artifact) leftOut(at, why string) string {
	return "Flux does not get " + path.Join(source.Steps(a.top, at)...) + ", since " + why
}

// checksOut goes by the start of the path's text, as Flux's git client does.
func (a *Artifact) checksOut(steps []string) bool {
	folders := a.spec.Get("sparseCheckout").Texts()
	name := path.Join(steps...)
	isListed := func(folder string) bool { return strings.HasPrefix(name, strings.TrimPrefix(folder, "./")) }
	return folders == nil || slices.ContainsFunc(folders, isListed)
}

// Borrows gives the gap if a path lies where the source includes another repository.
func (a *Artifact) Borrows(at string) *source.Problem {
	return a.include(func(to string) bool { return source.Within(to, at) })
}

func (a *Artifact) include(matches func(to string) bool) *source.Problem {
	for _, entry := range a.spec.Get("include").Items() {
		name := entry.Get("repository", "name").Text()
		if to := cmp.Or(entry.Get("toPath").Text(), name); matches(a.Path(to)) {
			return new(source.At(entry.Place(), "%s comes from the GitRepository %s, and nothing is fetched", to, name))
		}
	}
	return nil
}

// lacksFolder says why Flux gets neither a folder nor anything in it, or is "".
func (a *Artifact) lacksFolder(folder string) string {
	if a.isLinked(folder) {
		return a.Lacks(folder)
	}
	why := a.filters(folder, true)
	if why == "" {
		return ""
	}
	_ = filepath.WalkDir(folder, func(at string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && a.Lacks(at) == "" {
			why = ""
			return fs.SkipAll
		}
		return nil
	})
	return why
}
