package kustomize

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// What can be said of a stack that does not build.

// mayBeForGaps reports whether what we left out could have caused an error.
func (s *Stack) mayBeForGaps(built *source.Output, message string) bool {
	hasUnknownName := func(r *manifest.Resource) bool { return manifest.IsPlaceholder(r.Name + r.Namespace) }
	switch {
	case strings.Contains(message, "already registered id"):
		return false
	case built.HidesResources():
		return true
	case lacksResource().MatchString(message):
		return built.GapOf(source.HidesOthers) != nil || s.rendersAny(hasUnknownName)
	}
	return built.GapOf(source.HidesValues) != nil && lacksField().MatchString(message)
}

// rendersAny goes by the output of the stack's charts.
func (s *Stack) rendersAny(is func(*manifest.Resource) bool) bool {
	for path, file := range s.manifests {
		if isRendered(path) && slices.ContainsFunc(file.Resources, is) {
			return true
		}
	}
	return false
}

// lacksField matches the errors of a replacement or a var whose source has no such field.
var lacksField = source.Pattern(`is missing for replacement source|not found in corresponding resource`)

// lacksResource matches kustomize's errors for a patch, a replacement, a var or a count of replicas that finds no resource.
var lacksResource = source.Pattern(`no matches for|unique target|no resource matches|nothing selected|does not exist; cannot merge|cannot be mapped|does not match a config`)

// patchTexts takes replacements, transformers and generators that change a ConfigMap for patches too.
// A layer that a deployer has added to goes by its file, since its folder builds without those patches.
func (s *Stack) patchTexts() map[string]string {
	texts := map[string]string{}
	for _, l := range s.layers {
		var text []byte
		for _, entry := range slices.Concat(l.patches, l.older, l.at.Get("replacements").Items(), l.at.Get("transformers").Items()) {
			text = append(text, s.textOf(l, entry)...)
		}
		if slices.ContainsFunc(l.spec.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return g.Behavior != "" }) {
			text = append(text, "ConfigMap"...)
		}
		if l.hasDeployersPatch() {
			texts[l.path] = string(text)
		} else {
			texts[l.folder] = string(text)
		}
	}
	return texts
}

func (l *Layer) hasDeployersPatch() bool {
	isUsers := func(p appliedPatch) bool { return !source.IsGeneratedText(p.Patch.Patch) }
	return l.older != nil || slices.ContainsFunc(l.added, isUsers)
}

// textOf gives an entry of a layer, and what it names.
func (s *Stack) textOf(l *Layer, entry manifest.Field) []byte {
	return slices.Concat(entry.JSON(), s.textAt(patchPath(l.folder, entry)))
}

// textAt gives a file, or the plugins' configs in a folder, or nothing.
func (s *Stack) textAt(path string) []byte {
	if path == "" {
		return nil
	}
	text, _ := s.builder.Tree.Read(path)
	for name, config := range s.texts {
		if strings.HasPrefix(name, path+string(filepath.Separator)) {
			text = slices.Concat(text, config)
		}
	}
	return text
}
