package argo

import "strings"

// home is a place that holds values.
type home int

const (
	chartDefaults home = iota
	sharedFile
	ownFile // a values file or an override file
	inSpec
	sharedOverride
)

// release is the settings of a Helm source, drawn from the weakest to the strongest.
type release struct {
	*generator
	family     *family
	chart      chart
	settings   object
	hasRef     bool
	hasOwnFile bool
	inlineHome home // of the inline values
	poolsHome  home // of the strongest values that have pools
}

func (g *generator) helmSources(f *family) []any {
	r := &release{generator: g, family: f, chart: g.chart(f.name + "/chart"), settings: object{}, inlineHome: inSpec}
	r.hasRef = g.has("helm: values from a $ref source", 4)
	r.valueFiles()
	r.inlineValues()
	r.parameters()
	r.names()
	if g.has("helm: an override file", 3) {
		r.override()
	}
	r.noteObstacles()
	f.hasDefaultType = r.chart.defaultType != ""

	source := g.source(r.chart.folder)
	if len(r.settings) > 0 {
		source["helm"] = r.settings
	}
	if !r.hasRef {
		return []any{source}
	}
	ref := g.source("")
	ref["ref"] = "values"
	return shuffled(g, []any{source, ref})
}

// spell gives a file below the family's folder as an Application names it.
func (r *release) spell(path string) string {
	if strings.Contains(path, r.family.applicationName()) && r.has("helm: $ARGOCD_APP_NAME in a path", 3) {
		path = strings.ReplaceAll(path, r.family.applicationName(), "${ARGOCD_APP_NAME}")
	}
	switch {
	case r.hasRef:
		return "$values/" + r.family.name + "/" + path
	case r.has("helm: a path from the repository's root", 3):
		return "/" + r.family.name + "/" + path
	case strings.HasPrefix(path, "chart/"):
		return strings.TrimPrefix(path, "chart/")
	}
	return "../" + path
}

func (r *release) putValues(path string) {
	r.hasOwnFile = r.hasOwnFile || isOwn(path)
	text := r.comment() + "\nowner: platform\n"
	if !r.has("helm: a values file with no pools", 5) {
		text = r.written(r.valuesWith(r.chart, r.typeFor(path)))
		r.poolsHome = sharedFile
		if isOwn(path) {
			r.poolsHome = ownFile
		}
	}
	r.put(r.family, r.family.name+"/"+path, text)
}

func (r *release) valueFiles() {
	var names []string
	if r.has("helm: a shared values file", 2) {
		names = append(names, "common")
	}
	if r.has("helm: an exclusive values file", 3) || !r.has("helm: no exclusive values file", 2) {
		names = append(names, r.family.applicationName())
	}
	folder := pick(r.generator, "values/", "values/", "chart/env/")
	for _, name := range shuffled(r.generator, names) {
		path := folder + name + ".yaml"
		if r.has("helm: a glob of values files", 5) {
			r.putValues(folder + name + "/1.yaml")
			r.putValues(folder + name + "/2.yaml")
			path = folder + name + pick(r.generator, "/*.yaml", "/**/*.yaml")
		} else {
			r.putValues(path)
		}
		add(r.settings, "valueFiles", r.spell(path))
	}
	if r.has("helm: a missing values file", 4) {
		add(r.settings, "valueFiles", r.spell(folder+"absent-"+nameBlank+".yaml"))
		if !r.has("helm: a missing values file is not ignored", 3) {
			r.settings["ignoreMissingValueFiles"] = true
		}
	}
}

func (r *release) inlineValues() {
	if r.has("helm: values as text", 4) {
		r.settings["values"] = r.written(r.valuesWith(r.chart, r.specType(r.family)))
		r.poolsHome = inSpec
	}
	if r.has("helm: valuesObject", 4) {
		r.settings["valuesObject"] = r.valuesWith(r.chart, r.specType(r.family))
		r.poolsHome = inSpec
	}
}

