// Package input gathers the manifests that a command line names.
package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/overlay"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
)

// Stdin is the path that stands for the standard input, and StdinName its name in findings.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// Input is the manifests of one run.
type Input struct {
	Files     []*manifest.File
	Resources []*manifest.Resource
	// Unreadable has a finding for each input that had to be read and could not.
	Unreadable []finding.Finding

	skipped []finding.Finding
	tree    *overlay.Tree
	order   map[*manifest.File]int
	next    int
}

// parsed is one file, or the reason that there is none.
type parsed struct {
	candidate
	file *manifest.File
	// resemblesOurs says that a broken file mentions the APIs we read, and is no template.
	resemblesOurs bool
}

// Load reads files, folders, and stdin for "-". A file that is named must be
// readable; one that is only found in a folder may be passed over.
func Load(paths []string, stdin io.Reader) *Input {
	all := parallel.Map(find(paths), func(c candidate) parsed { return c.parse(stdin) })
	var files []*manifest.File
	for _, p := range all {
		if p.file != nil {
			files = append(files, p.file)
		}
	}
	in := &Input{tree: overlay.NewTree(files), order: map[*manifest.File]int{}}
	for _, p := range all {
		in.add(p)
	}
	return in
}

func (c candidate) parse(stdin io.Reader) parsed {
	p := parsed{candidate: c}
	var data []byte
	switch {
	case c.err != nil:
	case c.path == Stdin:
		p.path = StdinName
		data, p.err = manifest.Read(stdin)
	default:
		data, p.err = manifest.ReadFile(c.path)
	}
	if p.err != nil {
		p.resemblesOurs = true // for all we know
		return p
	}
	p.file, p.err = manifest.Parse(p.path, data)
	if p.err != nil {
		mentions := func(text string) bool { return bytes.Contains(data, []byte(text)) }
		p.resemblesOurs = (mentions("cluster.x-k8s.io/") || mentions("machine.openshift.io/")) && !c.inChart &&
			(!mentions("{{") || mentions("{{ ds."))
	}
	return p
}

func (in *Input) add(p parsed) {
	in.next++
	place := finding.Place{Resource: &finding.Resource{File: p.path, Order: in.next}}
	if located, ok := errors.AsType[*manifest.Error](p.err); ok {
		place.Line = located.Line
		p.err = located.Err
	}
	skip := func(proof finding.Proof, reason string) {
		in.skipped = append(in.skipped, finding.FileSkipped.At(place, "passed over: %s", reason).With(proof))
	}
	in.order[p.file] = in.next
	switch {
	case p.err != nil && p.named:
		in.Unreadable = append(in.Unreadable, finding.InputInvalid.At(place, "%v", p.err))
	case p.err != nil && p.resemblesOurs:
		skip(finding.Proven, p.err.Error())
	case !p.named && (p.inChart || p.err == nil && p.file.Templated):
		skip(finding.Harmless, "a template; pipe its rendered output in")
	case p.err != nil:
		skip(finding.Harmless, p.err.Error())
	case in.tree.IsPatch(p.file):
		skip(finding.Harmless, "a kustomize patch")
	case !p.named && overlay.IsKustomization(p.path):
	case !p.named && len(p.file.Resources) == 0:
		skip(finding.Harmless, "no Kubernetes resources")
	default:
		for _, r := range p.file.Resources {
			in.next++
			r.Order = in.next
		}
		in.Files = append(in.Files, p.file)
		in.Resources = append(in.Resources, p.file.Resources...)
	}
}

// Notes says what was passed over, and which overlays the annotations would not fit.
func (in *Input) Notes(settings *config.Settings) []finding.Finding {
	return append(in.tree.Findings(settings, in.order), in.skipped...)
}

// ResourceList gives the input's only file if that is a KRM function's input, else nil.
func (in *Input) ResourceList() *manifest.File {
	if len(in.Files) == 1 && in.Files[0].IsResourceList() {
		return in.Files[0]
	}
	return nil
}
