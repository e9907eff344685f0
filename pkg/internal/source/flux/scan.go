package flux

import (
	"path/filepath"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// scan is what Flux finds in a folder with no kustomization.
type scan struct {
	source.Faults
	tree *source.Tree
	top  string
	// lacks reports whether Flux does not get a path.
	lacks func(path string) bool
	// entries are paths from top. They leave out the strays, which are generated patches.
	entries []string
	strays  []*manifest.File
}

func (s *scan) hasKustomization(folder string) bool {
	path := kustomize.FileIn(s.tree, folder)
	return path != "" && !s.lacks(path)
}

func (s *scan) addFolder(prefix string) {
	for _, child := range s.tree.Children(filepath.Join(s.top, prefix)) {
		entry := prefix + child.Name()
		path := filepath.Join(s.top, entry)
		switch extension := filepath.Ext(entry); {
		case child.Name() == ".git":
		case child.IsDir() && s.hasKustomization(path):
			s.entries = append(s.entries, entry)
		case child.IsDir():
			s.addFolder(entry + "/")
		case (extension == ".yaml" || extension == ".yml") && !s.lacks(path):
			s.addFile(entry, s.tree.Real(path))
		}
	}
}

const takesAll = "Flux takes every YAML file below a path with no kustomization"

// addFile leaves a file that does not parse to the stack, which fails on it.
func (s *scan) addFile(entry, path string) {
	file, err := s.tree.Parse(path)
	if err == nil && kustomize.IsGenerated(file) {
		s.strays = append(s.strays, file)
		return
	}
	s.entries = append(s.entries, entry)
	if err != nil {
		return
	}
	for _, document := range file.Documents() {
		r := document.Resource()
		isEmpty := !document.Exists() || document.IsMap() && document.Len() == 0
		switch {
		case !isEmpty && (r.Kind == "" || r.APIVersion == ""):
			s.Fail(document.Place(), "this is no Kubernetes resource, and %s; list it in .sourceignore", takesAll)
		case r.Kind == "CapacityAnnotator" && r.Annotation(localConfig) == "":
			s.Lack(source.StopsSome, source.At(document.Place(), "%s, and cannot apply this one; list it in .sourceignore", takesAll))
		}
	}
}

const localConfig = "config.kubernetes.io/local-config"
