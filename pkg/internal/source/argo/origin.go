package argo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// origin is one of an Application's sources. It collects the faults that are met in reading it.
type origin struct {
	*application
	source.Faults
	// field is the source as the Application has it, and steps lead to that from the spec.
	field manifest.Field
	steps []string

	// top is the repository's root, and folder the source's. settings and reads take in its override files.
	top, folder string
	settings    setting
	reads       []string
	// isElsewhere says that its files are another repository's, but for those that it borrows.
	isElsewhere bool
	// guessedName is the one whose override file a guess takes, or "".
	guessedName string
}

func (o *origin) isAmongSeveral() bool { return o.steps[0] == "sources" }

// parts gives none for a source that only lends its files. A guess may give many.
func (o *origin) parts() []source.Root {
	path := o.field.Get("path")
	if path.Text() == "" && o.field.Get("chart").Text() == "" {
		if o.isAmongSeveral() {
			return nil
		}
		o.Fail(o.field.Place(), "its source has neither a path nor a chart")
		return []source.Root{source.Unseen(source.Outline{MentionsGroups: o.showsGroups()}, o.Faults)}
	}
	o.top = o.tree().TopFor(o.Resource.InFile().File, path.Text())
	if o.row.unknown != nil {
		return o.guessedParts()
	}
	return []source.Root{o.partIn(o.namedFolder())}
}

// namedFolder gives "" for a path that leads to none in the repository.
func (o *origin) namedFolder() string {
	path := o.Vars.Fill(o.field.Get("path").Text())
	folder := filepath.Join(o.top, filepath.FromSlash(path))
	if strings.HasPrefix(path, "/") || !source.Within(o.top, folder) || o.field.Get("chart").Text() != "" {
		return ""
	}
	return folder
}

func (o *origin) partIn(folder string) source.Root {
	if folder != "" && o.tree().IsFolder(folder) && o.tree().Contains(o.tree().Real(folder)) {
		o.folder = o.tree().Real(folder)
	}
	o.settings = setting{o.field}
	ownership, isThisRepository := o.ownershipOf(o.field, "targetRevision", o.row)
	switch {
	case !ownership.IsOurs():
		return o.foreign(ownership, isThisRepository)
	case o.folder == "":
		absent := source.At(o.field.Get("path").Place(), "its path is not in this repository")
		return o.unbuilt(source.Gap{Problem: absent, Effect: source.ChangesNodes}, source.Outline{})
	}
	return o.local()
}

// The types of a source, by the name of their blocks.
const (
	kustomizeType = "kustomize"
	helmType      = "helm"
	directoryType = "directory"
	pluginType    = "plugin"
)

// local is the part that the tree gives.
func (o *origin) local() source.Root {
	checkFields(&o.Faults, o.field, sourceKind, "an Application's source")
	o.readOverrides()
	types := slices.DeleteFunc([]string{pluginType, kustomizeType, helmType, directoryType}, o.lacksBlock)
	if len(types) > 1 {
		o.Fail(o.settings.get(types[1]).field().Place(), "a source has one type, and this has %s; remove one", strings.Join(types, " and "))
	}
	chosen := o.discoveredType()
	if len(types) > 0 {
		chosen = types[0]
	}
	switch chosen {
	case pluginType:
		return o.plugin()
	case kustomizeType:
		return o.kustomization()
	case helmType:
		return o.release()
	}
	return o.directory(o.settings.get(directoryType))
}

// switches are the settings of kustomize that say only how another applies.
var switches = []string{"forceCommonLabels", "forceCommonAnnotations", "commonAnnotationsEnvsubst", "labelWithoutSelector", "labelIncludeTemplates"}

// lacksBlock takes one in the Application that sets nothing for absent, as Argo CD does.
func (o *origin) lacksBlock(name string) bool {
	block := o.field.Get(name)
	if o.settings[1:].get(name) != nil || name == pluginType && block.Exists() || block.Get("valuesObject").Exists() {
		return false
	}
	for key, value := range block.Entries() {
		if !isZero(new(value.Node())) && !slices.Contains(switches, key) {
			return false
		}
	}
	return true
}

func (o *origin) discoveredType() string {
	switch {
	case kustomize.FileIn(o.tree(), o.folder) != "":
		return kustomizeType
	case o.tree().Has(filepath.Join(o.folder, chart.Metadata)):
		return helmType
	}
	return directoryType
}
