package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Resource is one Kubernetes object.
type Resource struct {
	finding.Resource
	// Group is the API group, without the version.
	Group string

	root *syntax.Node
	// Source is the file that was parsed, if one was.
	Source *File
	// Steps lead from the segment's root to this one.
	Segment *syntax.Segment
	Steps   []string
	// Template is the name that a piped build gives its file, or "".
	Template string
	// hosted says that the lines are a host's, and not those of the user's file.
	hosted  bool
	origins map[string]origin
	// Unpatched is the resource that this one was patched from, or nil.
	Unpatched *Resource
	// Original is the resource that this one was built from, or nil.
	Original *Resource
	// moved has the places of the values that a build set.
	moved map[string]finding.Place
	// unfilled is the resource before its variables were filled in, or nil.
	unfilled *Resource
	// embedding is set for a document inside a string.
	embedding *embedding
}

func newResource(root *syntax.Node, file string) *Resource {
	metadata := root.Get("metadata")
	r := &Resource{root: root, Resource: finding.Resource{
		APIVersion: syntax.TextOf(root.Get("apiVersion")),
		Kind:       syntax.TextOf(root.Get("kind")),
		Namespace:  syntax.TextOf(metadata.Get("namespace")),
		Name:       syntax.TextOf(metadata.Get("name")),
		File:       file,
	}}
	r.Group = GroupOf(r.APIVersion)
	return r
}

// GroupOf drops the version from an apiVersion.
func GroupOf(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

func (r *Resource) markHosted() {
	r.hosted = true
	r.File = cmp.Or(r.Annotation(kioutil.PathAnnotation), r.Annotation("config.kubernetes.io/path"))
	if r.File != "" {
		r.Index, _ = strconv.Atoi(cmp.Or(r.Annotation(kioutil.IndexAnnotation), r.Annotation("config.kubernetes.io/index")))
	}
}

// Is matches on group and kind, never on version.
func (r *Resource) Is(group, kind string) bool { return r.Kind == kind && r.Group == group }

// MayBeIn reports whether the resource can end up in a namespace. Either may be left for whoever applies it.
func (r *Resource) MayBeIn(namespace string) bool {
	return r.Namespace == namespace || r.Namespace == "" || namespace == ""
}

// Annotation gives one annotation's value, or "".
func (r *Resource) Annotation(key string) string {
	return syntax.TextOf(r.root.Get("metadata").Get("annotations").Get(key))
}

// Root is the whole resource as a field.
func (r *Resource) Root() Field { return Field{resource: r, node: r.root, line: r.root.Line} }

// Get is short for Root().Get.
func (r *Resource) Get(keys ...string) Field { return r.Root().Get(keys...) }

// DuplicateKey reports a key that stands twice in one mapping. Tools disagree
// on which of the two counts, so nothing can be derived from such a resource.
func (r *Resource) DuplicateKey() *finding.Finding {
	first, second := r.root.DuplicateKey()
	if first == nil {
		return nil
	}
	place := Field{resource: r, line: second.Line}.Place()
	if r.hosted {
		return new(finding.InputInvalid.At(place, "the key %q stands twice in one mapping; remove one", first.Text))
	}
	const repeated = "the key %q is already on line %d; remove one of the two"
	return new(finding.InputInvalid.At(place, repeated, first.Text, first.Line))
}

// Target is a place in a resource that can be edited.
type Target struct {
	Resource *Resource
	// Path holds the keys and list indexes that lead to it.
	Path []string
}

// Below descends from the target.
func (t Target) Below(steps ...string) Target {
	return Target{Resource: t.Resource, Path: slices.Concat(t.Path, steps)}
}

// Spec gives the spec, or of a template the spec that it holds.
func (r *Resource) Spec() Field {
	if strings.HasSuffix(r.Kind, "Template") {
		return r.Get("spec", "template", "spec")
	}
	return r.Get("spec")
}

// Field gives what the target holds now.
func (t Target) Field() Field {
	field := t.Resource.Root()
	for _, step := range t.Path {
		field = field.Step(step)
	}
	return field
}

// Exists reports whether a target leads to a value.
func (t Target) Exists() bool {
	field := t.Resource.Root()
	for _, step := range t.Path {
		if i, err := strconv.Atoi(step); err == nil && field.IsList() && i >= field.Len() {
			return false
		}
		field = field.Step(step)
	}
	return field.Exists()
}
