package kustomize

import (
	"path/filepath"
	"slices"

	kustomized "sigs.k8s.io/kustomize/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Stack is a layer and all that it includes. A deployer adds to its layers, calls Gather, and then builds it.
type Stack struct {
	source.Faults
	// Encode gives a built resource as JSON. A deployer may replace it, to change resources after the build.
	Encode func(*kustomized.Resource) ([]byte, error)
	// Retrace gives the field that a patch's value comes from. A deployer that fills in its patches may replace it.
	Retrace func(setter manifest.Field) manifest.Field
	// Artifact is nil if the deployer builds from the tree as it is.
	Artifact Artifact
	// WithoutPlugins names the deployer, if it fails on any plugin or chart.
	WithoutPlugins string

	builder *Builder
	place   finding.Place
	top     *Layer
	// virtual has, by folder, the layers that exist only in this build.
	virtual map[string]*Layer

	// The rest is gathered.
	layers []*Layer
	files  []*manifest.File
	// manifests has the files by path, and texts what kustomize gets for a patch or a plugin's config.
	manifests map[string]*manifest.File
	texts     map[string][]byte
	function  manifest.Field
	// functionRunsLast says that the function sees all that the layers do.
	functionRunsLast bool
	// steps has the plugins of the layer that is being gathered, in the order that they run.
	steps                []step
	patchesAfterFunction bool
	signs                signs
	// rendered has the names of a layer's charts' outputs, for each time that it is included. The first build fills it.
	rendered map[*Layer][][]string

	// stages covers the resources of every build so far.
	stages map[*manifest.Resource]stage
}

func (b *Builder) newStack(top *Layer, place finding.Place) *Stack {
	return &Stack{
		Encode:  (*kustomized.Resource).MarshalJSON,
		Retrace: func(setter manifest.Field) manifest.Field { return setter },
		builder: b, place: place, top: top,
		virtual: map[string]*Layer{}, manifests: map[string]*manifest.File{}, texts: map[string][]byte{},
		stages: map[*manifest.Resource]stage{},
	}
}

// StackOn starts a stack for the deployer's resource at a field. Its top layer is a copy of the folder's kustomization.
func (b *Builder) StackOn(folder string, at manifest.Field) (*Stack, *Layer) {
	return b.stackFrom(b.layerIn(folder).clone(), at)
}

// EmptyStackOn is StackOn with a top layer that is empty. The folder need not exist.
func (b *Builder) EmptyStackOn(folder string, at manifest.Field) (*Stack, *Layer) {
	return b.stackFrom(b.newLayer(folder, at), at)
}

func (b *Builder) stackFrom(top *Layer, at manifest.Field) (*Stack, *Layer) {
	s := b.newStack(top, at.Place())
	s.virtual[top.folder] = top
	return s, top
}

// Below gives a new, empty layer that another includes.
func (s *Stack) Below(outer *Layer) *Layer {
	const name = ".inner"
	inner := s.builder.newLayer(filepath.Join(outer.folder, name), outer.at)
	s.virtual[inner.folder] = inner
	outer.spec.Resources = append(outer.spec.Resources, name)
	outer.includes = append(outer.includes, inner.folder)
	return inner
}

func (s *Stack) layerIn(folder string) *Layer {
	if l := s.virtual[folder]; l != nil {
		return l
	}
	return s.builder.layerIn(folder)
}

// Outline lacks the name and the host, which are the deployer's to give.
func (s *Stack) Outline() source.Outline {
	outline := source.Outline{Place: s.place, Folder: s.top.folder, Files: s.files, Foreseen: s.Faults}
	for _, l := range s.layers {
		if l != s.top {
			outline.Includes = append(outline.Includes, l.folder)
		}
		outline.HasPatch = outline.HasPatch || l.hasPatch()
	}
	outline.Gathers = s.gatheredBy(s.top, nil)
	s.noteSigns(&outline)
	return outline
}

// gatheredBy adds the folders that a layer includes, for as long as nothing on the way can change a node.
func (s *Stack) gatheredBy(l *Layer, folders []string) []string {
	if !l.onlyGathers() {
		return folders
	}
	for _, path := range l.includes {
		if inner := s.layerIn(path); inner != nil && !slices.Contains(folders, path) {
			folders = s.gatheredBy(inner, append(folders, path))
		}
	}
	return folders
}

// Layers gives the stack's kustomizations that are on disk, but for components.
func (s *Stack) Layers() (layers []source.Root) {
	for _, l := range s.layers {
		if own := s.builder.rootIn(l.folder); own != nil && own.Stack != s {
			layers = append(layers, own)
		}
	}
	return layers
}
