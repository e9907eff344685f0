package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// grader settles severities. It is all that they depend on, beside the finding itself.
type grader struct {
	mode     Mode
	settings *config.Settings
	// unit and group are nil for a finding that is about none.
	unit  *source.Unit
	group *declared.Group
	// isAnnotated says that the group gets annotations from its file, whatever its build makes of it.
	isAnnotated bool
}

// Grade settles the severity of findings that are about no unit.
func (job Job) Grade(findings []finding.Finding) []finding.Finding {
	graded := grader{mode: job.Mode, settings: job.Settings}.grade(findings)
	return slices.DeleteFunc(graded, func(f finding.Finding) bool { return f.Severity == finding.Ignore })
}

func (job Job) graderOf(u *unit) grader {
	return grader{mode: job.Mode, settings: u.settings, unit: u.Source}
}

func (g grader) about(group *declared.Group) grader {
	g.group = group
	return g
}

// grade gives the findings as they are shown. Nothing changes one after this.
func (g grader) grade(findings []finding.Finding) (graded []finding.Finding) {
	for _, f := range findings {
		if g.group != nil && g.group.Kind == declared.ControlPlane && lacksInput(f) {
			continue
		}
		if g.doubts(f) {
			f.Proof = f.Proof.Doubted()
		}
		f.Severity = g.severityOf(f)
		if g.group != nil && g.group.Worker && f.Place == g.group.Place {
			f.Worker = g.group.Name
		}
		if g.unit != nil && g.unit.Name != "" && g.unit.Name != "." {
			f.Units = []string{g.unit.Label()}
		}
		graded = append(graded, f)
	}
	return graded
}

// doubts reports whether a finding may do no harm here, whatever its rule has proved.
func (g grader) doubts(f finding.Finding) bool {
	switch {
	case f.Kind == finding.InputEmpty:
		return g.mode != CheckStale
	case f.Kind == finding.AnnotationUnverified:
		return false
	case lacksInput(f) && g.unit != nil && g.unit.HidesInput():
		return true // it may be in what the build left out
	case g.group != nil && g.unit != nil && g.unit.GapOf(source.ChangesNodes) != nil:
		return true // the real node may be another
	case g.group == nil:
		return false
	case !g.group.TakesAnnotations() && !g.mode.checks():
		return true // annotating has no job there
	case !g.mode.checks() && source.IsSigned(g.group.Target.Resource.InFile().Source):
		return true // nor there, and the other files are to be written
	}
	leavesUnannotated := lacksInput(f) || f.Kind == finding.InstanceTypeNotInSnapshot
	return leavesUnannotated && (g.isAnnotated || !annotation.Needed(g.group))
}

func (g grader) severityOf(f finding.Finding) finding.Severity {
	if chosen, ok := g.settings.Severity[f.Kind.Code]; ok {
		return finding.Severity(chosen)
	}
	highest := f.Kind.Severity
	refusesDifference := f.Kind == finding.AnnotationDiffers && g.settings.Annotation.Existing == annotation.Fail
	if refusesDifference || g.mode == CheckStale && leavesUnverified(f) {
		highest = finding.Error
	}
	mayFail := f.Proof == finding.Proven && (g.mode.checks() || f.Kind.Blocks)
	switch {
	case f.Proof == finding.Harmless:
		return finding.Info
	case highest == finding.Error && !mayFail:
		return finding.Warning
	}
	return highest
}

func isShown(severity finding.Severity) bool {
	return severity == finding.Error || severity == finding.Warning
}

// leavesUnverified reports whether a finding, if it is proven, shows a group that may be stale.
func leavesUnverified(f finding.Finding) bool {
	isOfWholeFile := f.Kind == finding.FileSkipped && f.Resource.Kind == ""
	return isOfWholeFile || f.Kind == finding.NotWritten || f.Kind == finding.OverlayChanges || f.Kind == finding.NotRendered
}

// lacksInput reports whether a finding would go if more of the manifests were known.
func lacksInput(f finding.Finding) bool {
	return f.Kind == finding.TemplateMissing || f.Kind == finding.Placeholder || f.Kind == finding.ClassMissing
}
