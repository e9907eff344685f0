package argo

import "fmt"

// references lets a prefix or a suffix reach the names by which the resources find each other.
const references = `nameReference:
- kind: AWSMachineTemplate
  fieldSpecs:
  - {kind: MachineDeployment, path: spec/template/spec/infrastructureRef/name}
  - {kind: ClusterClass, path: spec/workers/machineDeployments/infrastructure/templateRef/name}
- kind: KubeadmConfigTemplate
  fieldSpecs:
  - {kind: MachineDeployment, path: spec/template/spec/bootstrap/configRef/name}
  - {kind: ClusterClass, path: spec/workers/machineDeployments/bootstrap/templateRef/name}
- kind: AWSMachinePool
  fieldSpecs:
  - {kind: MachinePool, path: spec/template/spec/infrastructureRef/name}
- kind: KubeadmConfig
  fieldSpecs:
  - {kind: MachinePool, path: spec/template/spec/bootstrap/configRef/name}
- kind: ClusterClass
  fieldSpecs:
  - {kind: Cluster, path: spec/topology/classRef/name}
`

// kustomized is the folder of a kustomize source, and the groups that it builds.
type kustomized struct {
	*generator
	family *family
	folder string
	groups []group
}

func (g *generator) kustomizeSources(f *family) []any {
	k := &kustomized{generator: g, family: f, folder: f.name + "/base"}
	k.base()
	if g.has("kustomize: an overlay", 2) {
		k.overlay()
	}
	source, settings := g.source(k.folder), object{}
	sources := []any{source}
	k.nodeSettings(settings)
	k.nameSettings(settings)
	changesNode := settings["patches"] != nil || settings["components"] != nil
	if len(settings) > 0 {
		source["kustomize"] = settings
	}

	patchesFile := "" // the override file whose patches replace the Application's
	if g.has("kustomize: an override file", 3) {
		patchesFile = k.override(settings)
		changesNode = true
	}
	if g.has("kustomize: a second source", 8) {
		g.put(f, f.name+"/more/group.yaml", g.group().of(deal(&g.types)))
		sources = shuffled(g, append(sources, g.source(f.name+"/more")))
	}
	if g.has("kustomize: a later source replaces a template", 8) {
		folder := f.name + "/" + k.ownOrShared("replacement")
		g.put(f, folder+"/template.yaml", k.groups[0].templateOf(g.typeFor(folder)))
		sources = append(sources, g.source(folder))
		changesNode = true
	}
	if changesNode {
		k.noteObstacles(patchesFile)
	}
	return sources
}

func (k *kustomized) noteObstacles(patchesFile string) {
	switch f := k.family; {
	case isOwn(patchesFile):
	case patchesFile != "", f.maker == byOverlays:
		f.meets(sharedPatches, ifFiguresDiffer)
	case f.inChart:
		f.meets(madeByChart, always)
	}
}

func (k *kustomized) base() {
	for range pick(k.generator, 1, 2) {
		group := k.group()
		k.groups = append(k.groups, group)
		k.files[k.folder+"/groups.yaml"] += group.of(deal(&k.types))
	}
	k.files[k.folder+"/references.yaml"] = references
	k.files[k.folder+"/kustomization.yaml"] = k.written(parsed("{resources: [groups.yaml], configurations: [references.yaml]}"))
}

func (k *kustomized) overlay() {
	k.folder = k.family.name + "/overlay"
	if k.has("kustomize: an overlay for each Application", 2) {
		k.folder += "-" + nameBlank
	}
	kustomization := object{"resources": []any{"../base"}}
	if k.has("kustomize: an overlay changes the node", 2) {
		add(kustomization, "patches", k.typePatch(k.typeFor(k.folder)))
	}
	if k.has("kustomize: an overlay's own prefix", 3) {
		kustomization["namePrefix"] = "own-"
	}
	k.put(k.family, k.folder+"/kustomization.yaml", k.written(kustomization))
}

func (k *kustomized) typePatch(instanceType string) object {
	group := pick(k.generator, k.groups...)
	patch := fmt.Sprintf("- op: replace\n  path: %s\n  value: '%s'\n", group.typePath, instanceType)
	return object{"target": object{"kind": group.templateKind, "name": group.name}, "patch": patch}
}

func (k *kustomized) mergePatch(instanceType string) string {
	return pick(k.generator, k.groups...).templateOf("'" + instanceType + "'")[len("---\n"):]
}

// ownOrShared gives a name that differs for each member, or does not.
func (k *kustomized) ownOrShared(name string) string {
	return pick(k.generator, name, name+"-"+nameBlank)
}

func (k *kustomized) component(name string) string {
	folder := k.family.name + "/" + name
	component := parsed("{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component}")
	add(component, "patches", k.typePatch(k.typeFor(folder)))
	k.put(k.family, folder+"/kustomization.yaml", k.written(component))
	return "../" + name
}

func (k *kustomized) nodeSettings(settings object) {
	if k.has("kustomize: an inline JSON patch", 2) {
		add(settings, "patches", k.typePatch(k.specType(k.family)))
	}
	if k.has("kustomize: an inline merge patch", 5) {
		add(settings, "patches", object{"patch": k.mergePatch(k.specType(k.family))})
	}
	if k.has("kustomize: a patch by path", 4) {
		name := k.ownOrShared("size") + ".yaml"
		path := k.folder + "/" + name
		k.put(k.family, path, k.mergePatch(k.typeFor(path)))
		add(settings, "patches", object{"path": name})
	}
	if k.has("kustomize: components", 3) {
		add(settings, "components", k.component(k.ownOrShared("component")))
		if k.has("kustomize: ignoreMissingComponents", 2) {
			add(settings, "components", "../absent")
			settings["ignoreMissingComponents"] = true
		}
	}
}

func (k *kustomized) nameSettings(settings object) {
	if k.has("kustomize: namePrefix", 4) {
		settings["namePrefix"] = nameBlank + "-"
	}
	if k.has("kustomize: nameSuffix", 5) {
		settings["nameSuffix"] = "-v2"
	}
	if k.has("kustomize: namespace", 4) {
		settings["namespace"] = tenant + "set-" + nameBlank
	}
	if k.has("kustomize: commonLabels", 5) {
		settings["commonLabels"] = object{"app": "$ARGOCD_APP_NAME"}
	}
	if k.has("kustomize: commonAnnotations", 5) {
		settings["commonAnnotations"] = object{"example.com/owner": "team-${ARGOCD_APP_NAME}"}
		settings["commonAnnotationsEnvsubst"] = pick(k.generator, true, false)
	}
}

func (k *kustomized) override(settings object) (patchesFile string) {
	path, override := k.overridePath(k.family, k.folder), object{}
	// An entry takes over the fields of the one that it replaces, and kustomize refuses one with a path and a patch.
	patches := listAt(settings, "patches")
	beginsWithPath := len(patches) > 0 && textAt(patches[0], "path") != ""
	if !beginsWithPath && k.has("kustomize: an override file has patches", 2) {
		add(override, "patches", k.typePatch(k.typeFor(path)))
		patchesFile = path
	} else {
		add(override, "components", k.component("override"))
	}
	k.put(k.family, path, k.written(object{"kustomize": override}))
	return patchesFile
}
