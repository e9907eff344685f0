package argo

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// product is the path of the capa-annotator that is judged.
type product string

func buildProduct(t *testing.T) product {
	path := filepath.Join(t.TempDir(), "capa-annotator")
	succeed(t, "../..", "go", "build", "-o", path, "./fn/capa-annotator")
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

// report is the answer of check or explain with -o json.
type report struct {
	Findings []struct{ Code, Severity, Message, File string }
	Groups   []struct {
		Kind, Namespace, Name string
		Labels                []struct{ Key, Value string }
	}
}

func (a answer) report(t *testing.T) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.stdout), &r); err != nil {
		t.Fatalf("%v\n%s%s", err, a.stdout, a.stderr)
	}
	return r
}
