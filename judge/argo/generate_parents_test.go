package argo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// apply gets Applications or a set into the cluster: by hand, or by a parent of this kind.
func (g *generator) apply(name, parent string, children ...object) {
	if parent == "" {
		g.putApplications(bootstrap, children)
		return
	}
	if g.has("app of apps: a child with no namespace", 3) {
		for _, child := range children {
			delete(under(child, "metadata"), "namespace")
		}
	}
	folder := "apps/" + name
	switch parent {
	case parentInFolder:
		g.putApplications(folder, children)
	case parentBuilt:
		kustomization := object{"resources": g.putApplications(folder, children)}
		add(kustomization, "patches", object{
			"target": object{"group": "argoproj.io"},
			"patch":  "- {op: add, path: /metadata/labels, value: {tier: fleet}}\n",
		})
		g.files[folder+"/kustomization.yaml"] = g.written(kustomization)
	case parentInChart:
		g.putChart(folder, strings.ReplaceAll(g.written(children...), "{{", `{{ "{{" }}`), object{})
	}
	g.parentOf(name, folder)
}

func (g *generator) parentOf(name, folder string) {
	name = "root-" + name
	grandparent := ""
	if g.has("app of apps: another level", 4) {
		grandparent = g.oneOf(parentInFolder, parentBuilt, parentInChart)
	}
	g.apply(name, grandparent, resource("Application", name, specOf("argocd", g.source(folder))))
}

func (g *generator) putApplications(folder string, applications []object) (names []string) {
	perFile := pick(g, 1, len(applications))
	for documents := range slices.Chunk(applications, perFile) {
		name := nameOf(documents[0]) + ".yaml"
		g.files[folder+"/"+name] = g.written(documents...)
		names = append(names, name)
	}
	return names
}

func (g *generator) putChart(folder, template string, values object) {
	values["repo"] = g.url
	g.files[folder+"/Chart.yaml"] = "apiVersion: v2\nname: apps\nversion: 1.0.0\n"
	g.files[folder+"/values.yaml"] = g.written(values)
	g.files[folder+"/templates/apps.yaml"] = strings.ReplaceAll(template, g.url, "{{ $.Values.repo }}")
}

func (g *generator) chartOfApplications(f *family) {
	folder := "apps/" + f.name
	template := member{name: "{{ .name }}", specType: "{{ .type }}"}.fill(g.written(resource("Application", f.applicationName(), f.spec)))
	g.putChart(folder, "{{- range .Values.elements }}\n---\n"+template+"{{- end }}\n", object{"elements": elementsOf(f.members...)})
	g.parentOf(f.name, folder)
}

// overlaysOfApplication writes the first member's Application, and makes each member of it by a patch.
func (g *generator) overlaysOfApplication(f *family) {
	folder, applications := "apps/"+f.name, f.applications()
	g.files[folder+"/base/application.yaml"] = g.written(applications[0])
	g.files[folder+"/base/kustomization.yaml"] = "resources: [application.yaml]\n"
	all := object{}
	for i, m := range f.members {
		overlay := object{"resources": []any{"../base"}}
		if i > 0 {
			add(overlay, "patches", object{"target": object{"kind": "Application"}, "patch": yamlOf(replacements("", applications[0], applications[i]))})
		}
		g.files[folder+"/"+m.name+"/kustomization.yaml"] = g.written(overlay)
		add(all, "resources", m.name)
	}
	g.files[folder+"/kustomization.yaml"] = g.written(all)
	g.parentOf(f.name, folder)
}

// replacements gives the JSON patch between two values of one shape.
func replacements(path string, from, to any) (operations []object) {
	switch to := to.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(to)) {
			operations = append(operations, replacements(path+"/"+key, at(from, key), to[key])...)
		}
	case []any:
		for i, item := range to {
			operations = append(operations, replacements(fmt.Sprint(path, "/", i), from.([]any)[i], item)...)
		}
	default:
		if from != to {
			operations = append(operations, object{"op": "replace", "path": path, "value": to})
		}
	}
	return operations
}
