package source

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// mayDrift matches the paths that a cluster may have its own way, with no effect on a node or its figures.
var mayDrift = Pattern(`/(replicas|version|paused|minSize|maxSize)$|^/status|^/metadata/(labels|finalizers|ownerReferences)` +
	`|^/spec/(controlPlaneEndpoint|network|providerIDList|scaling)`)

// MustFollow reports whether a deployer has to keep a field of a resource up to date.
// It takes our annotations and tags to be there, since they may yet be written.
func MustFollow(r *manifest.Resource, pointer string) bool {
	if key, isAnnotation := strings.CutPrefix(pointer, "/metadata/annotations/"); isAnnotation {
		return HasAny([]byte(key), "capacity.", "machine.openshift.io", "capa-annotator.io")
	}
	isThere := pointer == "/metadata/annotations" || strings.HasPrefix(pointer, "/spec/additionalTags")
	r.Root().Leaves(nil, func(steps []string, _ manifest.Field) {
		isThere = isThere || strings.HasPrefix(manifest.Pointer(steps...)+"/", pointer+"/")
	})
	return isThere && !mayDrift().MatchString(pointer)
}
