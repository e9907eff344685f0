package flux

import (
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// findingsIn reads the answer of check -o json, without what is only info.
func findingsIn(t *testing.T, a harness.Answer) []harness.Finding {
	t.Helper()
	return slices.DeleteFunc(a.Report(t).Findings, func(f harness.Finding) bool { return f.Severity == "info" })
}
