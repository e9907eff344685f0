package flux

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// needHelm skips the test for want of Helm 4, except in CI.
func needHelm(t *testing.T) {
	t.Helper()
	version, _ := exec.Command("helm", "version", "--short").Output()
	if bytes.HasPrefix(version, []byte("v4.")) {
		return
	}
	if os.Getenv("CI") == "" {
		t.Skip("Helm 4 is not on PATH; see make tools")
	}
	t.Fatal("Helm 4 is not on PATH")
}

// findingsIn reads the answer of check -o json, without what is only info.
func findingsIn(t *testing.T, a harness.Answer) []harness.Finding {
	t.Helper()
	return slices.DeleteFunc(a.Report(t).Findings, func(f harness.Finding) bool { return f.Severity == "info" })
}
