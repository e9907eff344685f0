package controllers

import (
	"encoding/json"
	"errors"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// postRender imitates helm-controller's BuildPostRenderers. Its patchesStrategicMerge and patchesJson6902
// are as in the controllers that served the beta versions: further lists of the same kustomization.
//
//nolint:staticcheck // those two are deprecated, and still in repositories
func (f Flux) postRender(o Object, stream []byte) ([]byte, error) {
	var release betaRelease
	if err := decode(o, &release); err != nil {
		return nil, err
	}
	for _, renderer := range release.Spec.PostRenderers {
		settings := renderer.Kustomize
		if settings == nil {
			continue
		}
		var merges []string
		for _, patch := range settings.PatchesStrategicMerge {
			merges = append(merges, string(patch.Raw))
		}
		var edits []map[string]any
		for _, patch := range settings.PatchesJSON6902 {
			operations, err := json.Marshal(patch.Patch)
			if err != nil {
				return nil, err
			}
			edits = append(edits, map[string]any{"target": patch.Target, "patch": string(operations)})
		}
		kustomization := map[string]any{
			"patches":               settings.Patches,
			"images":                settings.Images,
			"patchesStrategicMerge": merges,
			"patchesJson6902":       edits,
		}
		var err error
		stream, err = f.Memory.once([]any{stream, kustomization}, func() ([]byte, error) { return kustomized(stream, kustomization) })
		if err != nil {
			return nil, err
		}
	}
	return stream, nil
}

func kustomized(stream []byte, kustomization map[string]any) ([]byte, error) {
	kustomization["resources"] = []string{"rendered.yaml"}
	text, err := json.Marshal(kustomization)
	if err != nil {
		return nil, err
	}
	files := filesys.MakeFsInMemory()
	err = errors.Join(files.WriteFile("rendered.yaml", stream), files.WriteFile("kustomization.yaml", text))
	if err != nil {
		return nil, err
	}
	kustomizeLock.Lock()
	defer kustomizeLock.Unlock()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, ".")
	if err != nil {
		return nil, err
	}
	return built.AsYaml()
}
