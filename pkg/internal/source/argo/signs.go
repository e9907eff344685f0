package argo

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// What a source shows of node groups by its own text.

var (
	namesType     = source.Pattern(`"instanceType":"` + source.TypeName + `"`)
	namesMachines = source.Pattern(`(?i)"machine(Deployment|Pool|Set)s?":`)
	namesPools    = source.Pattern(`(?i)"nodePools":`)
	setsType      = source.Pattern(`"value":"` + source.TypeName + `"`)
)

// showsGroups reports whether the source's own patches or values show signs of a node group.
func (o *origin) showsGroups() bool {
	shows := func(layer manifest.Field) bool {
		helm := layer.Get(helmType)
		return source.PatchShowsGroups(layer.Get(kustomizeType, "patches").JSON()) ||
			source.ValuesShowGroups(helm.Get("valuesObject").JSON()) || source.ValuesShowGroups([]byte(helm.Get("values").Text()))
	}
	return shows(o.field) || slices.ContainsFunc(o.settings, shows)
}

func (o *origin) setsTypeOfPool() bool {
	return slices.ContainsFunc(o.settings.get(helmType, "parameters").field().Items(), func(parameter manifest.Field) bool {
		name := []byte(strings.ToLower(parameter.Get("name").Text()))
		return source.HasAny(name, "pool", "machine") && setsType().Match(parameter.JSON())
	})
}

// describesPools is for the values of a chart that we cannot read.
func describesPools(values manifest.Field) bool {
	text := values.JSON()
	if source.ValuesShowGroups(text) {
		return true
	}
	if !source.HasAny(text, "instanceType") || !namesType().Match(text) {
		return false
	}
	isForKarpenter := source.HasAny(text, "karpenter", "odeClass")
	return namesMachines().Match(text) || namesPools().Match(text) && !isForKarpenter
}
