package argo

import (
	"errors"

	"github.com/capa-annotator/capa-annotator/pkg/internal/read/render"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// set is an ApplicationSet. It collects the faults that are met in running its generators.
type set struct {
	*object
	source.Faults
	dialect  *dialect
	rowCount int

	// names are those of the Applications that it is known to make. isIncomplete says that it may make more.
	names        map[string]bool
	isIncomplete bool
	// nameTemplates has each way in which it names them. hasOtherTypes says that kustomize does not build all their sources.
	nameTemplates []string
	hasOtherTypes bool
	// heir is a patch in an override file that would inherit from one added to a template, if there is one.
	heir manifest.Field
	// lists has the patches of its templates, by their names.
	lists map[string]*patchList
}

func (s *set) spec() manifest.Field { return s.Resource.Get("spec") }

func (s *set) mayMake(name string) bool { return s.isIncomplete || s.names[name] }

func rootsOfSet(o *object) (roots []source.Root) {
	s := &set{object: o, names: map[string]bool{}, lists: map[string]*patchList{}}
	checkFields(&s.Faults, s.spec(), SetKind, "an ApplicationSet's spec")
	s.dialect = s.newDialect()
	var guesses []*application
	for i, generator := range s.spec().Get("generators").Items() {
		rows, err := s.rowsOf(generator, row{}, 0)
		if err != nil {
			s.FailOn(err)
			rows = unknownRows(*s.Failure)
		} else if s.rowCount > mostRows {
			rows = unknownRows(source.At(generator.Place(), "the generators give more than %d rows, so its Applications are not known", mostRows))
		}
		t := s.templateOf(generator, i)
		for _, each := range rows {
			switch a := s.applicationOf(t, each); {
			case a.row.isPatchedBlindly:
				unpatched := a.row // the patch may be conditional
				unpatched.isUnpatched = true
				guesses = append(guesses, a, s.applicationOf(t, unpatched))
			case a.row.unknown != nil:
				guesses = append(guesses, a)
			default:
				roots = append(roots, s.rootOf(a))
			}
		}
	}
	s.isIncomplete = guesses != nil
	return append(roots, s.unseenRoots(guesses)...)
}

// applicationOf gives a guess if the row is not known in full, or cannot be rendered.
func (s *set) applicationOf(t *template, given row) *application {
	if patch := s.spec().Get("templatePatch"); patch.Exists() && given.unknown == nil {
		given.unknown = new(source.At(patch.Place(), "a templatePatch is not applied, so its Applications are not known; put what it sets in the template"))
	}
	resource, err := t.render(&given)
	switch at, cause := manifest.Locate(err); {
	case errors.Is(cause, render.ErrUnrepeatable):
		given.unknown = new(source.At(at, "%v, so its Applications are not known", cause))
	case err != nil:
		s.FailOn(err)
		given.unknown = s.Failure
	case given.unknown != nil:
	case resource.Name == "" || s.names[resource.Name]:
		s.Fail(t.namePlace, "each Application needs a name of its own, and this gives %q again", resource.Name)
		given.unknown = s.Failure
	default:
		s.names[resource.Name] = true
	}
	if err != nil {
		resource, _ = t.render(&given) // a guess does not fail
	}
	return &application{object: s.object, resource: resource, specs: t.specs, template: t, row: given}
}

func (s *set) rootOf(a *application) source.Root {
	r := a.root()
	for _, part := range r.parts {
		if _, isKustomization := part.(*kustomization); !isKustomization {
			s.hasOtherTypes = true
		}
	}
	return r
}
