package argo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const overridePrefix, overrideSuffix = ".argocd-source", ".yaml"

// IsOverride goes by a file's name.
func IsOverride(name string) bool {
	return strings.HasPrefix(name, overridePrefix) && strings.HasSuffix(name, overrideSuffix)
}

// readOverrides lays the files in the source's folder over its settings.
func (o *origin) readOverrides() {
	o.settings = setting{o.field}
	o.readOverride(overridePrefix + overrideSuffix)
	o.readOverride(overrideOf(cmp.Or(o.guessedName, o.instanceName())))
	if o.hasOverride(o.resource.Name) && o.hasOverride(o.qualifiedName()) && !o.isAtHome() {
		const unclear = "it has an override file with its namespace in the name and one without; remove the one that Argo CD does not read"
		o.Lack(source.ChangesNodes, source.At(o.field.Place(), unclear))
	}
}

func overrideOf(name string) string { return overridePrefix + "-" + name + overrideSuffix }

func (o *origin) hasOverride(name string) bool {
	return o.tree().Has(filepath.Join(o.folder, overrideOf(name)))
}

func (o *origin) readOverride(name string) {
	path := o.tree().Real(filepath.Join(o.folder, name))
	if !o.tree().Has(path) || o.tree().IsFolder(path) {
		return
	}
	o.reads = append(o.reads, path)
	file, err := o.tree().Parse(path)
	if err != nil {
		o.FailOn(err)
		return
	}
	if documents := file.Documents(); len(documents) > 0 && documents[0].Exists() {
		checkFields(&o.Faults, documents[0], sourceKind, "an override file's source")
		o.settings = append(o.settings, documents[0])
	}
}

// instanceName has the namespace in it if that is not Argo CD's own. Nothing in git says which that is, but a file may show it.
func (o *origin) instanceName() string {
	if !o.isAtHome() && o.folder != "" && o.hasOverride(o.qualifiedName()) {
		return o.qualifiedName()
	}
	return o.resource.Name
}

func (a *application) qualifiedName() string { return a.resource.Namespace + "_" + a.resource.Name }

// isAtHome reports whether the Application is in a namespace that Argo CD is installed in by default.
func (a *application) isAtHome() bool {
	return slices.Contains([]string{"", "argocd", "openshift-gitops"}, a.resource.Namespace)
}

// holderOf gives the source, as a file has it, whose value for some keys counts.
func (o *origin) holderOf(keys ...string) manifest.Target {
	for _, override := range slices.Backward(o.settings[1:]) {
		if override.Get(keys...).Exists() {
			return manifest.Target{Resource: override.Resource()}
		}
	}
	return o.ownHolderOf(keys...)
}

// ownHolderOf leaves the override files aside. A generator's template counts for what it gives, and a list of sources is given whole.
func (o *origin) ownHolderOf(keys ...string) manifest.Target {
	given := slices.Concat(o.steps, keys)
	if o.isAmongSeveral() {
		given = o.steps[:1]
	}
	for _, spec := range o.specs[:len(o.specs)-1] {
		if at := spec.Below(given...); at.Exists() && !isZero(new(at.Field().Node())) {
			return spec.Below(o.steps...)
		}
	}
	return o.specs[len(o.specs)-1].Below(o.steps...)
}
