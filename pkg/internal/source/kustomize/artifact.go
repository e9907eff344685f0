package kustomize

import (
	"errors"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Artifact is the copy of the tree that a deployer builds from. It takes paths as they are written, through any links.
type Artifact interface {
	// Lacks says why a file or a folder of the tree is not in it, or is "".
	Lacks(path string) string
	// Borrows gives the gap if another tree supplies a path, or else nil.
	Borrows(path string) *source.Problem
}

// errRefused is what kustomize hears. The view keeps the reason.
var errRefused = errors.New("it is not in the artifact")

// admit notes the first path that the build wants, and cannot have as the tree has it.
func (v *view) admit(path string) error {
	artifact := v.stack.Artifact
	if artifact == nil || isRendered(path) {
		return nil
	}
	if gap := artifact.Borrows(path); gap != nil && v.faults.Gaps == nil {
		v.faults.Lack(source.ChangesNodes, *gap)
	}
	if why := artifact.Lacks(path); why != "" {
		v.faults.FailFor(source.Shared(v.stack.place, "%s", why))
		return errRefused
	}
	return nil
}

// checkAbsent takes the entries of a layer that name nothing in the tree.
func (s *Stack) checkAbsent(l *Layer) {
	for _, entry := range l.absent {
		if s.Artifact != nil && s.Artifact.Borrows(entry.path) != nil {
			s.Lack(source.HidesResources, *s.Artifact.Borrows(entry.path))
		} else {
			s.FailFor(entry.Problem)
		}
	}
}

// checkPlugins is for a deployer that runs none.
func (s *Stack) checkPlugins(l *Layer) {
	if s.WithoutPlugins == "" {
		return
	}
	for _, entry := range l.charts {
		s.Fail(placeIn(entry.at), "%s builds with Helm turned off, and fails on this chart; deploy it as a release", s.WithoutPlugins)
	}
	for _, at := range l.inlinePlugins {
		s.refusePlugin(at)
	}
}