// takesParameters is false where a parameter would replace the chart's own list with one nameless pool.
func (r *release) takesParameters() bool { return !r.chart.hasList || r.poolsHome != chartDefaults }

func (r *release) parameters() {
	if !r.takesParameters() {
		return
	}
	if r.has("helm: parameters", 4) {
		parameter := object{"name": r.typeKey(r.chart), "value": r.specType(r.family)}
		if pick(r.generator, true, false) {
			parameter["forceString"] = true
		}
		add(r.settings, "parameters", parameter)
	}
	if r.has("helm: fileParameters", 6) {
		path := pick(r.generator, "types/all.txt", "types/"+r.family.applicationName()+".txt")
		r.put(r.family, r.family.name+"/"+path, r.typeFor(path))
		add(r.settings, "fileParameters", object{"name": r.typeKey(r.chart), "path": r.spell(path)})
	}
}

func (r *release) names() {
	if r.has("helm: releaseName", 4) {
		r.settings["releaseName"] = pick(r.generator, "pools", "pools-"+nameBlank)
	}
	if r.has("helm: namespace", 6) {
		r.settings["namespace"] = tenant + "set-" + nameBlank
	}
	if r.has("helm: $ARGOCD_APP_ variables in a parameter", 6) {
		add(r.settings, "parameters", object{"name": "prefix", "value": "${ARGOCD_APP_PROJECT_NAME}-$ARGOCD_APP_NAMESPACE"})
	}
}

func (r *release) override() {
	path, override := r.overridePath(r.family, r.chart.folder), object{}
	// A parameter for a list needs values that have the list.
	needsItsFiles := r.chart.hasList && (r.settings["parameters"] != nil || r.settings["fileParameters"] != nil)
	switch {
	case !needsItsFiles && r.has("helm: an override file has valueFiles", 3):
		r.replaceValueFiles(override, isOwn(path))
	case r.takesParameters() && r.has("helm: an override file has parameters", 2):
		add(override, "parameters", object{"name": r.typeKey(r.chart), "value": r.typeFor(path)})
	default:
		override["valuesObject"] = r.valuesWith(r.chart, r.typeFor(path))
		r.inlineHome = sharedOverride
		if isOwn(path) {
			r.inlineHome = ownFile
		}
		r.poolsHome = r.inlineHome
	}
	r.put(r.family, path, r.written(object{"helm": override}))
}

// replaceValueFiles hides the Application's own list, so a write into one of those files would do nothing.
func (r *release) replaceValueFiles(override object, own bool) {
	wasInSpec := r.poolsHome == inSpec
	r.hasOwnFile, r.poolsHome = false, chartDefaults
	path := "values/instead.yaml"
	if own {
		path = "values/instead-" + nameBlank + ".yaml"
	}
	r.putValues(path)
	add(override, "valueFiles", "../"+path)
	if wasInSpec {
		r.poolsHome = inSpec
	}
}

// noteObstacles works out which values can take the annotations, and what is in the way there.
func (r *release) noteObstacles() {
	f := r.family
	if !r.chart.hasValuesPath {
		f.meets(noValuesPath, always)
	}
	place := r.inlineHome
	switch {
	case r.chart.hasList:
		place = r.poolsHome
	case r.hasOwnFile:
		place = ownFile
	}
	switch place {
	case chartDefaults:
		f.meets(sharedList, always)
	case sharedFile:
		f.meets(sharedList, ifSeveral)
	case sharedOverride:
		f.meets(noOwnValues, ifFiguresDiffer)
		if r.chart.hasList {
			f.meets(sharedList, ifSeveral)
		}
	case inSpec:
		if f.inChart {
			f.meets(madeByChart, always)
		}
		if f.maker != byHand {
			f.meets(noOwnValues, ifFiguresDiffer)
		}
		textDiffers := r.settings["valuesObject"] == nil && strings.Contains(textAt(r.settings, "values"), specTypeBlank)
		if f.maker == byOverlays && textDiffers {
			f.meets(hiddenValues, ifSeveral)
		}
	}
}
