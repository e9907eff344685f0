package argo

import (
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func (d *directory) Build(draft *source.Draft) source.Output {
	built := source.Output{Draft: draft, Faults: d.Faults, Reads: d.reads}
	for _, file := range d.outline.Files {
		resources, err := asDrafted(file, draft.Edits[file])
		if err != nil {
			built.FailOn(err)
		}
		built.Resources = append(built.Resources, resources...)
	}
	built.IsBuilt = built.Failure == nil
	return built
}

// asDrafted gives copies of a file's resources, with some edits made.
func asDrafted(file *manifest.File, edits []splice.Edit) (resources []*manifest.Resource, err error) {
	drafted := file
	if edits != nil {
		edited, _ := splice.Apply(file, edits) // at worst the file as it is
		if drafted, err = manifest.Parse(file.Name, edited.Text()); err != nil {
			return nil, err
		}
	}
	for i, original := range file.Resources {
		built, err := original.Built(drafted.Resources[i].Root().JSON(), func([]string, string) manifest.Field { return manifest.Field{} })
		if err != nil {
			return nil, err
		}
		resources = append(resources, built)
	}
	return resources, nil
}

var errPlainFiles = errors.New("a directory source takes no patch, and its file is shared or may not be written; give the folder a kustomization")

// Patch annotates a file as the Application deploys it, if no other does, and the file says too little by itself.
func (d *directory) Patch(built source.Output, edits []splice.Edit) (patch source.Patch) {
	for _, e := range edits {
		inFile := e.Resource.InFile()
		isEdited := slices.ContainsFunc(built.Draft.Edits[inFile.Source], func(other splice.Edit) bool { return other.Resource == inFile })
		isOwn := d.UseOf(inFile.Source.Path).Count == 1 && d.obstacleAt(manifest.Target{Resource: inFile}) == nil
		if isEdited || !isOwn {
			patch.Refusals = append(patch.Refusals, source.Refusal{Edit: e, Why: errPlainFiles})
			continue
		}
		e.Resource = inFile
		patch.Writes.Edits = append(patch.Writes.Edits, e)
		patch.Title = "the annotations in " + inFile.File
	}
	return patch
}
