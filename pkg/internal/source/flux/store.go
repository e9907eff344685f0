package flux

import (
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
	if obstacle := o.Builder.Tree.Unreached(o.Resource.InFile().Source, o.Resource.File); obstacle != nil {
		return source.Patch{Obstacle: obstacle}
	}
	return source.Patch{Writes: writes}
}
