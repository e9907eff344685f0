package source_test

import (
	"errors"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func TestFaultsKeepTheFirstFailureAndEveryGap(t *testing.T) {
	var whole, part, later source.Faults
	part.FailOn(&manifest.Error{File: "a.yaml", Line: 3, Err: errors.New("first")})
	part.Fail(finding.Nowhere(), "second")
	part.Lack(source.HidesResources, source.At(finding.Place{Line: 1}, "gap %d", 1))
	later.Fail(finding.Nowhere(), "third")
	later.Lack(source.HidesResources, source.At(finding.Place{Line: 2}, "gap %d", 2))
	whole.Include(part)
	whole.Include(later)
	expect(t, "failure", []string{whole.Failure.Place.Position(), whole.Failure.Reason}, "[a.yaml:3 first]")
	expect(t, "gaps", []any{whole.Gaps[0].Reason, whole.Gaps[1].Reason, whole.Gaps[1].Place.Line}, "[gap 1 gap 2 2]")
}

func TestAnUnseenRootHasOnlyItsFaults(t *testing.T) {
	var faults source.Faults
	faults.Lack(source.HidesResources, source.At(finding.Nowhere(), "elsewhere"))
	root := source.Unseen(source.Outline{Name: "far"}, faults)
	draft := &source.Draft{}
	built := root.Build(draft)
	if built.IsBuilt || built.Draft != draft || len(built.Gaps) != 1 || root.Outline().Name != "far" {
		t.Errorf("%+v", built)
	}
	if root.Outline().Folders() != nil || root.Layers() != nil || !root.Patch(built, nil).Writes.IsEmpty() {
		t.Error("it has folders or writes")
	}
}

func TestWritesAddUp(t *testing.T) {
	edit := source.Writes{Edits: make([]splice.Edit, 1)}
	file := source.Writes{Files: make([]atomicfile.File, 1)}
	var all source.Writes
	all.Add(edit)
	all.Add(file)
	expect(t, "empty", []bool{edit.IsEmpty(), file.IsEmpty(), all.IsEmpty()}, "[false false false]")
	expect(t, "counts", []int{len(all.Edits), len(all.Files)}, "[1 1]")
}
