package controllers

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"strings"
	"sync"

	kustomizev1 "github.com/fluxcd/kustomize-controller/api/v1"
	"github.com/fluxcd/pkg/kustomize"
	ssautil "github.com/fluxcd/pkg/ssa/utils"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
)

// kustomizeLock guards kustomize's schema, which is one for the process, and which each of Flux's builds resets.
var kustomizeLock sync.Mutex

// reconcileKustomization imitates kustomize-controller's reconcile and apply.
func (f Flux) reconcileKustomization(cluster Cluster, o Object) ([]Object, error) {
	var kustomization kustomizev1.Kustomization
	if err := decode(o, &kustomization); err != nil {
		return nil, err
	}
	source := kustomization.Spec.SourceRef
	artifact, err := f.fetch(cluster, source.Kind, cmp.Or(source.Namespace, o.GetNamespace()), source.Name)
	if err != nil {
		return nil, err
	}
	folder := within(artifact, kustomization.Spec.Path)
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	}
	stream, err := f.Build(cluster, o, artifact, folder)
	if err != nil {
		return nil, err
	}
	objects, err := ssautil.ReadObjects(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	if common := kustomization.Spec.CommonMetadata; common != nil {
		ssautil.SetCommonMetadata(objects, common.Labels, common.Annotations)
	}
	return objects, nil
}

// Build makes the calls of kustomize-controller's generate and build, and so overwrites the kustomization in the folder.
func (f Flux) Build(cluster Cluster, o Object, top, folder string) ([]byte, error) {
	var kustomization kustomizev1.Kustomization
	if err := decode(o, &kustomization); err != nil {
		return nil, err
	}
	if _, err := kustomize.NewGenerator(top, *o).WriteFile(folder); err != nil {
		return nil, err
	}
	stream, err := f.kustomize(top, folder)
	if err != nil || kustomization.Spec.PostBuild == nil {
		return stream, err
	}
	return f.substitute(cluster, o, kustomization.GetSubstituteStrategy(), stream)
}

func (f Flux) substitute(cluster Cluster, o Object, strategy kustomizev1.SubstituteStrategy, stream []byte) ([]byte, error) {
	kustomizeLock.Lock()
	defer kustomizeLock.Unlock()
	built, err := resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory()).NewResMapFromBytes(stream)
	if err != nil {
		return nil, err
	}
	settings := settingsClient{cluster: cluster}
	strict := kustomize.SubstituteWithStrict(f.Strict)
	always := kustomize.SubstituteWithAlways(strategy == kustomizev1.SubstituteStrategyAlways)
	for _, resource := range built.Resources() {
		if _, err := kustomize.SubstituteVariables(context.Background(), settings, *o, resource, strict, always); err != nil {
			return nil, err
		}
	}
	return built.AsYaml()
}

func (f Flux) kustomize(top, folder string) ([]byte, error) {
	build := func() ([]byte, error) {
		kustomizeLock.Lock()
		defer kustomizeLock.Unlock()
		built, err := kustomize.SecureBuild(top, folder, false)
		if err != nil {
			return nil, err
		}
		return built.AsYaml()
	}
	if f.Memory == nil {
		return build()
	}
	files, err := loadFolder(os.DirFS(top))
	if err != nil {
		return nil, err
	}
	return f.Memory.once([]any{files, strings.TrimPrefix(folder, top)}, build)
}
