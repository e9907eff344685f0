package kustomize

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

// Layer is one kustomization, less whatever would need the network, a program or a secret.
type Layer struct {
	builder      *Builder
	folder, path string
	at           manifest.Field
	faults       source.Faults
	// spec lacks its patches. Its own are in listed, and those of a deployer in added.
	spec          types.Kustomization
	listed, added []appliedPatch
	// signs are those of its own text.
	signs signs
	// includes has the paths of resources and components, and plugins those of generators and transformers.
	includes, plugins []string
	// inlineSteps has the plugins that are written out, by how many of plugins come before them.
	inlineSteps map[int][]step
	// absent has the entries that name nothing, and inlinePlugins the places of the plugins that are written out.
	absent        []absentEntry
	inlinePlugins []finding.Place
	charts        []*chartEntry
	// function is our own config, if it is an inline transformer.
	function manifest.Field
	// patches are the entries of the user's own patches, and older those of a deployer's that are not text.
	patches, older []manifest.Field
	// values are the fields that templates and variables are filled from.
	values  []manifest.Field
	setters func() setters
}

type appliedPatch struct {
	types.Patch
	// regenerable says that it is ours, and that this run could write it anew.
	regenerable bool
}

func (b *Builder) newLayer(folder string, at manifest.Field) *Layer {
	l := &Layer{builder: b, folder: folder, path: filepath.Join(folder, konfig.DefaultKustomizationFileName()), at: at}
	l.setters = sync.OnceValue(l.findSetters)
	return l
}

// clone gives a layer that can be added to, with no effect on the builds that share this one.
func (l *Layer) clone() *Layer {
	c := *l
	c.absent = slices.Clip(c.absent)
	c.includes = slices.Clip(c.includes)
	c.patches = slices.Clip(c.patches)
	c.values = slices.Clip(c.values)
	c.setters = sync.OnceValue(c.findSetters)
	return &c
}

func (b *Builder) layerIn(folder string) *Layer { return b.layers.Get(folder, b.readLayer) }

// readLayer gives nil for a folder with no kustomization.
func (b *Builder) readLayer(folder string) *Layer {
	path := FileIn(b.Tree, folder)
	if path == "" {
		return nil
	}
	l := b.newLayer(folder, manifest.Field{})
	l.path = path
	file, err := b.Tree.Parse(b.Tree.Real(path))
	if err == nil && len(file.Parsed) == 0 {
		err = &manifest.Error{File: file.Name, Err: errors.New("the kustomization is empty")}
	}
	if err != nil {
		l.faults.FailOn(err)
		l.guessIncludes()
		return l
	}
	l.at = file.Documents()[0]
	if err := l.spec.Unmarshal(file.Text); err != nil {
		l.faults.Fail(placeIn(l.at), "%s", secret.WithoutQuotes(err.Error()))
		l.guessIncludes()
		return l
	}
	l.spec.FixKustomization()
	l.makeOffline()
	l.takePatches()
	l.signs.isWanted = l.signs.isWanted || b.Charts.Wants.In(file.Text)
	l.noteGenerators()
	return l
}

var pathLike = regexp.MustCompile(`#.*|[\w./-]*\w`)

// guessIncludes takes each path in a kustomization that cannot be read, so that we know whether a node group is at stake.
func (l *Layer) guessIncludes() {
	text, _ := l.builder.Tree.Read(source.RealPath(l.path))
	l.signs = l.builder.signsOfPatch(text)
	for _, word := range pathLike.FindAllString(string(text), -1) {
		if path := source.RealPath(filepath.Join(l.folder, word)); source.Exists(path) && l.builder.Tree.Contains(path) {
			l.includes = append(l.includes, path)
		}
	}
}

func (l *Layer) takePatches() {
	for _, patch := range l.spec.Patches {
		regenerable := l.isGeneratedEntry(patch.Path) && l.obstacle() == nil
		l.listed = append(l.listed, appliedPatch{Patch: patch, regenerable: regenerable})
	}
	l.spec.Patches = nil
	l.patches = slices.DeleteFunc(patchEntries(l.at), l.isGenerated)
}

// place is the kustomization as a whole.
func (l *Layer) place() finding.Place {
	return finding.Place{Resource: &finding.Resource{File: l.builder.Tree.NameOf(l.path)}, Line: 1}
}

// placeIn leaves out the resource, since a kustomization has no name.
func placeIn(field manifest.Field) finding.Place {
	place := field.Place()
	if place.Resource.Name == "" {
		place.Resource = &finding.Resource{File: place.Resource.File}
	}
	return place
}

// text gives the kustomization as a draft has it, with the files of its charts' output and more patches.
func (l *Layer) text(draft *source.Draft, rendered []string, more []types.Patch) ([]byte, error) {
	spec := l.spec
	spec.Resources = slices.Concat(spec.Resources, rendered)
	listed := patchesAmong(l.listed, draft.Regenerate && !draft.Kept[l.path])
	added := patchesAmong(l.added, draft.Regenerate)
	spec.Patches = slices.Concat(listed, Inline(draft.Patches[l.path]), added, more)
	spec.MetaData = &types.ObjectMeta{Name: "layer"} // kustomize refuses one that has become empty
	return json.Marshal(spec)
}

func patchesAmong(applied []appliedPatch, regenerate bool) (patches []types.Patch) {
	for _, p := range applied {
		if !p.regenerable || !regenerate {
			patches = append(patches, p.Patch)
		}
	}
	return patches
}

func (l *Layer) hasPatch() bool {
	isRegenerable := func(p appliedPatch) bool { return p.regenerable }
	return slices.ContainsFunc(l.listed, isRegenerable) || slices.ContainsFunc(l.added, isRegenerable)
}
