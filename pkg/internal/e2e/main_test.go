// Package e2e tests the product from outside, as its users run it.
package e2e

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/capa-annotator/capa-annotator/pkg/cli"
)

var update = flag.Bool("update", false, "rewrite the golden files and the generated docs")

// TestMain puts this test binary on PATH as capa-annotator, and as the stand-ins for deployers.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"capa-annotator": func() { os.Exit(cli.Main()) },
		"flux-patches":   fluxPatchesMain,
		"argo-build":     argoBuildMain,
	})
}

// inRepository gives an absolute path.
func inRepository(path ...string) string {
	root, _ := filepath.Abs("../../..")
	return filepath.Join(append([]string{root}, path...)...)
}

type outcome struct {
	stdout, stderr string
	code           int
}

func execute(t *testing.T, dir, stdin string, command ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	if strings.Contains(stderr.String(), "goroutine 1 [") {
		t.Fatalf("%v panicked:\n%s", command, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func succeed(t *testing.T, dir, stdin string, command ...string) string {
	t.Helper()
	o := execute(t, dir, stdin, command...)
	if o.code != 0 {
		t.Fatalf("%v exited %d:\n%s%s", command, o.code, o.stdout, o.stderr)
	}
	return o.stdout
}

func annotate(t *testing.T, manifests string, flags ...string) string {
	t.Helper()
	return succeed(t, "", manifests, append([]string{"capa-annotator"}, flags...)...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// golden compares with a file, whose absence stands for empty text.
func golden(t *testing.T, path, got string) {
	t.Helper()
	want, _ := os.ReadFile(path)
	switch {
	case got == string(want):
	case *update && got == "":
		must(t, os.Remove(path))
	case *update:
		must(t, os.WriteFile(path, []byte(got), 0o644))
	default:
		t.Errorf("if this is meant, run make golden:\n%s", udiff.Unified(path, "got", string(want), got))
	}
}

// eachCase runs a subtest for each folder in one of testdata's.
func eachCase(t *testing.T, suite string, test func(t *testing.T, dir string)) {
	t.Helper()
	entries, err := os.ReadDir(inRepository("testdata", suite))
	must(t, err)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, inRepository("testdata", suite, entry.Name()))
		})
	}
}

func documents[T any](t *testing.T, stream string) []T {
	t.Helper()
	var all []T
	for decoder := yaml.NewDecoder(strings.NewReader(stream)); ; {
		var document *T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return all
		}
		must(t, err)
		if document != nil {
			all = append(all, *document)
		}
	}
}

var kustomizePath = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "tool", "-n", "kustomize").Output() })

// withKustomize puts the kustomize that go.mod pins on PATH, and gives that folder.
func withKustomize(t *testing.T) string {
	t.Helper()
	path, err := kustomizePath()
	must(t, err)
	dir := t.TempDir()
	must(t, os.Symlink(strings.TrimSpace(string(path)), filepath.Join(dir, "kustomize")))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return dir
}

// outsideData gives a folder of other people's data, which the repository does not hold.
// hack/ci/skipped.awk knows the skip by its words.
func outsideData(t *testing.T, name string) string {
	t.Helper()
	dir := inRepository("..", "shared", name)
	if !exists(dir) {
		t.Skipf("no %s beside the repository", name)
	}
	return dir
}

// resourceList wraps a stream as a host would. config may be empty.
func resourceList(stream, config string) string {
	indented := func(text string) string {
		return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
	}
	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	for document := range strings.SplitSeq(stream, "---\n") {
		list += "- " + indented(document)
	}
	if config != "" {
		list += "functionConfig:\n  " + indented(config)
	}
	return list
}
