package argo

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
)

// editSettings does what Argo CD has kustomize's commands do to a kustomization. Images cannot change a node, and are left out.
func (o *origin) editSettings(spec *types.Kustomization, settings setting) {
	for _, entry := range settings.get("replicas").items() {
		name := entry.get("name").text()
		count, isNumber := entry.get("count").field().Int()
		if !isNumber {
			o.Fail(entry.field().Place(), "the count of replicas is no whole number")
		}
		spec.Replicas = slices.DeleteFunc(slices.Clone(spec.Replicas), func(r types.Replica) bool { return r.Name == name })
		spec.Replicas = append(spec.Replicas, types.Replica{Name: name, Count: int64(count)})
	}
	if labels := settings.get("commonLabels"); len(labels.textMap()) > 0 {
		o.addLabels(spec, labels, settings)
	}
	if annotations := settings.get("commonAnnotations"); len(annotations.textMap()) > 0 {
		added := o.pairsOf(annotations, settings.get("commonAnnotationsEnvsubst").isOn())
		spec.CommonAnnotations = o.adding(spec.CommonAnnotations, added, annotations, settings.get("forceCommonAnnotations"))
	}
}

func (o *origin) addLabels(spec *types.Kustomization, labels, settings setting) {
	added := o.pairsOf(labels, true)
	force := settings.get("forceCommonLabels")
	inTemplates := settings.get("labelIncludeTemplates")
	if !settings.get("labelWithoutSelector").isOn() {
		if inTemplates.isOn() {
			o.Fail(inTemplates.field().Place(), "kustomize takes labelIncludeTemplates only with labelWithoutSelector")
		}
		spec.CommonLabels = o.adding(spec.CommonLabels, added, labels, force) //nolint:staticcheck // as kustomize's command does
		return
	}
	spec.Labels = slices.Clone(spec.Labels)
	i := slices.IndexFunc(spec.Labels, func(l types.Label) bool { return !l.IncludeSelectors && l.IncludeTemplates == inTemplates.isOn() })
	if i < 0 {
		i = len(spec.Labels)
		spec.Labels = append(spec.Labels, types.Label{IncludeTemplates: inTemplates.isOn()})
	}
	spec.Labels[i].Pairs = o.adding(spec.Labels[i].Pairs, added, labels, force)
}

// pairsOf drops the quotes around a value, as the command does.
func (o *origin) pairsOf(given setting, expands bool) map[string]string {
	pairs := given.textMap()
	for key, value := range pairs {
		if expands {
			value = o.expand(value)
		}
		if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		}
		pairs[key] = value
	}
	return pairs
}

// adding fails on a key that the kustomization has, unless it is forced.
func (o *origin) adding(own, added map[string]string, given, force setting) map[string]string {
	all := map[string]string{}
	maps.Copy(all, own)
	for _, key := range slices.Sorted(maps.Keys(added)) {
		if _, isTaken := own[key]; isTaken && !force.isOn() {
			const taken = "the kustomization sets %s too; remove one, or set forceCommonLabels or forceCommonAnnotations"
			o.Fail(given.field().Get(key).Place(), taken, key)
		}
		all[key] = added[key]
	}
	return all
}
