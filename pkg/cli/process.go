package cli

import (
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

// outcome is the pipeline's result on the manifests that a command names.
type outcome struct {
	pipeline.Result
	input *input.Input
	// settings is nil when the config or the input cannot be used; Findings says why.
	settings *config.Settings
}

func (a *app) process(paths []string, mode pipeline.Mode) (*outcome, error) {
	if len(paths) == 0 {
		if isTerminal(a.stdin) {
			return nil, errors.New("name files or folders, or pipe manifests in")
		}
		paths = []string{input.Stdin}
	}
	o := &outcome{input: input.Load(paths, a.stdin)}
	o.Findings = o.input.Unreadable
	settings, err := a.settings(o.input.ResourceList())
	if err != nil {
		o.Findings = append(o.Findings, config.FindingOf(err))
	}
	if o.Findings == nil {
		o.settings = settings
		o.Result = pipeline.Run(o.input.Resources, settings, mode, o.input.Notes(settings)...)
	}
	return o, nil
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
	case finding.Failed(o.Findings):
		return exitFindings
	}
	return nil
}
