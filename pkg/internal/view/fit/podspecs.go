package fit

import "github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"

// podTemplate is where a resource describes a pod. It may have no metadata.
type podTemplate struct{ metadata, spec manifest.Field }

func templateAt(holder manifest.Field) []podTemplate {
	return []podTemplate{{metadata: holder.Get("metadata"), spec: holder.Get("spec")}}
}

// podsIn finds pods in any resource. Of the kinds that always have one, it gives the place even if that is empty.
func podsIn(r *manifest.Resource) []podTemplate {
	switch {
	case r.Is("", "Pod"):
		return templateAt(r.Root())
	case r.Is("batch", "CronJob"):
		return templateAt(r.Get("spec", "jobTemplate", "spec", "template"))
	case r.Is("batch", "Job"), r.Group == "apps" && r.Kind != "ControllerRevision":
		return templateAt(r.Get("spec", "template"))
	}
	return podsBelow(manifest.Field{}, r.Get("spec").Or(r.Get("template")))
}

func podsBelow(parent, field manifest.Field) (pods []podTemplate) {
	if containers := field.Get("containers").Items(); len(containers) > 0 && containers[0].IsMap() {
		return []podTemplate{{metadata: parent.Get("metadata"), spec: field}}
	}
	for _, value := range field.Entries() {
		pods = append(pods, podsBelow(field, value)...)
	}
	for _, item := range field.Items() {
		pods = append(pods, podsBelow(field, item)...)
	}
	return pods
}
