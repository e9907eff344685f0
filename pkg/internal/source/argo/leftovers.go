package argo

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// checkLeftovers finds values of ours that do more than annotate, now that the user's around them have changed.
// To remove them changes what is deployed. So that is left to the user, unless what they keep could never start.
func (r *release) checkLeftovers(built *source.Output, draft *source.Draft) {
	if r.inline.hidesText {
		const hidden = "Argo CD ignores helm.values beside a valuesObject, which holds only generated annotations; delete that"
		built.Lack(source.ChangesNodes, source.At(r.helm().get("values").field().Place(), hidden))
	}
	layer, block := r.orphan()
	if layer == nil {
		return
	}
	kept := r.keptAlive()
	isGroup := func(resource *manifest.Resource) bool { return strings.HasPrefix(resource.Kind, "Machine") }
	i := slices.IndexFunc(kept, isGroup)
	if i < 0 {
		return
	}
	const alive = "%s holds only generated annotations, and they keep %s deployed"
	problem := source.At(layer.placeOf(block), alive, strings.Join(block, "."), kept[i])
	switch {
	case !areTypeless(kept):
		problem.Reason += "; delete it, or add a value of yours"
		built.Add(source.Gap{Problem: problem, Effect: source.ChangesNodes, MayHoldGroups: true})
	case !draft.Regenerate:
		built.FailFor(problem)
		built.IsBuilt = false
	}
}

// orphan gives the keys of a block that holds one of ours, and that no value of the user's has. The layer is nil if there is none.
func (r *release) orphan() (*valuesLayer, []string) {
	if !r.holdsOurs() {
		return nil, nil
	}
	users := r.usersValues()
	for _, layer := range r.allLayers() {
		if !layer.holdsOurs() {
			continue
		}
		for _, pointer := range slices.Sorted(maps.Keys(layer.store.present)) {
			steps := manifest.PointerSteps(pointer)
			if len(steps) > 1 && valueAt(users, steps[:len(steps)-1]) == nil {
				return layer, steps[:len(steps)-1]
			}
		}
	}
	return nil, nil
}

// keptAlive gives the resources that the chart has only with our values.
func (r *release) keptAlive() (kept []*manifest.Resource) {
	bare := r.bare()
	for _, resource := range r.standing().Resources {
		isSame := func(other *manifest.Resource) bool { return other.Kind == resource.Kind && other.Name == resource.Name }
		if bare.IsBuilt && !slices.ContainsFunc(bare.Resources, isSame) {
			kept = append(kept, resource)
		}
	}
	return kept
}

// areTypeless reports whether each group among some resources has a template or a pool among them with no instance type.
func areTypeless(resources []*manifest.Resource) bool {
	isTypeless := map[string]bool{}
	for _, r := range resources {
		given := r.Spec().Get("instanceType").Text() + r.Get("spec", "awsLaunchTemplate", "instanceType").Text()
		isMixed := r.Get("spec", "mixedInstancesPolicy").Exists()
		if (r.Kind == "AWSMachineTemplate" || r.Kind == "AWSMachinePool") && given == "" && !isMixed {
			isTypeless[r.Name] = true
		}
	}
	return !slices.ContainsFunc(resources, func(r *manifest.Resource) bool {
		return strings.HasPrefix(r.Kind, "Machine") && !isTypeless[r.Get("spec", "template", "spec", "infrastructureRef", "name").Text()]
	})
}
