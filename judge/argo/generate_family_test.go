package argo

import (
	"maps"
	"strings"
)

const (
	argoVersion = "argoproj.io/v1alpha1"
	bootstrap   = "bootstrap" // the folder that someone applies by hand
	tenant      = "tenant-"   // begins each namespace that only an Application gives
)

// The blanks in a family's spec and files, which each member fills in.
const (
	nameBlank     = "_NAME_"
	specTypeBlank = "_SPECTYPE_"
	fileTypeBlank = "_FILETYPE_"
)

// family is some Applications that are made from one spec. Its name is their folder, and begins their names.
type family struct {
	name        string
	members     []member
	spec        object
	memberFiles tree
	maker       string // what turns the spec into Applications
	hasRows     bool   // an edit can add or remove a member
	untyped     bool   // the maker knows only a member's name
	inChart     bool   // the Applications come out of a chart's template
	obstacles   []obstacle

	hasDefaultType bool // its chart makes a whole group of a pool that has only annotations
}

type member struct{ name, specType, fileType string }

func (g *generator) member() member {
	return member{deal(&g.memberNames), deal(&g.types), deal(&g.types)}
}

func (m member) fill(text string) string {
	return strings.NewReplacer(nameBlank, m.name, specTypeBlank, m.specType, fileTypeBlank, m.fileType).Replace(text)
}

func (f *family) filesOf(m member) tree {
	files := tree{}
	for path, text := range f.memberFiles {
		files[m.fill(path)] = m.fill(text)
	}
	return files
}

// The makers.
const (
	byHand         = "Applications, each written out"
	byOverlays     = "one Application file under several overlays"
	byRange        = "a chart that ranges over Applications"
	byList         = "set: list"
	byDirectories  = "set: git directories"
	byFiles        = "set: git files"
	byMatrix       = "set: matrix"
	byMerge        = "set: merge"
	parentInChart  = "app of apps: Helm"
	parentInFolder = "app of apps: directory"
	parentBuilt    = "app of apps: kustomize"
)

func (g *generator) family(name string) {
	f := &family{name: name, memberFiles: tree{}}
	g.families = append(g.families, f)
	for range pick(g, 1, 2, 2, 2, 3) {
		f.members = append(f.members, g.member())
	}
	f.maker = g.oneOf(byHand, byHand, byHand, byHand, byOverlays, byRange, byList, byList, byDirectories, byFiles, byMatrix, byMerge)
	f.untyped = f.maker == byDirectories
	f.hasRows = f.maker != byHand && f.maker != byOverlays
	parent := ""
	if f.maker != byOverlays && f.maker != byRange && g.has("an app of apps", 3) {
		parent = g.oneOf(parentInFolder, parentBuilt, parentInChart)
	}
	f.inChart = f.maker == byRange || parent == parentInChart

	g.drawSpec(f)
	switch f.maker {
	case byHand:
		g.apply(name, parent, f.applications()...)
	case byOverlays:
		g.overlaysOfApplication(f)
	case byRange:
		g.chartOfApplications(f)
	default:
		g.apply(name, parent, g.set(f))
	}
	for _, m := range f.members {
		maps.Copy(g.files, f.filesOf(m))
	}
}

func (g *generator) drawSpec(f *family) {
	var sources []any
	switch g.oneOf("directory", "directory", "kustomize", "kustomize", "kustomize", "helm", "helm", "helm", "helm", "a chart and a kustomization") {
	case "directory":
		sources = g.directorySources(f)
	case "kustomize":
		sources = g.kustomizeSources(f)
	case "helm":
		sources = g.helmSources(f)
	default:
		sources = append(g.helmSources(f), g.kustomizeSources(f)...)
	}
	f.spec = specOf(tenant+f.name+"-"+nameBlank, sources...)
}

func specOf(namespace string, sources ...any) object {
	spec := object{"project": "default", "destination": object{"name": "management", "namespace": namespace}}
	if len(sources) == 1 {
		spec["source"] = sources[0]
	} else {
		spec["sources"] = sources
	}
	return spec
}

func (g *generator) source(path string) object {
	source := object{"repoURL": g.url, "targetRevision": pick(g, "HEAD", "main")}
	if path != "" {
		source["path"] = path
	}
	return source
}

func resource(kind, name string, spec object) object {
	return object{"apiVersion": argoVersion, "kind": kind, "metadata": object{"name": name, "namespace": "argocd"}, "spec": spec}
}

func (f *family) applicationName() string { return f.name + "-" + nameBlank }

func (f *family) applications() (applications []object) {
	text := jsonOf(resource("Application", f.applicationName(), f.spec))
	for _, m := range f.members {
		applications = append(applications, parsed("%s", m.fill(text)))
	}
	return applications
}

// specType gives an instance type for the spec: mostly each member's own, or else one for all.
func (g *generator) specType(f *family) string {
	if f.untyped || g.has("one type for the whole family", 4) {
		return deal(&g.types)
	}
	return specTypeBlank
}

// put writes a file once, or for each member if its path has the blank.
func (g *generator) put(f *family, path, text string) {
	if isOwn(path) {
		f.memberFiles[path] = text
	} else {
		g.files[path] = text
	}
}

func isOwn(path string) bool { return strings.Contains(path, nameBlank) }

// typeFor gives an instance type for a file.
func (g *generator) typeFor(path string) string {
	if isOwn(path) {
		return fileTypeBlank
	}
	return deal(&g.types)
}

// overridePath draws one of the two files by which a source's folder changes its settings.
func (g *generator) overridePath(f *family, folder string) string {
	if g.oneOf(".argocd-source.yaml", ".argocd-source-APP.yaml") == ".argocd-source.yaml" {
		return folder + "/.argocd-source.yaml"
	}
	return folder + "/.argocd-source-" + f.applicationName() + ".yaml"
}
