package argo

import "maps"

// rows is a generator of a set, and the keys under which it gives a member's name and type.
type rows struct {
	generator        object
	nameKey, typeKey string
}

// dialect gives the expression for a key.
type dialect func(key string) string

func (g *generator) set(f *family) object {
	spec, value := object{}, dialect(func(key string) string { return "{{" + key + "}}" })
	if g.oneOf("set: the default dialect", "set: goTemplate") == "set: goTemplate" {
		spec["goTemplate"], spec["goTemplateOptions"] = true, []any{"missingkey=error"}
		function := pick(g, "", " | lower", " | trim")
		value = func(key string) string { return "{{ ." + key + function + " }}" }
	}

	members := f.members
	var spare member
	if g.has("set: a selector", 3) {
		spare = g.member()
		members = append([]member{spare}, members...)
	}
	r := g.rows(f, members, value)
	add(spec, "generators", r.generator)
	if spare.name != "" {
		r.generator["selector"] = parsed("matchExpressions: [{key: %s, operator: NotIn, values: [%s]}]", r.nameKey, spare.name)
		maps.Copy(g.files, f.filesOf(spare))
	}

	blanks := member{name: value(r.nameKey), specType: value(r.typeKey)}
	spec["template"] = blanks.template(object{"name": f.applicationName()}, f.spec)
	if r.nameKey == "name" && g.has("set: a generator's own template", 3) {
		extra := g.member()
		blanks.specType = deal(&g.types)
		list := object{"elements": elementsOf(extra), "template": blanks.template(object{}, f.spec)}
		add(spec, "generators", object{"list": list})
		maps.Copy(g.files, f.filesOf(extra))
	}
	return resource("ApplicationSet", f.name, spec)
}

func (m member) template(metadata, spec object) object {
	return parsed("%s", m.fill(jsonOf(object{"metadata": metadata, "spec": spec})))
}

func elementsOf(members ...member) (elements []any) {
	for _, m := range members {
		elements = append(elements, object{"name": m.name, "type": m.specType})
	}
	return elements
}

func listOf(elements ...any) object { return object{"list": object{"elements": elements}} }

func (g *generator) rows(f *family, members []member, value dialect) rows {
	folder := f.name + "/members/"
	switch f.maker {
	case byDirectories:
		generator := g.gitDirectories(f, folder)
		if g.has("set: pathParamPrefix", 2) {
			under(generator, "git")["pathParamPrefix"] = "cluster"
			return rows{generator, "cluster.path.basename", ""}
		}
		return rows{generator, "path.basenameNormalized", ""}
	case byFiles:
		generator := g.gitFiles(f, folder+pick(g, "*/config", "*")) // a star crosses a slash
		if g.has("set: a generator's values", 2) {
			under(generator, "git")["values"] = object{"size": value("node.type")}
			return rows{generator, "path.basename", "values.size"}
		}
		return rows{generator, "path.basename", "node.type"}
	case byMatrix:
		if g.has("set: a matrix whose second generator reads the first", 2) {
			return rows{nested("matrix", listOf(elementsOf(members...)...), g.gitFiles(f, folder+value("name")+"/config")), "name", "node.type"}
		}
		return rows{nested("matrix", g.gitDirectories(f, folder), listOf(object{"type": deal(&g.types)})), "path.basename", "type"}
	case byMerge:
		var defaults []any
		for _, m := range members {
			defaults = append(defaults, object{"name": m.name, "type": deal(&g.types)})
		}
		unmatched := member{name: "nowhere", specType: deal(&g.types)}
		merge := nested("merge", listOf(defaults...), listOf(elementsOf(f.members[0], unmatched)...))
		add(under(merge, "merge"), "mergeKeys", "name")
		return rows{merge, "name", "type"}
	}
	return rows{listOf(elementsOf(members...)...), "name", "type"}
}

func nested(kind string, generators ...any) object {
	return object{kind: object{"generators": generators}}
}

func (g *generator) git(key string, items ...any) object {
	return object{"git": object{"repoURL": g.url, "revision": pick(g, "HEAD", "main"), key: items}}
}

func (g *generator) gitDirectories(f *family, folder string) object {
	f.memberFiles[folder+nameBlank+"/docs/README.md"] = "A cluster.\n"
	directories := []any{object{"path": folder + "*"}}
	if g.has("set: an excluded directory", 2) {
		g.files[folder+"retired/README.md"] = "No longer a cluster.\n"
		directories = shuffled(g, append(directories, object{"path": folder + "retired", "exclude": true}))
	}
	return g.git("directories", directories...)
}

func (g *generator) gitFiles(f *family, pattern string) object {
	config := object{"node": object{"type": specTypeBlank}}
	extension, text := ".yaml", yamlOf(config)
	if pick(g, true, false) {
		extension, text = ".json", jsonOf(config)
	}
	f.memberFiles[f.name+"/members/"+nameBlank+"/config"+extension] = text
	return g.git("files", object{"path": pattern + extension})
}
