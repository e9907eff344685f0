package flux

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// IsWritable reports whether the command names the object's file.
func (o *Object) IsWritable() bool { return o.Builder.Tree.IsInput(o.Resource.InFile().Source) }

// AddPatches gives a layer the lists of patches in a block of the object. Only a beta version has the older two.
func (o *Object) AddPatches(l *kustomize.Layer, block manifest.Field) {
	err := l.AddPatches(block.Get("patches").Items(), o.IsWritable())
	if err == nil && IsBeta(o.Resource) {
		err = l.AddOlderPatches(block.Get("patchesStrategicMerge").Items(), block.Get("patchesJson6902").Items())
	}
	if err != nil {
		o.Faults.FailOn(err)
	}
}

// WrittenSpec is the object's spec as its file has it, where its patch is kept.
func (o *Object) WrittenSpec() manifest.Target {
	return manifest.Target{Resource: o.Resource.InFile(), Path: []string{"spec"}}
}

// Guarded makes a patch of some writes, or gives an obstacle if the object's file may not be written.
func (o *Object) Guarded(writes source.Writes) source.Patch {
	switch file := o.Resource.InFile().Source; {
	case o.IsWritable():
		return source.Patch{Writes: writes}
	case file != nil && o.Builder.Tree.Ignored.Has(file.Path):
		return source.Patch{Obstacle: fmt.Errorf("%s %w", o.Resource.File, source.ErrIgnored)}
	}
	return source.Patch{Obstacle: fmt.Errorf("%s %w", o.Resource.File, source.ErrNotNamed)}
}

// HoldsGenerated reports whether one of our patches stands in a field, at any depth.
func HoldsGenerated(field manifest.Field) bool { return field.Contains(source.IsGeneratedText) }
