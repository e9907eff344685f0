// Package input gathers the manifests that a command line names.
package input

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Stdin is the path that stands for the standard input, and StdinName its name in findings.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// Input is the manifests of one run.
type Input struct {
	Paths []string
	// Files are the manifests among all that were Parsed, and Resources theirs.
	Files, Parsed []*manifest.File
	Resources     []*manifest.Resource
	// Declaring has the paths of the files that may be roots by themselves, whether or not they parse.
	Declaring []string
	// Unreadable has a finding for each input that had to be read and could not.
	Unreadable []finding.Finding
	// Notes says what was passed over.
	Notes []finding.Finding

	// unread has what was passed over though it may hold a resource.
	unread  []finding.Finding
	patches map[string]bool
	next    int
	ignored source.Ignored
	tree    *source.Tree
	// showsGroups reports whether any file shows signs of a node group.
	showsGroups func() bool
}

// Load reads files, folders, and stdin for "-". A file that is named must be
// readable; one that is only found in a folder may be passed over.
func Load(paths []string, stdin io.Reader) *Input {
	in := &Input{Paths: paths, patches: map[string]bool{}}
	all, err := parseAll(find(paths), stdin)
	if err != nil {
		in.Unreadable = append(in.Unreadable, manifest.FindingOf(finding.InputInvalid, err))
		return in
	}
	for _, p := range all {
		if kustomize.IsKustomization(p.Name) {
			in.addKustomization(p)
		} else if filepath.Base(p.Name) == chart.Metadata && !p.named {
			in.Declaring = append(in.Declaring, p.Name)
		}
	}
	in.showsGroups = sync.OnceValue(func() bool { return slices.ContainsFunc(all, (*parsed).showsGroups) })
	for _, p := range all {
		in.add(p)
	}
	return in
}

func (in *Input) add(p *parsed) {
	in.next++
	place := finding.Place{Resource: &finding.Resource{File: p.Name, Order: in.next}}
	if located, ok := errors.AsType[*manifest.Error](p.Err); ok {
		place.Line = located.Line
		p.Err = located.Err
	}
	skip := func(proof finding.Proof, reason string) {
		in.Notes = append(in.Notes, finding.FileSkipped.At(place, "passed over: %s", reason).With(proof))
	}
	if p.File != nil {
		in.Parsed = append(in.Parsed, p.File)
	}
	if !p.named && (p.Err != nil || p.File.Templated) {
		cause := cmp.Or(p.Err, errors.New("a template; render it first"))
		in.unread = append(in.unread, finding.InputInvalid.At(place, "%v", cause))
	}
	if p.File != nil && p.Name == StdinName && !p.File.IsResourceList() {
		in.readPipe(p.File)
	}
	switch {
	case p.Err != nil && p.named:
		in.Unreadable = append(in.Unreadable, finding.InputInvalid.At(place, "%v", p.Err))
	case p.Err != nil && p.resemblesOurs(in.showsGroups):
		skip(finding.ProvenIf(p.showsGroups()), p.Err.Error())
	case !p.named && p.Err == nil && p.File.Templated && p.holdsOwnTemplates() && in.showsGroups():
		skip(finding.Unproven, "a {{ … }} stands where a value should; put it in quotes")
	case !p.named && (p.inChart || p.Err == nil && p.File.Templated):
		skip(finding.Harmless, "a template; use --enable-helm, or pipe its rendered output in")
	case p.Err != nil:
		skip(finding.Harmless, p.Err.Error())
	case kustomize.IsGenerated(p.File) && !p.named:
	case len(in.patches) > 0 && in.patches[source.RealPath(p.Name)]:
		skip(finding.Harmless, "a kustomize patch")
	case !p.named && kustomize.IsKustomization(p.Name):
	case !p.named && len(p.File.Resources) == 0:
		skip(finding.Harmless, "no Kubernetes resources")
	default:
		in.addManifests(p.File)
	}
}

func (in *Input) readPipe(file *manifest.File) {
	if len(file.Parsed) == 0 || len(file.Resources) == 0 && !file.Documents()[0].Exists() {
		pipe := finding.Place{Resource: &finding.Resource{File: StdinName}}
		empty := finding.InputEmpty.At(pipe, "there are no manifests on stdin; did the command before the pipe fail?")
		in.Notes = append(in.Notes, empty)
	}
	file.TakeOrigins(filepath.FromSlash)
}

func (in *Input) addManifests(file *manifest.File) {
	for _, r := range file.Resources {
		in.next++
		r.Order = in.next
		if api := deployers.APIOf(r); api != nil && api.Lacks(r.Kind) {
			const unknown = "passed over: %s has no such kind; did you mean %s?"
			meant := strings.Join(api.Kinds, " or ")
			note := finding.FileSkipped.At(r.Get("kind").Place(), unknown, api.Deployer, meant)
			in.Notes = append(in.Notes, note.With(finding.HarmlessUnless(in.showsGroups())))
		}
	}
	in.Files = append(in.Files, file)
	in.Resources = append(in.Resources, file.Resources...)
}

// ResourceList gives the input's only file if that is a KRM function's input, else nil.
func (in *Input) ResourceList() *manifest.File {
	if len(in.Files) == 1 && in.Files[0].IsResourceList() {
		return in.Files[0]
	}
	return nil
}

func (in *Input) addKustomization(p *parsed) {
	in.Declaring = append(in.Declaring, p.Name)
	if p.File != nil {
		for _, path := range kustomize.PatchFiles(p.File) {
			in.patches[path] = true
		}
	}
}

// Faults is for input of which nothing may go missing. It adds to Unreadable the files that
// were passed over for a fault, and the documents that have only one of kind and apiVersion.
func (in *Input) Faults() []finding.Finding {
	faults := slices.Concat(in.Unreadable, in.unread)
	for _, file := range in.Parsed {
		for _, document := range file.Documents() {
			if r := document.Resource(); (r.Kind == "") != (r.APIVersion == "") && document.Get("spec").Exists() {
				faults = append(faults, finding.InputInvalid.At(document.Place(), "a resource needs both an apiVersion and a kind"))
			}
		}
	}
	return faults
}
