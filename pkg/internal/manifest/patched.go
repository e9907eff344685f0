package manifest

import (
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/syntax"
)

// Origin says where a patch took a value from.
type Origin struct {
	// Pointer is the JSON pointer that the patch wrote to.
	Pointer string
	Place   finding.Place
}

type origin struct {
	path  string
	place finding.Place
}

// Patched returns the resource with other content, given as JSON. Its fields
// keep their places, but for those that origins name; the last origin wins.
func (r *Resource) Patched(content []byte, origins []Origin) (*Resource, error) {
	root, err := syntax.ParseJSON(content, 0)
	if err != nil {
		return nil, err.Err
	}
	takeLines(&root, r.root, r.root.Line)
	patched := *r
	patched.root = &root
	patched.origins = nil
	patched.Segment = nil
	for _, o := range origins {
		patched.origins = append(patched.origins, origin{path: patched.at(o.Pointer).path, place: o.Place})
	}
	return &patched, nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func (r *Resource) at(pointer string) Field {
	f := r.Root()
	for _, step := range PointerSteps(pointer) {
		items := f.Items()
		i, err := strconv.Atoi(step)
		if step == "-" {
			i, err = len(items)-1, nil
		}
		if err == nil && i >= 0 && i < len(items) {
			f = items[i]
		} else {
			f = f.Get(step)
		}
	}
	return f
}

func takeLines(n, from *syntax.Node, parentLine int32) {
	n.Line = parentLine
	if from != nil {
		n.Line = from.Line
	}
	for i := range n.Kids {
		var counterpart *syntax.Node
		if n.Kind == syntax.Mapping {
			counterpart = from.Get(n.Kids[i&^1].Text)
		} else if from != nil && from.Kind == syntax.Sequence && i < len(from.Kids) {
			counterpart = &from.Kids[i]
		}
		takeLines(&n.Kids[i], counterpart, n.Line)
	}
}

// PointerSteps splits a JSON pointer into its keys and indexes.
func PointerSteps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = pointerEscapes.Replace(step)
	}
	return steps
}
