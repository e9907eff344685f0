package flux

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// addSettings does what Flux does: it puts the object's settings into the folder's own kustomization.
func (o *Object) addSettings(top *kustomize.Layer, folder string, artifact *Artifact) {
	spec := o.Spec()
	top.Rename(kustomize.Names{
		Namespace: spec.Get("targetNamespace").Text(),
		Prefix:    spec.Get("namePrefix").Text(),
		Suffix:    spec.Get("nameSuffix").Text(),
	})
	top.AddComponents(o.components(folder, artifact))
	o.AddPatches(top, spec)
	top.Edit(func(spec *types.Kustomization) { spec.Images = o.withImages(slices.Clone(spec.Images)) })
}

func (o *Object) components(folder string, artifact *Artifact) (components []string) {
	ignoresMissing, _ := o.Spec().Get("ignoreMissingComponents").Bool()
	for _, entry := range o.Spec().Get("components").Items() {
		name := entry.Text()
		path := filepath.Join(folder, name)
		isMissing := !source.Exists(path) || artifact.lacksFolder(path) != ""
		switch {
		case manifest.IsPlaceholder(name): // the check of its fields has said so
		case filepath.IsAbs(name) || strings.Contains(name, ":") || strings.HasPrefix(name, "github.com/"):
			o.Faults.Fail(entry.Place(), "Flux takes only a relative path for a component")
		case !ignoresMissing || !isMissing || artifact.Borrows(path) != nil:
			components = append(components, name)
		}
	}
	return components
}

// withImages changes an entry of the same name. Its tag and digest go together.
func (o *Object) withImages(images []types.Image) []types.Image {
	for _, entry := range o.Spec().Get("images").Items() {
		name := entry.Get("name").Text()
		i := slices.IndexFunc(images, func(image types.Image) bool { return image.Name == name })
		if i < 0 {
			i = len(images)
			images = append(images, types.Image{Name: name})
		}
		image := &images[i]
		image.NewName = cmp.Or(entry.Get("newName").Text(), image.NewName)
		if tag, digest := entry.Get("newTag").Text(), entry.Get("digest").Text(); tag+digest != "" {
			image.NewTag, image.Digest = tag, digest
		}
	}
	return images
}
