package build

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// Root is one build: a kustomization that no other includes, a Flux Kustomization or a HelmRelease.
type Root struct {
	Name      string
	Resources []*manifest.Resource
	// Failure says why there are no resources.
	Failure *finding.Finding
	// Unseen has what the build had to leave out.
	Unseen []finding.Finding
	// Files are the manifests that it is made of.
	Files []*manifest.File
	// Function is the config of a capa-annotator among its transformers.
	Function manifest.Field
	// RunsFunction says that the function sees the final result, so the root needs no patch.
	RunsFunction bool

	tree *Tree
	// deployer is the Flux resource behind the root, and parent the root that built it.
	deployer *manifest.Resource
	parent   *Root
	// top is the outermost of layers. It is nil if nothing can be built.
	top    *layer
	layers []*layer
	// virtual has, by folder, the layers that exist only in this build.
	virtual map[string]*layer
	texts   map[string]func() []byte
	// substitute is Flux's postBuild, or nil.
	substitute func(string) (string, error)
	// lacksConfig says that a ConfigMap was not found, which a later root may generate.
	lacksConfig bool
	// hidesFiles says that some of its files could not be found.
	hidesFiles bool
	stages     map[*manifest.Resource]stage
}

func (t *Tree) newRoot(name string) *Root {
	return &Root{Name: name, tree: t, virtual: map[string]*layer{}, texts: map[string]func() []byte{}}
}

// Place is where the root is declared.
func (r *Root) Place() finding.Place {
	if r.deployer != nil {
		return r.deployer.Root().Place()
	}
	return finding.Place{Resource: &finding.Resource{File: r.tree.nameOf(r.top.path)}, Line: 1}
}

func (r *Root) layerIn(folder string) *layer {
	if l := r.virtual[folder]; l != nil {
		return l
	}
	return r.tree.layerIn(folder)
}

func (r *Root) fail(f finding.Finding) { r.Failure = cmp.Or(r.Failure, &f) }

// gather finds the root's layers and files.
func (r *Root) gather() {
	if r.top != nil {
		runs := r.walk(r.top, false, nil)
		r.RunsFunction = runs && r.deployer == nil
	}
}

// walk reports whether the function runs after all that the layer does.
func (r *Root) walk(l *layer, isPlugin bool, trail []*layer) (runsFunction bool) {
	if slices.Contains(trail, l) {
		last := trail[len(trail)-1]
		r.fail(
			finding.BuildFailed.At(
				placeIn(last.at),
				"there is a cycle: this includes %s, which includes it",
				r.tree.nameOf(l.path),
			),
		)
		r.hidesFiles = true
		return false
	}
	if slices.Contains(r.layers, l) {
		return isPlugin && r.Function.Exists()
	}
	r.layers = append(r.layers, l)
	r.Unseen = append(r.Unseen, l.unseen...)
	r.Function = r.Function.Or(l.function)
	if l.failure != nil {
		r.fail(*l.failure)
		r.hidesFiles = true
	}
	trail = append(trail, l)
	runsFunction = l.function.Exists()
	for _, path := range l.plugins {
		runsFunction = r.visit(path, true, trail) || runsFunction
	}
	running := 0
	for _, path := range l.includes {
		if r.visit(path, isPlugin, trail) {
			running++
		}
	}
	r.checkPatches(l)
	onlyGathers := len(l.patches)+len(l.spec.Components)+len(l.spec.Replacements)+len(l.spec.Transformers) == 0
	return runsFunction || running > 0 && (isPlugin || onlyGathers && running == len(l.includes))
}

func (r *Root) visit(path string, isPlugin bool, trail []*layer) (runsFunction bool) {
	if l := r.layerIn(path); l != nil {
		return r.walk(l, isPlugin, trail)
	}
	file := r.tree.parse(path)
	if file.err != nil {
		if exists(path) && !isFolder(path) { // for the rest, kustomize has the better message
			r.fail(manifest.FindingOf(finding.BuildFailed, file.err))
		}
		r.hidesFiles = true
		return false
	}
	r.Files = append(r.Files, file.File)
	if !isPlugin {
		r.texts[path] = func() []byte { return r.tree.tracedText(path) }
		return false
	}
	configs := sortPlugins(file.File)
	r.texts[path] = func() []byte { return configs.builtin }
	r.Function = r.Function.Or(configs.function)
	for _, other := range configs.others {
		r.Unseen = append(r.Unseen, finding.NotRendered.At(other.Root().Place(), "this plugin is not run"))
	}
	return configs.function.Exists()
}

// checkPatches keeps from kustomize what our own parser refuses, such as aliases without end.
func (r *Root) checkPatches(l *layer) {
	for _, entry := range l.patches {
		path := patchPath(l.folder, entry)
		if path != "" && !exists(path) {
			continue
		}
		if _, err := r.tree.patchDocuments(l, entry); err != nil {
			r.fail(manifest.FindingOf(finding.BuildFailed, err))
		} else if path != "" {
			r.texts[path] = func() []byte { return r.tree.parse(path).Text }
		}
	}
}

func (r *Root) build() {
	if r.top == nil || r.Failure != nil {
		return
	}
	var err error
	r.Resources, r.stages, err = r.resourcesWith(nil)
	if err == nil {
		return
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	for _, top := range r.tree.tops {
		message = strings.ReplaceAll(message, top+string(filepath.Separator), "")
	}
	if r.Unseen != nil || strings.Contains(message, errOffline.Error()) {
		r.Failure = new(
			finding.NotRendered.At(
				r.Place(),
				"it does not build without what is left out, so its files are read as they stand: %s",
				message,
			),
		)
	} else {
		r.fail(finding.BuildFailed.At(r.Place(), "kustomize: %s", message))
	}
}

var groupAPIs = regexp.MustCompile(
	`cluster\.x-k8s\.io|machine\.openshift\.io|kind: *"?(Machine(Deployment|Pool|Set)|AWS\w*Machine)`,
)

// MayHoldGroups reports whether a root that was not seen whole could have a node group.
func (r *Root) MayHoldGroups() bool {
	mentions := func(file *manifest.File) bool { return groupAPIs.Match(file.Text) }
	mentionsInLayer := func(l *layer) bool {
		return l.at.Exists() && l.at.Resource().Source != nil && mentions(l.at.Resource().Source)
	}
	return r.hidesFiles || slices.ContainsFunc(r.Files, mentions) || slices.ContainsFunc(r.layers, mentionsInLayer)
}
