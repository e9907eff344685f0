package source

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// Deployer is a program that turns a repository's files into what a cluster gets.
type Deployer interface {
	// Roots gives none for a declaration that is not its own. It builds nothing.
	Roots(Declaration) []Root
}

// Declaration is a file or a resource that may have a deployer build something.
type Declaration struct {
	// Either File, a path in the tree, or Resource is set.
	File     string
	Resource *manifest.Resource
	// Nearby gives what stands in the cluster beside Resource, such as a ConfigMap. It may be asked until the first build ends.
	Nearby func(kind, namespace, name string) Answer
	// Unfilled has the variables that the root which built Resource could not fill in.
	Unfilled []string
	// Judge runs a deployer's rule for whose source Resource names. The search runs it again once all is built.
	Judge func(rule func(Evidence) Ownership) Ownership
	// UseOf says which roots have something among their Values. It may be asked once the search has ended.
	UseOf func(values string) Use
}

// Answer is what the repository says of a resource in a cluster. The zero value says that it has none.
type Answer struct {
	*manifest.Resource
	// IsUnclear says that it may have one, and that we cannot tell what that holds.
	IsUnclear bool
}

// Root is one thing that a deployer builds. It is used by one goroutine at a time.
type Root interface {
	Outline() Outline
	Build(*Draft) Output
	// Patch says how the root would come to make some edits to the resources of one of its builds.
	// With no edits, the patch's writes remove the one that it has, but for the parts whose groups may be out of sight.
	Patch(Output, []splice.Edit) Patch
	// Layers gives all that it draws on, at any depth, that can be built alone and keep a patch of its own.
	Layers() []Root
}

// Outline is what is known of a root before it is built.
type Outline struct {
	Name string
	// Place is where it is declared.
	Place finding.Place
	// Folder is the one that it builds, and Includes are those that this draws on.
	// Folder is "" if it builds no folder of manifests.
	Folder   string
	Includes []string
	// Gathers are those of Includes whose nodes it passes on as they are.
	Gathers []string
	Files   []*manifest.File
	// Strays are generated patches that have lost their kustomization, and that it would deploy as resources.
	Strays []*manifest.File
	// Destination is "" if it deploys to the cluster that holds its declaration, and else stands for the other.
	Destination string
	// Handling says what it does with an edit of a resource. It is nil if the root does not show who applies it.
	Handling func(*manifest.Resource) Handling
	// Host identifies where its generated patch is kept. Several roots may share one. It is "" for a root that has Shares.
	Host string
	// Shares are its parts, as they stand, of the places that it may have in common with other roots.
	Shares []Share
	// Values names the places that may take annotations for it alone, if no other root has them, such as a chart's values files.
	Values []string
	// RunsHelm says that each of its builds may. PatchesValues says that its patch is among a chart's values, and stands in for a file.
	RunsHelm, PatchesValues bool
	// HasPatch says that a build takes in a generated patch that could be written anew, its own or a layer's.
	HasPatch bool
	// MentionsGroups says that its text shows signs of a node group.
	MentionsGroups bool
	// IsIdle says that nothing in its files is of use to the run. It is then built only if it Makes what a deployer asks for.
	IsIdle bool
	// Makes has a part of the name of each ConfigMap and Secret that it may deploy.
	Makes []string
	// Generates has the names of the ConfigMaps that no file of it holds.
	Generates []string
	// MakesAny says that it may deploy a ConfigMap of any name.
	MakesAny bool
	// Guesses are the folders that a deployer's resource may name, in a file of it that cannot be read, or a chart that is not rendered.
	Guesses []string
	// Alters are the files whose declarations it deploys, and may change in ways that are not seen.
	Alters []*manifest.File
	// Foreseen are the faults that are known without a build.
	Foreseen Faults
	// Covers has the paths of files that are roots only where no other root names them, as a chart's is.
	Covers []string
}

// Folders gives Folder, if there is one, and Includes.
func (o Outline) Folders() []string {
	if o.Folder == "" {
		return nil
	}
	return append([]string{o.Folder}, o.Includes...)
}

// Draft is how the files that a build reads differ from those on disk.
type Draft struct {
	Edits map[*manifest.File][]splice.Edit
	// Regenerate leaves out the generated patches that could be written anew.
	Regenerate bool
	// Patches has, by host, what takes the place of a layer's generated patch. Kept has the layers whose patch stays.
	Patches map[string][]Part
	Kept    map[string]bool
}

// Output is the result of a build.
type Output struct {
	Draft *Draft
	// IsBuilt says that Resources is all that could be seen. If it is false, Faults says why.
	IsBuilt   bool
	Resources []*manifest.Resource
	// Reads has the path of each file that the build opened.
	Reads []string
	Faults
	// FailsForGaps says that the failure may be ours, for what we left out, and not the root's.
	FailsForGaps bool
	// PatchTexts has, for a root that failed, the text of what each of its folders would have patched.
	PatchTexts map[string]string
	// Unfilled has the variables that stay in Resources, since their values are not known.
	Unfilled []string
	// FillsVariables says that the deployer does, so that any other which stays was escaped.
	FillsVariables bool
	// Function is the config of a capa-annotator that the build runs.
	Function manifest.Field
	// AnnotatesItself says that the function runs in the outermost layer, so no patch of ours could add to it.
	// PatchesAfterFunction says that a transformer may change a node after that.
	AnnotatesItself, PatchesAfterFunction bool
}
