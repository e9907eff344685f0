package kustomize

import (
	"bytes"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Gather finds the stack's layers and files.
func (s *Stack) Gather() { s.functionRunsLast = s.walk(s.top, false, nil) }

// walk reports whether the function runs after all that the layer does.
func (s *Stack) walk(l *Layer, isPlugin bool, trail []*Layer) (runsFunction bool) {
	if slices.Contains(trail, l) {
		last := trail[len(trail)-1]
		s.Fail(placeIn(last.at), "there is a cycle: this includes %s, which includes it", s.builder.Tree.NameOf(l.path))
		return false
	}
	if slices.Contains(s.layers, l) {
		return isPlugin && s.function.Exists()
	}
	s.layers = append(s.layers, l)
	s.checkPlugins(l)
	s.Include(l.faults)
	s.checkAbsent(l)
	s.signs.add(l.signs)
	s.function = s.function.Or(l.function)
	trail = append(trail, l)
	runsFunction = s.visitPlugins(l, trail)
	if !isPlugin {
		first := slices.Index(s.steps, annotating)
		s.patchesAfterFunction = s.patchesAfterFunction || first >= 0 && slices.Contains(s.steps[first:], patching)
		s.steps = nil
	}
	running := 0
	for _, path := range l.includes {
		if s.visit(path, isPlugin, trail) {
			running++
		}
	}
	s.checkPatches(l)
	return runsFunction || running > 0 && (isPlugin || l.onlyGathers() && running == len(l.includes))
}

func (s *Stack) visitPlugins(l *Layer, trail []*Layer) (runsFunction bool) {
	runsFunction = l.function.Exists()
	for i, path := range l.plugins {
		s.steps = append(s.steps, l.inlineSteps[i]...)
		if s.visit(path, true, trail) {
			runsFunction = true
		}
	}
	s.steps = append(s.steps, l.inlineSteps[len(l.plugins)]...)
	return runsFunction
}

// onlyGathers reports whether the layer leaves the nodes of what it includes as they are.
func (l *Layer) onlyGathers() bool {
	return len(l.patches)+len(l.spec.Components)+len(l.spec.Replacements)+len(l.spec.Transformers) == 0
}

// visit takes an entry of the trail's last layer.
func (s *Stack) visit(path string, isPlugin bool, trail []*Layer) (runsFunction bool) {
	if l := s.layerIn(path); l != nil {
		return s.walk(l, isPlugin, trail)
	}
	file, err := s.builder.Tree.Parse(path)
	if err != nil {
		if !s.builder.Tree.IsFolder(path) { // for that, kustomize has the better message
			s.FailOn(err)
		}
		s.signs.add(s.builder.signsOfText(path))
		return false
	}
	s.files = append(s.files, file)
	s.signs.add(s.builder.signsOfFile(file))
	if isCutShort(file) {
		const advice = "save it as UTF-8, with LF or CRLF"
		at := placeIn(file.Documents()[1])
		s.Fail(at, "kustomize reads only the first document of a file in UTF-16, or with CR line ends; %s", advice)
	}
	if !isPlugin {
		s.manifests[path] = file
		return false
	}
	return s.visitConfigs(path, file, trail[len(trail)-1])
}

func isCutShort(file *manifest.File) bool {
	return len(file.Parsed) > 1 && bytes.Contains(file.Text, []byte("---")) && !bytes.Contains(file.Data, []byte("\n---"))
}

// checkPatches keeps from kustomize what our own parser refuses, such as aliases without end.
func (s *Stack) checkPatches(l *Layer) {
	for _, entry := range slices.Concat(l.patches, l.older, l.at.Get("replacements").Items()) {
		s.signs.add(s.builder.signsOfPatch(s.textOf(l, entry)))
	}
	for _, entry := range l.patches {
		path := patchPath(l.folder, entry)
		if path != "" && !s.builder.Tree.Has(path) {
			continue
		}
		if _, err := l.patchDocuments(entry); err != nil {
			s.FailOn(err)
		} else if path != "" {
			file, _ := s.builder.Tree.Parse(path)
			s.texts[path] = file.Text
		}
	}
}
