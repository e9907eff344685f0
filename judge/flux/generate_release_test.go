package flux

import "maps"

func (g *generator) releaseSeed() {
	versionName := pick(g, "v2", "v2", "v2", "v2", "v2", "v2", "v2beta2", "v2beta2", "v2beta1")
	v := versionOf("HelmRelease", versionName)
	spec := object{}
	c := g.chart(v.has("commonMetadata") && g.commonMetadata(spec))
	chartSpec := object{"chart": pick(g, "./", "") + c.path}
	folders := append([]string{"charts"}, g.valuesFiles(chartSpec, c)...)
	if v.has("chartRef") && g.has("a chartRef", 3) {
		spec["chartRef"] = g.chartRef(chartSpec)
	} else {
		chartSpec["sourceRef"] = g.sourceRef(g.namespace, false)
		maps.Copy(chartSpec, pick(g, object{}, object{"version": "9.x", "interval": "1m", "reconcileStrategy": "Revision"}))
		spec["chart"] = object{"spec": chartSpec}
	}
	if g.has("a releaseName", 4) {
		spec["releaseName"] = "pools"
	}
	if g.has("a targetNamespace", 2) {
		spec["targetNamespace"] = pick(g, "blue", longNamespace)
	}
	g.values(spec, c)
	g.valuesFrom(spec, c)
	g.schema(spec, c)
	for range pick(g, 0, 1, 1, 2) {
		add(spec, "postRenderers", object{"kustomize": g.postRenderer(c, v.isBeta())})
	}
	if g.has("a kubeConfig", 8) {
		spec["kubeConfig"] = object{"secretRef": object{"name": "prod-kubeconfig"}}
	}
	g.place(c)
	g.sparseCheckout(folders...)
	g.declare("HelmRelease", versionName, g.namespace, "workers", spec)
}

func (g *generator) chartRef(chartSpec object) object {
	ref := object{"kind": "HelmChart", "name": "pools"}
	namespace := g.namespace
	if g.has("a HelmChart in another namespace", 3) {
		namespace = "charts"
		ref["namespace"] = namespace
	}
	chartSpec["sourceRef"] = g.sourceRef(namespace, true)
	g.declare("HelmChart", pick(g, "v1", "v1beta2", "v1beta2", "v1beta1"), namespace, "pools", chartSpec)
	if g.has("an OCIRepository of the same name", 20) {
		ref["kind"] = "OCIRepository"
	}
	return ref
}

func (g *generator) postRenderer(c chart, beta bool) object {
	renderer := object{}
	g.patches(renderer, c.alpha, beta)
	if g.has("a post-renderer's image", 6) {
		add(renderer, "images", object{"name": "dedicated=batch", "newTag": "NoExecute"})
	}
	return renderer
}

// schema gives the chart one, which the values may break, and which the release may waive.
func (g *generator) schema(spec object, c chart) {
	if !g.has("a schema", 4) {
		return
	}
	c.files["values.schema.json"] = `{"type": "object", "properties": {"replicas": {"type": "integer", "maximum": 10}}}`
	under(spec, "values")["replicas"] = pick(g, 3, 99, 99, 99)
	for _, action := range pick(g, nil, []string{"install"}, []string{"upgrade"}, []string{"install", "upgrade"}, []string{"install", "upgrade"}) {
		under(spec, action)["disableSchemaValidation"] = true
	}
}
