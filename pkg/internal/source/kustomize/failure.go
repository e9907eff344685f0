package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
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
