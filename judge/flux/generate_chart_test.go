package flux

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"testing/fstest"
)

const (
	chartText      = "apiVersion: v2\nname: %s\nversion: 1.0.0\n"
	dependencyText = "dependencies:\n- {name: nodes, version: %s, repository: file://../nodes}\n"
	loginText      = "apiVersion: v1\nkind: Secret\nmetadata: {name: registry}\nstringData: {password: {{ .Values.password | quote }}}\n"
)

// chart makes a group of each entry of the value pools: by itself, or through its dependency nodes.
type chart struct {
	path      string
	files     map[string]string
	packaged  bool
	dependent bool
	alpha     group // as a patch would name it
}

func (g *generator) chart(lacksMaxSize bool) chart {
	c := chart{path: "charts/workers", files: map[string]string{"Chart.yaml": fmt.Sprintf(chartText, "workers")}}
	c.alpha = group{name: "alpha", namespace: pick(g, "", "", "default")}
	template := g.poolsTemplate(group{name: "{{ $name }}", namespace: c.alpha.namespace, lacksMaxSize: lacksMaxSize})
	defaults := yamlOf(object{"pools": object{"alpha": g.pool(), "beta": g.pool()}})
	if c.packaged = g.has("a packaged chart", 7); c.packaged {
		c.path = "charts/workers-1.0.0" + pick(g, ".tgz", ".tgz", ".tgz", ".tgz", ".tar.gz")
	}
	if c.dependent = g.has("a dependency", 5); !c.dependent {
		c.files["values.yaml"] = defaults
		c.files["templates/pools.yaml"] = template
		return c
	}
	c.files["values.yaml"] = "replicas: 1\n"
	c.files["Chart.yaml"] += fmt.Sprintf(dependencyText, pick(g, "1.0.0", "1.x", "1.x", "^1.0.0", "~1.0", "2.x"))
	files, folder := g.files, "charts/nodes/"
	if c.packaged || g.has("a vendored dependency", 4) {
		files = c.files
	}
	files[folder+"Chart.yaml"] = fmt.Sprintf(chartText, "nodes")
	files[folder+"values.yaml"] = defaults
	files[folder+"templates/pools.yaml"] = template
	return c
}

// poolsTemplate names alpha plainly, so that a patch can, and each other group after the release.
func (g *generator) poolsTemplate(each group) string {
	each.pool = "{{ $key }}"
	each.instanceType = `{{ $pool.type | default "` + g.instanceType() + `" }}`
	each.labels = `{{ $pool.labels | default "pool=general" | quote }}`
	const head = `{{- range $key, $pool := .Values.pools }}
{{- $name := eq $key "alpha" | ternary $key (printf "%s-%s" $.Release.Name $key) }}
`
	return head + each.String() + "{{- end }}\n"
}

// place puts the chart in the repository, once nothing more is to be added to it.
func (g *generator) place(c chart) {
	if c.packaged {
		g.files[c.path] = archiveOf(c.files)
		return
	}
	for name, text := range c.files {
		g.files[c.path+"/"+name] = text
	}
	const extra = "templates/extra.yaml"
	switch {
	case g.has("a template that is ignored", 8):
		g.files[c.path+"/"+extra] = g.group("extra").String()
		g.ignore(c.path + "/" + extra)
	case g.has("a template that is a link", 12):
		g.files["common/extra.yaml"] = g.group("extra").String()
		g.links[c.path+"/"+extra] = "../../../common/extra.yaml"
	case g.has("a chart in a submodule", 12):
		g.submodule(c.path)
	case g.has("a Chart.yaml that is ignored", 40):
		g.ignore(c.path + "/Chart.yaml")
	}
}

func archiveOf(files map[string]string) string {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder["workers/"+name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	if err := errors.Join(entries.AddFS(folder), entries.Close(), zipped.Close()); err != nil {
		panic(err)
	}
	return archive.String()
}
