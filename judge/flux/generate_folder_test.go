package flux

// scannedFolder has no kustomization, so what Flux takes from it depends on what is in the artifact.
// It gives the folders that the groups need.
func (g *generator) scannedFolder(alpha, beta group) []string {
	g.files[workers+"/alpha.yaml"] = alpha.String()
	g.files[workers+"/"+pick(g, "beta.yaml", "beta.yml", "more/beta.yaml", ".hidden/beta.yaml", ".beta.yaml")] = beta.String()
	if g.has("a folder with a kustomization", 4) {
		g.files[workers+"/nested/gamma.yaml"] = g.group("gamma").String()
		g.files[workers+"/nested/values.yaml"] = "colour: blue\n"
		g.files[workers+"/nested/kustomization.yaml"] = "resources: [gamma.yaml]\n"
	}
	if g.has("YAML that is no resource", 5) {
		g.files[workers+"/notes.yaml"] = "colour: blue\n"
		g.usuallyIgnore(workers + "/notes.yaml")
	}
	if g.has("an old copy", 4) {
		g.files[workers+"/old/alpha.yaml"] = g.group("alpha").String()
		g.usuallyIgnore(workers + "/old")
	}
	if g.has("a group that is switched off", 4) {
		g.files[workers+"/spare.yaml"] = g.group("spare").String()
		g.ignore(workers + "/spare.yaml")
	}
	if g.has("a file that is left out by default", 4) {
		g.files[workers+"/"+pick(g, ".sops.yaml", ".github/workflows/ci.yaml", "cloudbuild.yaml")] = "steps: []\n"
	}
	if g.has("JSON, which Flux does not take", 6) {
		g.files[workers+"/settings.json"] = `{"colour": "blue"}`
	}
	if g.has("a link to a group", 5) {
		g.files["common/linked.yaml"] = g.group("linked").String()
		g.links[workers+"/linked.yaml"] = "../../common/linked.yaml"
	}
	if g.has("a submodule", 5) {
		g.files[workers+"/shared/delta.yaml"] = g.group("delta").String()
		g.submodule(workers + "/shared")
	}
	return []string{pick(g, "apps", workers)}
}

func (g *generator) usuallyIgnore(name string) {
	if !g.has("nothing to hide "+name, 5) {
		g.ignore(name)
	}
}
