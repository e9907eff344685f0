package controllers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	"github.com/fluxcd/pkg/chartutil"
	ssautil "github.com/fluxcd/pkg/ssa/utils"
	"github.com/go-logr/logr"
)

// reconcileRelease imitates helm-controller's reconcileRelease, newInstall and newUpgrade.
func (f Flux) reconcileRelease(cluster Cluster, o Object) ([]Object, error) {
	var release helmv2.HelmRelease
	if err := decode(o, &release); err != nil {
		return nil, err
	}
	chart, err := f.chartOf(cluster, o)
	if err != nil {
		return nil, err
	}
	settings, inline := settingsClient{cluster: cluster}, release.GetValues()
	values, err := chartutil.ChartValuesFromReferences(context.Background(), logr.Discard(), settings, release.Namespace, inline, release.Spec.ValuesFrom...)
	if err != nil {
		return nil, err
	}
	input := rendering{
		Chart:      chart,
		Values:     values,
		Name:       shortened(release.GetReleaseName()),
		Namespace:  release.GetReleaseNamespace(),
		SkipSchema: f.skipsSchema(release),
	}
	stream, err := f.Memory.once(input, func() ([]byte, error) { return input.template(f.Scratch) })
	if err != nil {
		return nil, err
	}
	stream, err = f.postRender(o, stream)
	if err != nil {
		return nil, err
	}
	objects, err := ssautil.ReadObjects(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	// The controller uses kustomize's transformers here, on metadata alone, which comes to the same.
	if common := release.Spec.CommonMetadata; common != nil {
		ssautil.SetCommonMetadata(objects, common.Labels, common.Annotations)
	}
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), release.GetReleaseNamespace()))
	}
	return objects, nil
}

func (f Flux) skipsSchema(release helmv2.HelmRelease) bool {
	if f.Upgrading {
		return release.GetUpgrade().DisableSchemaValidation
	}
	return release.GetInstall().DisableSchemaValidation
}

// shortened imitates helm-controller's ShortenName.
func shortened(name string) string {
	const longestThatHelmTakes = 53
	if len(name) <= longestThatHelmTakes {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.40s-%x", name, digest[:6])
}
