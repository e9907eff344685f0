package kustomize

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// unseenPatches gives the stack's own generated patches whose groups may be in what a build left out.
func (s *Stack) unseenPatches(built source.Output) []appliedPatch {
	if !built.HidesResources() {
		return nil
	}
	var own []appliedPatch
	for _, l := range s.layers {
		own = append(own, l.added...)
	}
	if s.virtual[s.top.folder] == nil {
		own = append(own, s.top.listed...)
	}
	return slices.DeleteFunc(own, func(p appliedPatch) bool {
		isTarget := func(r *manifest.Resource) bool {
			at, isPatchable := s.stages[r]
			return isPatchable && (p.Target == nil || p.Target.Kind == r.Kind && p.Target.Name == regexp.QuoteMeta(at.Name))
		}
		return !p.regenerable || slices.ContainsFunc(built.Resources, isTarget)
	})
}

// noteUnseenPatches is for one of an earlier release, which has no target and so cannot be kept as a part.
func (s *Stack) noteUnseenPatches(built *source.Output) {
	if slices.ContainsFunc(s.unseenPatches(*built), func(p appliedPatch) bool { return p.Target == nil }) {
		built.Gaps = slices.Clone(built.Gaps)
		built.GapOf(source.HidesResources, source.ChangesNodes).MayHoldGroups = true
	}
}

// unseenParts stay in the patch as they are.
func (s *Stack) unseenParts(built source.Output) (parts []source.Part) {
	for _, p := range s.unseenPatches(built) {
		text := s.generatedText(p)
		if t := p.Target; t != nil && text != "" {
			parts = append(parts, source.Part{Text: text, Target: SelectorOf(t)})
		}
	}
	return parts
}

// generatedText leaves out the preamble of a patch's file.
func (s *Stack) generatedText(p appliedPatch) string {
	if p.Path == "" {
		return p.Patch.Patch
	}
	file, err := s.builder.Tree.Parse(filepath.Join(s.top.folder, p.Path))
	if err != nil {
		return p.Patch.Patch
	}
	preamble, _ := preambleOf(file.Text)
	return strings.TrimPrefix(strings.ReplaceAll(string(file.Text), "\r\n", "\n"), preamble)
}
