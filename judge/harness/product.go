// Package harness has what the judges share: the product and the programs that they run, and their counts.
package harness

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Product is the path of the capa-annotator that is judged.
type Product string

// BuildProduct is for a test in a folder of the module judge.
func BuildProduct(t *testing.T) Product {
	t.Helper()
	path := filepath.Join(t.TempDir(), "capa-annotator")
	if out, err := exec.Command("go", "-C", "../..", "build", "-o", path, "./fn/capa-annotator").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return Product(path)
}

// Answer is what one run gives.
type Answer struct {
	Passed         bool
	Stdout, Stderr string
}

// Run fails the test if the product does anything but pass or find fault.
func (p Product) Run(t *testing.T, folder, stdin string, args ...string) Answer {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.Command(string(p), args...)
	command.Dir, command.Stdin = folder, strings.NewReader(stdin)
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if exit, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || exit.ExitCode() != 1) {
		t.Fatalf("capa-annotator %v: %v\n%s", args, err, &stderr)
	}
	return Answer{Passed: err == nil, Stdout: stdout.String(), Stderr: stderr.String()}
}

// Finding is one of a Report.
type Finding struct{ Code, Severity, Message, File string }

// Report is the answer of check or explain with -o json.
type Report struct {
	Findings []Finding
	Groups   []struct {
		Kind, Namespace, Name string
		Labels                []struct{ Key, Value string }
	}
}

// Report fails the test if the answer is no JSON.
func (a Answer) Report(t *testing.T) (r Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.Stdout), &r); err != nil {
		t.Fatalf("%v\n%s%s", err, a.Stdout, a.Stderr)
	}
	return r
}
