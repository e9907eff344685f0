// Package pipeline is the whole job, from units to writes and findings. It touches no bytes,
// no clock and no network; only to plan and prove the writes does it ask for other builds.
package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Mode is what a run is for.
type Mode int

// The modes.
const (
	// Annotate fails only where it cannot do its job.
	Annotate Mode = iota
	// Inspect is Annotate that keeps the fleet, and plans no patch.
	Inspect
	// Check gives every rule its full severity.
	Check
	// CheckStale is Check that also reports each write.
	CheckStale
)

func (m Mode) checks() bool { return m == Check || m == CheckStale }

// Job is what to do with the units.
type Job struct {
	Mode     Mode
	Settings *config.Settings
	// SettingsFor gives the settings of a root that runs the function with a config of its own.
	SettingsFor func(function manifest.Field) (*config.Settings, error)
	// Repository is where the units come from. It is nil if a host has parsed them.
	Repository *source.Repository
	// Base is the fleet before the change, or nil. With it, a check also judges the edits.
	Base *fleet.Fleet
	// Dumped has Nodes and Machines that came apart from the units, as with the pods that fit is given.
	Dumped []*manifest.Resource
	// Write says that the caller will store the writes.
	Write bool
	// Notes are findings from reading the input.
	Notes []finding.Finding
}

// Result is the outcome of a run.
type Result struct {
	// Fleet is set under Inspect.
	Fleet *fleet.Fleet
	source.Writes
	Findings []finding.Finding
	// Coverage is nil unless a folder was read.
	Coverage *fleet.Coverage
	// ComparedNoNode says that the input has Nodes, and that each was passed over.
	ComparedNoNode bool
}

// Run takes the files that stand outside every root, and then the roots.
func (job Job) Run(sources ...*source.Unit) Result {
	units := parallel.Map(sources, job.newUnit)
	f := read.Fleet(readable(units), job.Dumped...)
	if job.Mode == Inspect {
		verdicts := job.judgeAll(units, f, nil)
		f.Coverage = job.coverage(verdicts)
		return Result{Fleet: f, Findings: job.merge(verdicts, nil), Coverage: f.Coverage}
	}
	job.Notes = slices.Concat(job.Notes, job.notesOnNodes(f))
	p := job.planFiles(sources, units)
	verdicts := job.judgeAll(units, f, p.annotated())
	p.finish(verdicts)
	return Result{
		Writes: p.Writes, Findings: job.merge(verdicts, p.findings), Coverage: job.coverage(verdicts),
		ComparedNoNode: len(f.Nodes) > 0 && !slices.ContainsFunc(f.Nodes, func(n *fleet.Node) bool { return n.Unused == "" }),
	}
}

// notesOnNodes names those that a check compares with nothing.
func (job Job) notesOnNodes(f *fleet.Fleet) (notes []finding.Finding) {
	for i := 0; job.Mode.checks() && i < len(f.Nodes); i++ {
		notes = append(notes, check.Node(f.Nodes[i])...)
	}
	return notes
}

// merge gives all that a run has found, each thing once.
func (job Job) merge(verdicts []verdict, onWrites []finding.Finding) []finding.Finding {
	findings := slices.Concat(job.Grade(unsaid(job.Notes, verdicts)), onWrites)
	for _, v := range verdicts {
		findings = append(findings, v.findings...)
	}
	findings = finding.Merge(findings)
	order := finding.InInputOrder
	if slices.ContainsFunc(verdicts, verdict.isRoot) {
		order = finding.InFileOrder
	}
	slices.SortStableFunc(findings, order)
	return findings
}
