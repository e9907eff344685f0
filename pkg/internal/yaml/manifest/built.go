package manifest

import (
	"cmp"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Built returns the resource as a build left it, given as JSON. setter is asked for the
// field that set each value that is not the resource's own, and findings then land there.
func (r *Resource) Built(content []byte, setter func(steps []string, value string) Field) (*Resource, error) {
	root, err := syntax.ParseJSON(content, 0)
	if err != nil {
		return nil, err.Err
	}
	takeLines(&root, r.root, r.root.Line)
	built := newResource(&root, r.File)
	built.Order = r.Order
	built.hosted = r.hosted
	built.Original = r
	own := r.root
	if r.hosted { // a chart's output has no lines of the user's
		own = nil
	}
	built.traceValues(&root, own, nil, setter)
	return built, nil
}

// traceValues gives the first setter that it finds, which stands for a whole new block too.
func (r *Resource) traceValues(n, own *syntax.Node, steps []string, setter func([]string, string) Field) (first Field) {
	if !n.IsCollection() && (own == nil || own.Text != n.Text) {
		first = setter(steps, n.Text)
	}
	for i := range n.Kids {
		switch {
		case n.Kind == syntax.Sequence:
			first = first.Or(r.traceValues(&n.Kids[i], itemOf(own, i), append(steps, strconv.Itoa(i)), setter))
		case i%2 == 1:
			key := n.Kids[i-1].Text
			first = first.Or(r.traceValues(&n.Kids[i], own.Get(key), append(steps, key), setter))
		}
	}
	if first.Exists() && (!n.IsCollection() || own == nil && !r.hosted) {
		r.move(pathOf(steps), first.Place())
	}
	return first
}

func (r *Resource) move(path string, to finding.Place) {
	there := r.Resource
	there.File = to.Resource.File
	there.Order = to.Resource.Order
	if r.moved == nil {
		r.moved = map[string]finding.Place{}
	}
	r.moved[path] = finding.Place{Resource: &there, Line: to.Line}
}

// Leaves calls visit for each scalar in a field.
func (f Field) Leaves(steps []string, visit func(steps []string, leaf Field)) {
	for key, value := range f.Entries() {
		value.Leaves(append(steps, key), visit)
	}
	for i, item := range f.Items() {
		item.Leaves(append(steps, strconv.Itoa(i)), visit)
	}
	if f.Exists() && !f.node.IsCollection() {
		visit(steps, f)
	}
}

// InFile gives the resource that this one was built from, or else this one.
func (r *Resource) InFile() *Resource { return cmp.Or(r.Original, r) }

// While kustomize builds, these annotations list a resource's history, oldest first.
const (
	PreviousNames      = "internal.config.kubernetes.io/previousNames"
	PreviousNamespaces = "internal.config.kubernetes.io/previousNamespaces"
	Prefixes           = "internal.config.kubernetes.io/prefixes"
	Suffixes           = "internal.config.kubernetes.io/suffixes"
)

// Making gives the resource that this one makes from a tree of its own lines, as from a template.
func (r *Resource) Making(root syntax.Node) *Resource {
	made := newResource(&root, r.File)
	made.Order = r.Order
	made.hosted = r.hosted
	made.Original = r.InFile()
	return made
}

// DefaultTo gives a built resource a namespace, if it has none.
func (r *Resource) DefaultTo(namespace string) {
	metadata := r.root.Get("metadata")
	if r.Namespace != "" || namespace == "" || metadata == nil || metadata.Kind != syntax.Mapping {
		return
	}
	r.Namespace = namespace
	value := syntax.NewString(namespace)
	value.Line = metadata.Line
	if empty := metadata.Get("namespace"); empty != nil {
		*empty = value
	} else {
		metadata.Put("namespace", value)
	}
}
