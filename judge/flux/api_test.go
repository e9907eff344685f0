//nolint:staticcheck // the beta versions are deprecated, and still in repositories
package flux

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	helmv2beta1 "github.com/fluxcd/helm-controller/api/v2beta1"
	helmv2beta2 "github.com/fluxcd/helm-controller/api/v2beta2"
	kustomizev1 "github.com/fluxcd/kustomize-controller/api/v1"
	kustomizev1beta1 "github.com/fluxcd/kustomize-controller/api/v1beta1"
	kustomizev1beta2 "github.com/fluxcd/kustomize-controller/api/v1beta2"
	sourcev1 "github.com/fluxcd/source-controller/api/v1"
	sourcev1beta1 "github.com/fluxcd/source-controller/api/v1beta1"
	sourcev1beta2 "github.com/fluxcd/source-controller/api/v1beta2"
)

// version is one version of one of Flux's kinds.
type version struct {
	kind, name string
	spec       any
}

var versions = []version{
	{"Kustomization", "v1", kustomizev1.KustomizationSpec{}},
	{"Kustomization", "v1beta2", kustomizev1beta2.KustomizationSpec{}},
	{"Kustomization", "v1beta1", kustomizev1beta1.KustomizationSpec{}},
	{"HelmRelease", "v2", helmv2.HelmReleaseSpec{}},
	{"HelmRelease", "v2beta2", helmv2beta2.HelmReleaseSpec{}},
	{"HelmRelease", "v2beta1", helmv2beta1.HelmReleaseSpec{}},
	{"HelmChart", "v1", sourcev1.HelmChartSpec{}},
	{"HelmChart", "v1beta2", sourcev1beta2.HelmChartSpec{}},
	{"HelmChart", "v1beta1", sourcev1beta1.HelmChartSpec{}},
	{"GitRepository", "v1", sourcev1.GitRepositorySpec{}},
	{"GitRepository", "v1beta2", sourcev1beta2.GitRepositorySpec{}},
	{"GitRepository", "v1beta1", sourcev1beta1.GitRepositorySpec{}},
}

func versionOf(kind, name string) version {
	return versions[slices.IndexFunc(versions, func(v version) bool { return v.kind == kind && v.name == name })]
}

func (v version) isBeta() bool { return strings.Contains(v.name, "beta") }

// leaves gives each field of the version that has no fields of its own.
func (v version) leaves() []field {
	return leavesBelow(field{kind: v.kind}, reflect.TypeOf(v.spec))
}

func (v version) has(path string) bool {
	return slices.ContainsFunc(v.leaves(), field{v.kind, path}.covers)
}

func leavesBelow(parent field, t reflect.Type) (leaves []field) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	decodesItself := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	if t.Kind() != reflect.Struct || decodesItself {
		return []field{parent}
	}
	for member := range t.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		leaves = append(leaves, leavesBelow(parent.child(name), member.Type)...)
	}
	return leaves
}

// child of no name is the field itself, as for a struct that is inlined.
func (f field) child(name string) field {
	return field{f.kind, strings.Trim(f.path+"."+name, ".")}
}
