package flux

import "maps"

const typePath = "/spec/template/spec/instanceType"

const mergeText = `apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: %s, namespace: "%s"}
spec: {template: {spec: {instanceType: %s, rootVolume: {size: %d}}}}
`

// selectors are the fields of a target: a value that selects the template of alpha, and one that selects nothing.
var selectors = []struct{ key, hit, miss string }{
	{"group", "infrastructure.cluster.x-k8s.io", "infrastructure.example.com"},
	{"version", "v1beta2", "v1beta1"},
	{"kind", "AWSMachineTemplate", "AzureMachineTemplate"},
	{"namespace", "default", "elsewhere"},
	{"name", ".*alpha", "alph"},
	{"labelSelector", "pool in (alpha)", "pool=gone"},
	{"annotationSelector", "team=alpha", "team=gone"},
}

func (g *generator) setType() []any {
	return []any{object{"op": "replace", "path": typePath, "value": g.instanceType()}}
}

// mergeType also sizes the disk, which still shows if a later patch replaces the type.
func (g *generator) mergeType(of group) object {
	patch := parsed(mergeText, of.name, of.namespace, g.instanceType(), 100+g.dice.IntN(900))
	if of.namespace == "" {
		delete(under(patch, "metadata"), "namespace")
	}
	return patch
}

// patches adds to the lists of a Kustomization's spec, or of a post-renderer. They name alpha as it is before them.
func (g *generator) patches(spec object, alpha group, beta bool) {
	if g.has("a patch with a target", 2) {
		patch := pick(g, yamlOf(g.setType()), yamlOf(g.mergeType(group{name: "any"})))
		add(spec, "patches", object{"patch": patch, "target": g.target()})
	}
	if g.has("a patch that names its resource", 6) {
		add(spec, "patches", object{"patch": yamlOf(g.mergeType(alpha))})
	}
	for _, selector := range selectors {
		if g.has("a target that misses by its "+selector.key, 6) {
			target := object{"kind": "AWSMachineTemplate", "labelSelector": "pool", selector.key: selector.miss}
			add(spec, "patches", object{"patch": yamlOf(g.setType()), "target": target})
		}
	}
	if g.has("a patch of a field that is not there", 50) {
		const patch = `[{"op": "replace", "path": "/spec/absent/field", "value": 1}]`
		add(spec, "patches", object{"patch": patch, "target": g.target()})
	}
	if beta && !g.has("no patchesStrategicMerge", 3) {
		add(spec, "patchesStrategicMerge", g.mergeType(alpha))
	}
	if beta && g.has("patchesJson6902", 2) {
		target := object{"group": "infrastructure.cluster.x-k8s.io", "version": "v1beta2", "kind": "AWSMachineTemplate"}
		target["name"] = pick(g, alpha.name, ".*beta", ".*beta")
		add(spec, "patchesJson6902", object{"patch": g.setType(), "target": target})
	}
}

// target mostly spares beta, so that what else sets a type still shows there.
func (g *generator) target() object {
	target := object{"kind": "AWSMachineTemplate"}
	maps.Copy(target, pick(g, object{}, object{"name": ".*alpha"}, object{"labelSelector": "pool=alpha"}))
	for _, selector := range selectors {
		if g.dice.IntN(4) == 0 {
			target[selector.key] = selector.hit
		}
	}
	return target
}
