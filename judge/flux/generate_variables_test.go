package flux

// variables puts some in the group, and draws where their values come from, if from anywhere.
func (g *generator) variables(v version, spec object, into *group) {
	postBuild := under(spec, "postBuild")
	into.instanceType = "${TYPE:=" + into.instanceType + "}"
	if g.has("a variable in a label", 2) {
		into.labels = "pool=${POOL:=general}"
	}
	if g.has("a variable with no value", 12) {
		into.labels += ",site=${SITE}"
	}
	if g.has("defaults alone", 5) {
		postBuild["substituteStrategy"] = pick(g, "Always", "Always", "Always", "WithVariables")
		return
	}
	if g.has("a variable with no default", 3) {
		into.instanceType = "${TYPE}"
	}
	// It comes first, where it can override nothing that is in git.
	if g.has("a ConfigMap that is not in git", 8) {
		anything := g.anyType("TYPE")
		anything[1]["POOL"] = "by-hand"
		add(postBuild, "substituteFrom", g.hide("ConfigMap", "by-hand", anything))
	}
	for _, ref := range shuffled(g, g.variableSources(v)...) {
		add(postBuild, "substituteFrom", ref)
	}
	if g.has("substitute", 3) {
		postBuild["substitute"] = pick(g, object{"TYPE": g.instanceType()}, object{"POOL": "inline"})
	}
}

func (g *generator) variableSources(v version) (refs []object) {
	if g.has("a ConfigMap", 2) {
		refs = append(refs, g.configMap("variables", object{"TYPE": g.instanceType() + pick(g, "", "\n"), "POOL": "shared"}))
	}
	if g.has("a deployed ConfigMap", 2) {
		refs = append(refs, g.deployedConfigMap("deployed", object{"TYPE": g.instanceType()}, object{"TYPE": g.instanceType()}))
	}
	if g.has("an empty ConfigMap", 6) {
		refs = append(refs, g.configMap("empty", nil))
	}
	if v.has("postBuild.substituteFrom.optional") && g.has("an optional ConfigMap that is absent", 4) {
		refs = append(refs, object{"kind": "ConfigMap", "name": "absent", "optional": true})
	}
	if g.has("a key that is no variable's name", 15) {
		refs = append(refs, g.configMap("files", object{"app.properties": "colour=blue"}))
	}
	if g.has("a Secret with the type", 3) {
		refs = append(refs, g.secret("private", g.anyType("TYPE")))
	}
	if g.has("a Secret with the label", 6) {
		refs = append(refs, g.secret("private-label", [2]object{{"POOL": "one"}, {"POOL": "other"}}))
	}
	if g.has("a Secret with other keys", 4) {
		refs = append(refs, g.secret("login", anyPassword()))
	}
	return refs
}
