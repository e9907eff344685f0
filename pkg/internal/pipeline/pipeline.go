// Package pipeline is the whole job, from resources to edits and findings. It
// is pure: it touches no bytes, no clock and no network.
package pipeline

import (
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/membership"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/splice"
)

// Mode is what a run is for.
type Mode int

// The modes.
const (
	// Annotate fails only where it cannot do its job.
	Annotate Mode = iota
	// Inspect is Annotate that also keeps the groups.
	Inspect
	// Check gives every rule its full severity.
	Check
	// CheckStale is Check that also reports each edit.
	CheckStale
)

// Result is the outcome of a run.
type Result struct {
	Edits    []splice.Edit
	Findings []finding.Finding
	// Groups has the node groups, under Inspect.
	Groups []*Group

	Reader   *nodegroup.Reader
	Clusters func() *membership.Index
}

// Group is a node group, and all that was worked out for it.
type Group struct {
	check.Group
	// Problem says why Node is nil.
	Problem string
}

type run struct {
	*config.Settings
	mode     Mode
	reader   *nodegroup.Reader
	clusters func() *membership.Index
}

// Run processes resources. notes are findings from reading them.
func Run(resources []*manifest.Resource, settings *config.Settings, mode Mode, notes ...finding.Finding) Result {
	b := bundle.New(resources)
	r := run{Settings: settings, mode: mode, reader: nodegroup.NewReader(b)}
	r.clusters = sync.OnceValue(func() *membership.Index { return membership.New(b, r.reader) })
	all := Result{Findings: notes, Reader: r.reader, Clusters: r.clusters}
	for _, result := range parallel.Map(resources, r.resource) {
		if result != nil {
			all.Edits = append(all.Edits, result.Edits...)
			all.Findings = append(all.Findings, result.Findings...)
			all.Groups = append(all.Groups, result.Groups...)
		}
	}
	all.Findings = finding.Tidy(r.grade(all.Findings))
	return all
}

func (r *run) resource(resource *manifest.Resource) *Result {
	if !r.Covers(resource) {
		return nil
	}
	if check.IsNodeClass(resource) {
		class := check.NodeClass{Spec: resource.Get("spec")}
		if cluster := r.clusters().Owner(resource); cluster != nil {
			class.Region = cluster.Region
		}
		return &Result{Findings: class.Check(r.Catalog)}
	}
	declared := r.reader.Read(resource)
	result := &Result{Findings: declared.Findings}
	if declared.Network != nil {
		result.Findings = append(result.Findings, check.Network(r.Catalog, declared.Network)...)
	}
	for _, g := range declared.Groups {
		r.group(g, result)
	}
	return result
}

// Predict works out a group's node.
func Predict(declared *nodegroup.Group, settings *config.Settings) *Group {
	g := &Group{Group: check.Group{Group: declared, Placement: node.Place(declared, settings.Node.DefaultRegion)}}
	var findings []finding.Finding
	if g.Node, findings = node.Predict(declared, g.Placement, settings.Catalog, settings.Node); g.Node == nil {
		g.Problem = findings[0].Summary()
	}
	g.Findings = append(g.Findings, findings...)
	return g
}

func (r *run) group(declared *nodegroup.Group, result *Result) {
	g := Predict(declared, r.Settings)
	if r.mode == Inspect && g.Kind != nodegroup.ControlPlane {
		result.Groups = append(result.Groups, g)
	}
	if annotation.Skipped(declared) {
		return
	}
	var findings []finding.Finding
	if g.Node != nil && g.Annotated() {
		g.Change, findings = annotation.Reconcile(declared, g.Node, r.Annotation)
	}
	if !g.Change.Empty() {
		result.Edits = append(result.Edits, splice.Edit{Target: g.Target.Below("metadata", "annotations"), Set: splice.Strings(g.Change.Set), Remove: g.Change.Remove})
	}
	result.Findings = append(result.Findings, r.groupFindings(g, findings)...)
}
