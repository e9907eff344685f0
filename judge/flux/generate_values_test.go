package flux

func (g *generator) pool() object {
	return object{"type": g.instanceType()}
}

// valuesOf gives the values that set these pools.
func (c chart) valuesOf(pools object) object {
	if c.dependent {
		return object{"nodes": object{"pools": pools}}
	}
	return object{"pools": pools}
}

func (c chart) pathOf(setting string) string {
	if c.dependent {
		return "nodes.pools." + setting
	}
	return "pools." + setting
}

// valuesFiles gives the folders that they need.
func (g *generator) valuesFiles(chartSpec object, c chart) []string {
	if !g.has("values files", 2) {
		return nil
	}
	g.files["values/first.yaml"] = yamlOf(c.valuesOf(object{"alpha": g.pool(), "first": g.pool()}))
	g.files["values/prod.yaml"] = yamlOf(c.valuesOf(object{"alpha": g.pool(), "beta": object{"labels": "pool=prod"}}))
	chartSpec["valuesFile"] = "./values/first.yaml"
	if !c.packaged && g.has("the chart's own values among them", 3) {
		add(chartSpec, "valuesFiles", c.path+"/values.yaml")
	}
	add(chartSpec, "valuesFiles", pick(g, "./", "")+"values/prod.yaml")
	switch {
	case g.has("a values file that is not in git", 2):
		add(chartSpec, "valuesFiles", "values/absent.yaml")
	case g.has("a values file that is not in the artifact", 4):
		g.ignore("values/prod.yaml")
	}
	if !g.has("values files that must all be there", 6) {
		chartSpec["ignoreMissingValuesFiles"] = true
	}
	return []string{"values"}
}

func (g *generator) values(spec object, c chart) {
	pools := object{}
	if g.has("values", 3) {
		pools["alpha"] = pick(g, g.pool(), object{"labels": "pool=inline"})
	}
	if g.has("a null in values", 4) {
		pools["beta"] = pick[any](g, nil, object{"type": nil})
	}
	if len(pools) > 0 {
		spec["values"] = c.valuesOf(pools)
	}
}

func (g *generator) valuesFrom(spec object, c chart) {
	for _, ref := range shuffled(g, append(g.wholeValues(c), g.singleValues(c)...)...) {
		add(spec, "valuesFrom", ref)
	}
}

func (g *generator) wholeValues(c chart) (refs []object) {
	document := func() string {
		pools := object{"alpha": g.pool()}
		pools[pick(g, "beta", "gamma")] = g.pool()
		return yamlOf(c.valuesOf(pools))
	}
	if g.has("values from a ConfigMap", 4) {
		refs = append(refs, g.configMap("values", object{"values.yaml": document()}))
	}
	if g.has("values from a deployed ConfigMap", 4) {
		refs = append(refs, g.deployedConfigMap("deployed", object{"values.yaml": document()}, object{"values.yaml": document()}))
	}
	if g.has("a valuesKey", 6) {
		ref := g.configMap("keyed", object{"values.yaml": document(), "prod.yaml": document()})
		ref["valuesKey"] = pick(g, "prod.yaml", "prod.yaml", "absent.yaml")
		ref["optional"] = pick(g, true, false)
		refs = append(refs, ref)
	}
	if g.has("optional values that are absent", 8) {
		refs = append(refs, object{"kind": "ConfigMap", "name": "absent", "optional": true})
	}
	// Whatever comes after them, values that git does not show could add a group.
	anything := [2]object{{"values.yaml": "replicas: 2"}, {"values.yaml": yamlOf(c.valuesOf(object{"alpha": g.pool(), "more": g.pool()}))}}
	switch {
	case g.has("values from a Secret", 25):
		refs = append(refs, g.secret("private-values", anything))
	case g.has("values from a ConfigMap that is not in git", 40):
		refs = append(refs, g.hide("ConfigMap", "by-hand", anything))
	}
	return refs
}

func (g *generator) singleValues(c chart) (refs []object) {
	aim := func(ref object, key, path string) {
		ref["valuesKey"], ref["targetPath"] = key, path
		refs = append(refs, ref)
	}
	if g.has("a targetPath", 4) {
		quote := pick(g, "", "", `"`, "'")
		aim(g.configMap("type", object{"type": quote + g.instanceType() + quote}), "type", c.pathOf(pick(g, "alpha.type", "beta.type")))
	}
	if g.has("a value with a comma", 4) {
		ref := g.configMap("labels", object{"labels": "pool=set,tier=batch"})
		ref["literal"] = pick(g, true, true, true, false)
		aim(ref, "labels", c.pathOf("alpha.labels"))
	}
	if g.has("the type from a Secret", 10) {
		aim(g.secret("private", g.anyType("type")), "type", c.pathOf(pick(g, "alpha.type", "beta.type")))
	}
	if g.has("a password from a Secret", 6) {
		c.files["templates/login.yaml"] = loginText
		aim(g.secret("login", anyPassword()), pick(g, "PASSWORD", "PASSWORD", "PASSWORD", "PASSWORD", "PASSWORD", "ABSENT"), "password")
	}
	return refs
}
