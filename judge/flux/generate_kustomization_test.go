package flux

import "maps"

const workers = "apps/workers"

const componentText = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"

func (g *generator) kustomizationSeed() {
	versionName := pick(g, "v1", "v1", "v1", "v1", "v1", "v1", "v1", "v1", "v1beta2", "v1beta2", "v1beta1")
	v := versionOf("Kustomization", versionName)
	spec := object{"path": pick(g, "./"+workers, workers, "/"+workers, "./"+workers+"/"), "sourceRef": g.sourceRef(g.namespace, false)}
	alpha, beta := g.group("alpha"), g.group("beta")
	beta.lacksMaxSize = v.has("commonMetadata") && g.commonMetadata(spec)
	if g.has("variables", 2) {
		g.variables(v, spec, &beta)
	}
	var folders []string
	if g.has("no kustomization", 3) {
		folders = g.scannedFolder(alpha, beta)
		g.names(spec, 16)
	} else {
		folders = g.overlay(spec, alpha, beta)
		g.names(spec, 5)
	}
	if g.has("a targetNamespace", 3) {
		spec["targetNamespace"] = "blue"
	}
	if g.has("components", 2) {
		g.components(spec)
		folders = append(folders, "components")
	}
	g.patches(spec, alpha, v.isBeta())
	if g.has("a kubeConfig", 8) {
		spec["kubeConfig"] = object{"secretRef": object{"name": "prod-kubeconfig"}}
	}
	g.sparseCheckout(folders...)
	g.declare("Kustomization", versionName, g.namespace, "workers", spec)
	if g.has("a second Kustomization of the folder", 8) {
		g.twin(spec, versionName)
	}
}

// names are left behind by the references to them, unless a kustomization teaches kustomize those.
func (g *generator) names(spec object, oneIn int) {
	if g.has("a namePrefix", oneIn) {
		spec["namePrefix"] = "flux-"
	}
	if g.has("a nameSuffix", oneIn) {
		spec["nameSuffix"] = "-v2"
	}
}

func (g *generator) components(spec object) {
	patch := object{"patch": yamlOf(g.setType()), "target": g.target()}
	g.files["components/large/kustomization.yaml"] = componentText + yamlOf(object{"patches": []any{patch}})
	add(spec, "components", "../../components/large")
	switch {
	case g.has("a component that is not in git", 2):
		add(spec, "components", "../../components/absent")
	case g.has("a component that is not in the artifact", 4):
		g.ignore("components/large")
	}
	if !g.has("components that must all be there", 6) {
		spec["ignoreMissingComponents"] = true
	}
}

// twin deploys the same files to another namespace, with another node.
func (g *generator) twin(first object, versionName string) {
	spec := maps.Clone(first)
	spec["targetNamespace"] = "green"
	spec["patches"] = []any{object{"patch": yamlOf(g.setType()), "target": g.target()}}
	g.declare("Kustomization", versionName, g.namespace, "twin", spec)
}
