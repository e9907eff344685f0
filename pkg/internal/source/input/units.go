package input

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Options say how to build the roots of an input.
type Options struct {
	deployers.Options
	// NoBuild reads files only as they stand.
	NoBuild bool
	// RepositoryURLs, Regenerate and Progress are those of [source.Search].
	RepositoryURLs []string
	Regenerate     bool
	Progress       func(done, total int)
}

// Tree is nil for a pipe.
func (in *Input) Tree() *source.Tree {
	if in.tree == nil && !slices.Equal(in.Paths, []string{Stdin}) {
		in.tree = source.NewTree(in.Paths, in.Parsed)
	}
	return in.tree
}

// Open builds the input's roots.
func (in *Input) Open(options Options) *source.Repository {
	repository := in.build(options)
	for _, u := range repository.Units {
		if u.Handling == nil {
			u.Handling = deployers.HandlingOf
		}
	}
	return repository
}

func (in *Input) build(options Options) *source.Repository {
	if tree := in.Tree(); tree != nil {
		tree.Ignored = in.ignored
	}
	if options.NoBuild || !in.MayHaveRoots() {
		return &source.Repository{Tree: in.Tree(), Units: []*source.Unit{source.Loose(in.Resources)}}
	}
	rendered := &chart.Outputs{}
	manifests := in.judged()
	return source.Open(in.Tree(), func(tree *source.Tree) source.Search {
		return source.Search{
			Tree: tree, Deployers: deployers.For(tree, options.Options, rendered),
			Declaring: in.Declaring, Manifests: manifests,
			RepositoryURLs: options.RepositoryURLs, Vars: options.Vars,
			Regenerate: options.Regenerate, Progress: options.Progress,
		}
	})
}

// MayHaveRoots reports whether there is anything to build. A pipe holds a build's output.
func (in *Input) MayHaveRoots() bool {
	isDeployers := func(r *manifest.Resource) bool {
		api := deployers.APIOf(r)
		return api != nil && slices.Contains(api.Kinds, r.Kind)
	}
	return !slices.Contains(in.Paths, Stdin) && (len(in.Declaring) > 0 || slices.ContainsFunc(in.Resources, isDeployers))
}
