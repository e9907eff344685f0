package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/text/transform"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// File is a parsed stream of documents.
type File struct {
	Name string
	// Path is absolute, with links resolved. It is set for the regular files that a command names or finds.
	Path string
	// StablePath leads to it from the folder that holds all that the command names, and so is the same in every checkout.
	StablePath string
	// Resources has every document and list item with an apiVersion and a kind.
	Resources []*Resource
	// Templated says that a `{{ … }}` stands where a value should.
	Templated bool
	// HasMAC says that SOPS has signed a document.
	HasMAC bool

	// Data is the file as it was read, and Text what [Decoder] makes of it.
	Data, Text []byte
	Parsed     []syntax.Document
}

func parseFile(name string, data []byte) (*File, error) {
	text, _, err := transform.Bytes(Decoder(), data)
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	if bytes.Equal(text, data) {
		text = data // one copy in memory
	}
	documents, fault := syntax.Parse(text)
	if fault != nil {
		return nil, &Error{File: name, Line: fault.Line, Err: fault.Err}
	}
	f := &File{Name: name, Data: data, Text: text, Parsed: documents}
	for i := range documents {
		if err := f.collectDocument(&documents[i]); err != nil {
			return nil, err
		}
	}
	if f.IsResourceList() {
		for _, r := range f.Resources {
			r.markHosted()
		}
	}
	return f, nil
}

func (f *File) collectDocument(d *syntax.Document) error {
	// With one of these twice, there is no telling what the document holds.
	if first, second := d.Root.OwnDuplicateKey(); first != nil &&
		(first.Text == "kind" || first.Text == "apiVersion" || syntax.IsList(&d.Root)) {
		err := fmt.Errorf("the key %q is already on line %d; is a --- missing?", first.Text, first.Line)
		return &Error{File: f.Name, Line: int(second.Line), Err: err}
	}
	f.HasMAC = f.HasMAC || d.Root.Get("sops").Get("mac") != nil
	items := d.Root.Get("items")
	if isResourceList(&d.Root) && items != nil && items.Kind != syntax.Sequence && items.Kind != syntax.Null {
		return &Error{File: f.Name, Line: int(items.Line), Err: errors.New("the items of a ResourceList must be a list")}
	}
	if d.Items == nil {
		f.collect(d.Whole, &d.Whole.Root, nil)
	}
	for _, item := range d.Items {
		f.collect(item, &item.Root, nil)
	}
	return nil
}

func (f *File) collect(s *syntax.Segment, n *syntax.Node, steps []string) {
	f.Templated = f.Templated || s.Templated
	switch {
	case n.Kind == syntax.Sequence:
		for i := range n.Kids {
			f.collect(s, &n.Kids[i], append(slices.Clip(steps), strconv.Itoa(i)))
		}
	case syntax.IsList(n) && n.Get("items") != nil:
		f.collect(s, n.Get("items"), append(slices.Clip(steps), "items"))
	default:
		if r := newResource(n, f.Name); r.APIVersion != "" && r.Kind != "" && !isResourceList(n) {
			r.Source = f
			r.Segment = s
			r.Steps = steps
			r.Order = len(f.Resources)
			f.Resources = append(f.Resources, r)
		}
	}
}

func isResourceList(n *syntax.Node) bool { return syntax.TextOf(n.Get("kind")) == "ResourceList" }

// Documents gives each document's root, resource or not.
func (f *File) Documents() []Field {
	roots := make([]Field, len(f.Parsed))
	for i := range roots {
		r := newResource(&f.Parsed[i].Root, f.Name)
		r.Source = f
		r.Segment = f.Parsed[i].Whole
		roots[i] = r.Root()
	}
	return roots
}
