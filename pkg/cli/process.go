package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// outcome is the pipeline's result on the manifests that a command names.
type outcome struct {
	pipeline.Result
	// strict makes warnings fail.
	strict bool
	input  *input.Input
	// settings is nil when the config or the input cannot be used; Findings says why.
	settings *config.Settings
	// job is what gave the result.
	job pipeline.Job
}

// process runs the pipeline on the paths that the command is about. With a base, it also judges the edits since that.
func (a *app) process(paths []string, mode pipeline.Mode, basePaths ...string) (*outcome, error) {
	o, err := a.load(paths, nil)
	if err != nil || o.settings == nil {
		return o, err
	}
	job := pipeline.Job{Mode: mode}
	if len(basePaths) > 0 {
		if job.Base, err = a.readBase(o, basePaths); err != nil {
			return nil, err
		}
	}
	a.runJob(o, job)
	a.coverage = o.Coverage
	if job.Base != nil {
		a.warnOfUnseen(job.Base.Coverage, o.Coverage)
	}
	return o, nil
}

// load reads the files and the config. It takes the outcome, if there is one, of which the paths are another version.
func (a *app) load(paths []string, head *outcome) (*outcome, error) {
	if len(paths) == 0 {
		if isTerminal(a.stdin) {
			return nil, errors.New("name files or folders, or pipe manifests in")
		}
		paths = []string{input.Stdin}
	}
	o := &outcome{input: input.Load(paths, a.stdin), strict: a.strict}
	settings, err := a.settings(o.input.ResourceList())
	if err != nil {
		o.Findings = slices.Concat(o.input.Unreadable, []finding.Finding{config.FindingOf(err)})
		return o, nil
	}
	ignored := a.ignored(settings)
	if head != nil && head.input.Tree() != nil && o.input.Tree() != nil {
		ignored = ignored.Moved(head.input.Tree().Top(), o.input.Tree().Top())
	}
	o.input.Ignore(ignored)
	if o.Findings = o.input.Unreadable; len(o.Findings) > 0 {
		return o, nil
	}
	o.settings = settings
	return o, nil
}

func (a *app) runJob(o *outcome, job pipeline.Job) {
	job.Settings = o.settings
	job.SettingsFor = a.rootSettings
	job.Write = a.write
	job.Dumped = a.dumped
	job.Notes = o.input.Notes
	job.Repository = a.open(o.input, job)
	o.job = job
	o.Result = job.Run(job.Repository.Units...)
}

func (a *app) open(in *input.Input, job pipeline.Job) *source.Repository {
	if !a.noBuild && in.MayHaveRoots() {
		tuneCollector(gcPercentForBuilds)
	}
	return in.Open(input.Options{
		Options:        deployers.Options{Helm: a.helm, Vars: job.Settings.Read.Vars, Wants: read.MayHoldCompute},
		RepositoryURLs: job.Settings.RepositoryURLs,
		NoBuild:        a.noBuild,
		// Annotating must be able to mend a generated patch, whatever is wrong with it.
		Regenerate: job.Mode == pipeline.Annotate,
		Progress:   a.progress(),
	})
}

// inspect is process for the commands that show groups. It prints the findings,
// and fails if there is nothing to show.
func (a *app) inspect(paths []string) (*outcome, error) {
	o, err := a.process(paths, pipeline.Inspect)
	if err != nil {
		return nil, err
	}
	a.warn(o.Findings)
	if o.settings == nil {
		return nil, exitUnusable
	}
	return o, nil
}

// unsafeEdit records that a file could not be edited.
func (o *outcome) unsafeEdit(err error) {
	o.Findings = append(o.Findings, manifest.FindingOf(finding.InputInvalid, err))
}

// exit gives the code that the findings call for.
func (o *outcome) exit() error {
	switch {
	case slices.ContainsFunc(o.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Error && (f.Kind == finding.InputInvalid || f.Kind == finding.ConfigInvalid)
	}):
		return exitUnusable
	case finding.Failed(o.Findings),
		o.strict && slices.ContainsFunc(o.Findings, func(f finding.Finding) bool { return f.Severity == finding.Warning }):
		return exitFindings
	}
	return nil
}

// progress counts roots on one line of a terminal, and wipes it at the end.
func (a *app) progress() func(done, total int) {
	if !isTerminal(a.stderr) {
		return nil
	}
	return func(done, total int) {
		line := fmt.Sprintf("\rbuild %d of %d", done, total)
		if done >= total {
			line = "\r\x1b[K"
		}
		_, _ = io.WriteString(a.stderr, line)
	}
}
