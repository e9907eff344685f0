package flux

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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

// product is the path of the capa-annotator that is judged.
type product string

func buildProduct(t *testing.T) product {
	t.Helper()
	path := filepath.Join(t.TempDir(), "capa-annotator")
	if out, err := exec.Command("go", "-C", "../..", "build", "-o", path, "./fn/capa-annotator").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return product(path)
}

type answer struct {
	passed         bool
	stdout, stderr string
}

// run fails the test if the product does anything but pass or find fault.
func (p product) run(t *testing.T, folder, stdin string, args ...string) answer {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.Command(string(p), args...)
	command.Dir, command.Stdin = folder, strings.NewReader(stdin)
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if exit, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || exit.ExitCode() != 1) {
		t.Fatalf("capa-annotator %v: %v\n%s", args, err, &stderr)
	}
	return answer{passed: err == nil, stdout: stdout.String(), stderr: stderr.String()}
}

type finding struct{ Code, Severity, Message, File string }

// findings reads the answer of check -o json, without what is only info.
func (a answer) findings(t *testing.T) []finding {
	t.Helper()
	var report struct{ Findings []finding }
	if err := json.Unmarshal([]byte(a.stdout), &report); err != nil {
		t.Fatalf("%v\n%s%s", err, a.stdout, a.stderr)
	}
	return slices.DeleteFunc(report.Findings, func(f finding) bool { return f.Severity == "info" })
}
