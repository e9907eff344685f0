package argo

func (g *generator) directorySources(f *family) []any {
	folder := f.name + "/manifests"
	if g.has("directory: a folder for each Application", 2) {
		folder += "/" + nameBlank
	}
	source, main := g.source(folder), g.group()
	sources := []any{source}
	g.put(f, folder+"/pool-main.yaml", main.withoutTemplate())

	template := folder + "/pool-template.yml"
	switch {
	case g.has("directory: the template in a second source", 4):
		template = f.name + "/templates/" + nameBlank + "/template.yaml"
		sources = append(sources, g.source(f.name+"/templates/"+nameBlank))
		g.put(f, template, main.templateOf(fileTypeBlank))
	case g.has("directory: the destination's namespace picks the template", 3):
		template = folder + "/pool-template-" + nameBlank + ".yaml"
		g.put(f, template, inNamespace(main.templateOf(fileTypeBlank), tenant+f.applicationName()))
	default:
		g.put(f, template, main.templateOf(g.typeFor(template)))
	}
	if !isOwn(folder) {
		f.meets(needsPatch, ifFiguresDiffer)
	}

	settings := g.directorySettings(f, folder, main)
	switch {
	case len(settings) == 0:
	case g.has("directory: settings in an override file", 3):
		g.put(f, g.overridePath(f, folder), g.written(object{"directory": settings}))
	default:
		source["directory"] = settings
	}
	return sources
}

func (g *generator) directorySettings(f *family, folder string, main group) object {
	settings := object{}
	// What is left out would show if it were read: a group of its own, or another type for the main one.
	leftOut := func() string {
		if g.has("directory: a rival template is left out", 3) {
			return main.templateOf(deal(&g.types))
		}
		return g.group().of(deal(&g.types))
	}
	if g.has("directory: a subfolder", 2) {
		g.put(f, folder+"/more/pool-more.yaml", g.group().of(deal(&g.types)))
		if g.has("directory: recurse", 2) {
			settings["recurse"] = true
		}
	}
	if g.has("directory: include", 3) {
		settings["include"] = pick(g, "*pool-*", "{pool-*,more/*.yaml}")
		g.put(f, folder+"/sketch.yaml", leftOut())
	}
	if g.has("directory: exclude", 3) {
		settings["exclude"] = pick(g, "*-was.yaml", "{pool-was.yaml,none}")
		g.put(f, folder+"/pool-was.yaml", leftOut())
	}
	if g.has("directory: the skip marker", 3) {
		g.put(f, folder+"/pool-unused.yaml", "# +argocd:skip-file-rendering\n"+leftOut())
	}
	return settings
}
