package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

// EncodeError is a failure that a deployer has worded and placed.
type EncodeError struct{ source.Problem }

func (e EncodeError) Error() string { return e.Reason }

func (s *Stack) explain(built *source.Output, err error) {
	if worded, ok := errors.AsType[EncodeError](err); ok {
		built.FailFor(worded.Problem)
		return
	}
	if duplicate := s.duplicateKey(); duplicate != nil && strings.Contains(err.Error(), "already defined") {
		built.Fail(duplicate.Place, "%s", duplicate.Message)
		return
	}
	// kustomize keeps only the text of the errors that it passes on.
	isOffline := strings.Contains(err.Error(), errOffline.Error())
	built.FailsForGaps = isOffline || s.mayBeForGaps(built, err.Error())
	l, cause := s.innermost(err.Error())
	failure := source.At(s.place, "kustomize: %s", s.describe(cause))
	if s.virtual[l.folder] == nil {
		failure.Place = l.place()
	} else {
		failure.IsShared = true // other objects may build the same folder
	}
	built.FailFor(failure)
	// What was not fetched may be a patch. And a chart's groups have no files that could be read instead.
	if hidesGroups := built.FailsForGaps && s.rendersAny(source.IsOfNodes); isOffline || hidesGroups {
		built.Add(source.Gap{Problem: failure, Effect: source.ChangesNodes, MayHoldGroups: hidesGroups})
	}
}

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

// duplicateKey finds what kustomize gives no file for.
func (s *Stack) duplicateKey() *finding.Finding {
	for _, file := range s.files {
		for _, r := range file.Resources {
			if duplicate := r.DuplicateKey(); duplicate != nil && r.Kind != "Secret" {
				return duplicate
			}
		}
	}
	return nil
}

// lacksResource matches kustomize's errors for a patch, a replacement, a var or a count of replicas that finds no resource.
var lacksResource = source.Pattern(`no matches for|unique target|no resource matches|nothing selected|does not exist; cannot merge|cannot be mapped|does not match a config`)

// wrapping matches what kustomize puts before an error for each layer on the way to it.
var wrapping = source.Pattern(`(?s)^.*recursed accumulation of path '(.*?)': `)

// innermost gives the layer that fails and its own error, which are the same for every root that includes it.
func (s *Stack) innermost(message string) (*Layer, string) {
	match := wrapping().FindStringSubmatch(message)
	if match == nil || s.layerIn(match[1]) == nil {
		return s.top, message
	}
	cause := message[len(match[0]):]
	if strings.Contains(match[0], `accumulateDirectory: "`) { // the error of a component is quoted
		cause = strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\\`, `\`).Replace(strings.TrimSuffix(cause, `"`))
	}
	return s.layerIn(match[1]), cause
}

// describe gives the cause of an error and its place, without the input that kustomize quotes.
func (s *Stack) describe(message string) string {
	message = secret.WithoutQuotes(s.placingPatches(message))
	return s.builder.Tree.Shorten(s.secrets().Hide(message))
}

// placingPatches says where an inline patch is, which kustomize knows only by its text.
func (s *Stack) placingPatches(message string) string {
	for _, l := range s.layers {
		for _, entry := range l.patches {
			text := strings.TrimSpace(cmp.Or(entry.Get("patch").Text(), entry.Text()))
			quoted := fmt.Sprintf("[patch: %q]", text)
			message = strings.ReplaceAll(message, quoted, "[patch at "+placeIn(entry).Position()+"]")
		}
	}
	return message
}

// secrets are for the errors that have a value in no form that [secret.WithoutQuotes] knows.
func (s *Stack) secrets() *secret.Values {
	values := &secret.Values{}
	for _, file := range s.files {
		values.AddHeld(file)
	}
	for _, l := range s.layers {
		for _, generator := range l.spec.SecretGenerator {
			for _, literal := range generator.LiteralSources {
				values.Add(literal)
			}
			for _, entry := range slices.Concat(generator.FileSources, generator.EnvSources) {
				text, _ := s.builder.Tree.Read(source.RealPath(l.sourcePath(entry))) // kustomize could not quote it either
				values.Add(string(text))
			}
		}
	}
	return values
}

// sourcePath takes a generator's file, which may have a key before it.
func (l *Layer) sourcePath(entry string) string {
	return filepath.Join(l.folder, entry[strings.Index(entry, "=")+1:])
}

// checkLiterals gives a bad literal its line. kustomize would quote it, and all the others.
func (l *Layer) checkLiterals() {
	for _, key := range []string{"configMapGenerator", "secretGenerator"} {
		for _, generator := range l.at.Get(key).Items() {
			for i, literal := range generator.Get("literals").Items() {
				if strings.Index(literal.Text(), "=") < 1 {
					l.faults.Fail(placeIn(literal), "literal %d of the %s %s is not KEY=VALUE", i+1, key, generator.Get("name").Text())
				}
			}
		}
	}
}

// patchTexts takes replacements, transformers and generators that change a ConfigMap for patches too.
// A layer that a deployer has added to goes by its file, since its folder builds without those patches.
func (s *Stack) patchTexts() map[string]string {
	texts := map[string]string{}
	for _, l := range s.layers {
		var text []byte
		for _, entry := range slices.Concat(l.patches, l.older, l.at.Get("replacements").Items(), l.at.Get("transformers").Items()) {
			text = slices.Concat(text, entry.JSON(), s.textAt(patchPath(l.folder, entry)))
		}
		if slices.ContainsFunc(l.spec.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return g.Behavior != "" }) {
			text = append(text, "ConfigMap"...)
		}
		if isUsers := func(p appliedPatch) bool { return !source.IsGeneratedText(p.Patch.Patch) }; l.older != nil || slices.ContainsFunc(l.added, isUsers) {
			texts[l.path] = string(text)
		} else {
			texts[l.folder] = string(text)
		}
	}
	return texts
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
