package flux

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// HandlingOf gives what a resource's own labels and annotations ask of a Kustomization.
func HandlingOf(r *manifest.Resource) source.Handling {
	has := func(name, value string) bool {
		key := Group + "/" + name
		label := r.Get("metadata", "labels", key).Text()
		return strings.EqualFold(label, value) || strings.EqualFold(r.Annotation(key), value)
	}
	return source.Handling{
		RecreatesIfRefused: has("force", "enabled"),
		NeverUpdates:       has("reconcile", "disabled") || has("ssa", "Ignore") || has("ssa", "IfNotPresent"),
	}
}

func (r *root) handlingOf(resource *manifest.Resource) source.Handling {
	force := r.object.Spec().Get("force")
	isForced, _ := force.Bool()
	handling := HandlingOf(resource)
	handling.RecreatesIfRefused = handling.RecreatesIfRefused || isForced || manifest.IsPlaceholder(force.Text())
	return handling
}
