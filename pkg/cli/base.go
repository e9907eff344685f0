package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

var errBothOnStdin = errors.New("the base and the input cannot both come from stdin")

// readBase gives the fleet before a change. Its findings are not this change's, but for those on what could not be read.
func (a *app) readBase(head *outcome, paths []string) (*fleet.Fleet, error) {
	base, err := a.load(paths, head)
	if err != nil {
		return nil, err
	}
	if base.settings == nil {
		a.warn(base.Findings)
		return nil, exitUnusable
	}
	a.runJob(base, pipeline.Job{Mode: pipeline.Inspect})
	hidesNothing := func(f finding.Finding) bool {
		return f.Severity == finding.Info || f.Kind != finding.InputEmpty && f.Kind != finding.FileSkipped
	}
	a.warn(slices.DeleteFunc(base.Findings, hidesNothing))
	return base.Fleet, nil
}

// warnOfUnseen names the roots that only the base hides, since no finding tells that their edits may be missed.
func (a *app) warnOfUnseen(base, head *fleet.Coverage) {
	if base == nil || head == nil {
		return
	}
	for _, root := range base.AtStake() {
		isSame := func(other fleet.UnseenRoot) bool { return other.Root == root.Root }
		if !slices.ContainsFunc(head.AtStake(), isSame) {
			const format = "capa-annotator: in the base, %s was only partly read, so an edit there may be missed: %s\n"
			_, _ = fmt.Fprintf(a.stderr, format, text.Plain(root.Root), text.Plain(root.Reason))
		}
	}
}
