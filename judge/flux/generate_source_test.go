package flux

import "strings"

const foreignURL = "https://example.com/others/fleet"

func fluxSystem() object {
	return object{"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}
}

// sourceRef draws where the groups come from, for an object in the namespace. One that is local cannot name another.
func (g *generator) sourceRef(namespace string, local bool) object {
	ref := fluxSystem()
	mustDeclare := local && namespace != "flux-system"
	if mustDeclare || !g.has("the bootstrap's source", 4) {
		ref = object{"kind": "GitRepository", "name": "fleet", "namespace": namespace}
		if !local && g.has("a source in another namespace", 4) {
			ref["namespace"] = "sources"
			g.declare("GitRepository", "v1", namespace, "fleet", object{"url": foreignURL})
		}
		g.source = g.gitRepository()
		g.declare("GitRepository", pick(g, "v1", "v1", "v1", "v1", "v1beta2"), ref["namespace"].(string), "fleet", g.source)
	}
	if ref["namespace"] == namespace && (local || g.dice.IntN(4) > 0) {
		delete(ref, "namespace")
	}
	if g.has("a bucket of the same name", 50) {
		ref["kind"] = "Bucket"
	}
	return ref
}

func (g *generator) gitRepository() object {
	url := pick(g, "https://"+ourRemote, "https://Example.com/Team/fleet.git/", "ssh://git@example.com:2222/team/fleet.git")
	if g.has("a foreign source", 50) {
		url = pick(g, foreignURL, "https://"+ourRemote+"-staging")
	}
	ref := object{"branch": g.branch}
	switch {
	case g.has("a pinned source", 12):
		pin := pick(g, "tag: v1.4.0", "semver: 1.x", "commit: "+strings.Repeat("5e", 20))
		ref = parsed("{branch: %s, %s}", g.branch, pin)
	case g.has("a tag by its full name", 50):
		ref["name"] = "refs/tags/v1.4.0"
	case g.has("a branch by its full name", 10):
		ref = pick(g, object{}, object{"tag": "v1.4.0"})
		ref["name"] = "refs/heads/" + g.branch
	case g.branch == "master" && g.has("the default branch", 2):
		return object{"url": url}
	}
	return object{"url": url, "ref": ref}
}
