package kustomize

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// view is the file system of one build. krusty only resolves and reads.
type view struct {
	filesys.FileSystem
	stack *Stack
	draft *source.Draft
	reads []string
	// faults are those of the paths that the artifact does not have as the tree does.
	faults source.Faults
	// visits counts how often each layer has been read.
	visits map[*Layer]int
}

func (s *Stack) viewOf(draft *source.Draft) *view {
	return &view{FileSystem: filesys.MakeFsOnDisk(), stack: s, draft: draft, visits: map[*Layer]int{}}
}

func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if v.stack.virtual[filepath.Clean(path)] != nil {
		return filesys.ConfirmedDir(filepath.Clean(path)), "", nil
	}
	if err := v.admit(filepath.Clean(path)); err != nil {
		return "", "", err
	}
	return v.FileSystem.CleanedAbs(path)
}

func (v *view) ReadFile(path string) ([]byte, error) {
	if IsKustomization(path) {
		return v.kustomization(filepath.Clean(path))
	}
	if err := v.admit(filepath.Clean(path)); err != nil {
		return nil, err
	}
	s := v.stack
	path = v.stack.builder.Tree.Real(path)
	v.reads = append(v.reads, path)
	if text, ok := s.texts[path]; ok {
		return text, nil
	}
	if file := s.manifests[path]; file != nil {
		return s.builder.tracedText(path, file, v.draft), nil
	}
	return s.builder.Tree.Read(path)
}

// kustomization never gives a file as it is on disk, since that could name a git repository.
func (v *view) kustomization(path string) ([]byte, error) {
	l := v.stack.layerIn(filepath.Dir(path))
	if l == nil || l.path != path {
		return nil, fs.ErrNotExist
	}
	if l != v.stack.top { // the deployer has seen to that one
		if err := v.admit(path); err != nil {
			return nil, err
		}
	}
	v.reads = append(v.reads, v.stack.builder.Tree.Real(path))
	var rendered []string
	if each := v.stack.rendered[l]; each != nil {
		rendered = each[v.visits[l]%len(each)]
	}
	v.visits[l]++
	if l == v.stack.top {
		return l.text(v.draft, rendered, stagePatches)
	}
	return l.text(v.draft, rendered, nil)
}

func (s *Stack) kustomize(files *view) (resmap.ResMap, error) {
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone // as under Flux; the view keeps to the repository
	ownSchema := slices.ContainsFunc(s.layers, func(l *Layer) bool { return len(l.spec.OpenAPI) > 0 })
	return run(options, ownSchema, files, s.top.folder)
}

func run(options *krusty.Options, ownSchema bool, files filesys.FileSystem, folder string) (built resmap.ResMap, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize stopped: %v", cause)
		}
	}()
	isolated(ownSchema, func() { built, err = krusty.MakeKustomizer(options).Run(files, folder) })
	return built, err
}
