package flux

// fieldSpecs teach kustomize the references to templates, and aim its images at a node's type and taint.
const fieldSpecs = `nameReference:
- kind: AWSMachineTemplate
  fieldSpecs: [{kind: MachineDeployment, path: spec/template/spec/infrastructureRef/name}]
- kind: KubeadmConfigTemplate
  fieldSpecs: [{kind: MachineDeployment, path: spec/template/spec/bootstrap/configRef/name}]
images:
- {kind: AWSMachineTemplate, path: spec/template/spec/instanceType}
- {kind: KubeadmConfigTemplate, path: "spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs[]/value"}
`

// overlay is a kustomization on a base. It gives the folders that the groups need.
func (g *generator) overlay(spec object, alpha, beta group) []string {
	base := pick(g, "base", "base", "base", ".base")
	g.files[base+"/groups.yaml"] = alpha.String() + beta.String()
	g.files[base+"/fields.yaml"] = fieldSpecs
	g.files[base+"/kustomization.yaml"] = "resources: [groups.yaml]\nconfigurations: [fields.yaml]\n"
	own := object{"resources": []any{"../../" + base}}
	folders := []string{"apps", base}
	switch {
	case g.has("a base in a submodule", 8):
		g.submodule(base)
	case g.has("a base that is ignored", 25):
		g.ignore(base + "/groups.yaml")
	}
	switch {
	case g.has("a file from outside the folder", 8):
		add(own, "resources", "../../common/gamma.yaml")
		g.files["common/gamma.yaml"] = g.group("gamma").String()
		folders = append(folders, "common")
	case g.has("a link among the resources", 25):
		add(own, "resources", "gamma.yaml")
		g.files[workers+"/real/gamma.yaml"] = g.group("gamma").String()
		g.links[workers+"/gamma.yaml"] = "real/gamma.yaml"
	}
	if g.has("the overlay's namespace", 4) {
		own["namespace"] = "tenants"
	}
	if g.has("the overlay's prefix", 4) {
		own["namePrefix"] = "own-"
	}
	if g.has("the overlay's patch", 4) {
		add(own, "patches", object{"patch": yamlOf(g.setType()), "target": g.target()})
	}
	g.images(spec, own, alpha)
	g.files[workers+"/"+pick(g, "kustomization.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization")] = yamlOf(own)
	return folders
}

// images reads the taint dedicated=batch:NoSchedule as a name and a tag. No digest can leave a node valid.
func (g *generator) images(spec, own object, alpha group) {
	const taint = "dedicated=batch"
	if g.has("the overlay's image", 5) {
		add(own, "images", object{"name": taint, "newName": "dedicated=own", "newTag": "PreferNoSchedule"})
	}
	if g.has("an image's new name", 5) {
		add(spec, "images", object{"name": alpha.instanceType, "newName": g.instanceType()})
	}
	switch {
	case g.has("an image's new tag", 5):
		add(spec, "images", object{"name": taint, "newTag": "NoExecute"})
	case g.has("an image's new name alone", 5):
		add(spec, "images", object{"name": taint, "newName": "dedicated=flux"})
	case g.has("an image's digest", 6):
		add(spec, "images", object{"name": taint, "digest": "sha256:5e5e"})
	}
}
