package flux

import (
	"path"
	"strings"
)

// ignore keeps a file or a folder out of the artifact, by one of the ways to say so.
func (g *generator) ignore(name string) {
	folder, base := path.Split(name)
	pattern := pick(g, "/"+name, name, base, "**/"+base)
	switch {
	case g.has("spec.ignore", 2):
		g.specIgnore(pattern)
	case g.has("a nested .sourceignore", 2):
		g.files[folder+".sourceignore"] += pick(g, base, "/"+base) + "\n"
	default:
		g.files[".sourceignore"] += "# not for Flux\n" + pattern + "\n"
	}
	if g.has("a pattern that spec.ignore takes back", 8) {
		g.specIgnore("!/" + name)
	}
}

func (g *generator) specIgnore(pattern string) {
	earlier, _ := g.source["ignore"].(string)
	g.source["ignore"] = earlier + pattern + "\n"
}

// submodule makes a folder one, which Flux then fetches or does not.
func (g *generator) submodule(folder string) {
	g.files[".gitmodules"] += "[submodule \"" + folder + "\"]\n\tpath = " + folder + "\n\turl = https://example.com/team/shared\n"
	g.files[folder+"/.git"] = "gitdir: " + strings.Repeat("../", strings.Count(folder, "/")+1) + ".git/modules/shared\n"
	if !g.has("a submodule that is not fetched", 4) {
		g.source["recurseSubmodules"] = true
	}
}

// sparseCheckout lists the folders that the groups need, or all but one. What deploys the deployer is always there.
func (g *generator) sparseCheckout(folders ...string) {
	if !g.has("a sparse checkout", 7) {
		return
	}
	if len(folders) > 1 && g.has("a folder that is not checked out", 2) {
		folders = shuffled(g, folders...)[1:]
	}
	if g.has("a sparse folder that does not exist", 10) {
		folders = append(folders, "absent")
	}
	if g.files[settingsFolder+"/kustomization.yaml"]+g.files[settingsFolder+"/Chart.yaml"] != "" {
		folders = append(folders, settingsFolder)
	}
	for _, folder := range append(folders, "cluster") {
		add(g.source, "sparseCheckout", pick(g, "", "./")+folder)
	}
}
