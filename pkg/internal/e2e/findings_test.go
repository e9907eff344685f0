package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

// variantOf gives the manifests and the config of a code's "failing" or "passing" case.
func variantOf(t *testing.T, dir, variant string) (manifests, config string) {
	for _, name := range []string{"config.yaml", variant + "-config.yaml"} {
		if exists(dir, name) {
			config = read(t, dir, name)
		}
	}
	return read(t, dir, variant+".yaml"), config
}

// runVariant runs a command on a folder that holds one case.
func runVariant(t *testing.T, dir, variant string, command ...string) outcome {
	manifests, config := variantOf(t, dir, variant)
	work, name := t.TempDir(), "workers.yaml"
	if filepath.Base(dir) == finding.InputEmpty.Code {
		return execute(t, work, manifests, command...)
	}
	if exists(dir, name) { // the case is a kustomization over these
		write(t, filepath.Join(work, name), read(t, dir, name))
		name = "kustomization.yaml"
	}
	write(t, filepath.Join(work, name), manifests)
	if config != "" {
		write(t, filepath.Join(work, "config.yaml"), config)
	}
	if exists(dir, "base.yaml") && slices.Contains(command, "check") {
		command = append(command, "--base", filepath.Join(dir, "base.yaml"))
	}
	return execute(t, work, "", append(append(command, configFlags(work, "config.yaml")...), ".")...)
}

func needsStale(kind *finding.Kind) bool {
	return kind == finding.AnnotationStale || kind == finding.AnnotationUnverified
}

// findingOf gives the lines with the kind's code.
func findingOf(t *testing.T, kind *finding.Kind, variant string) (lines string, o outcome) {
	o = runVariant(t, inRepository("testdata", "findings", kind.Code), variant, "capa-annotator", "check", "--verbose", fmt.Sprint("--stale=", needsStale(kind)))
	for line := range strings.Lines(o.stdout + o.stderr) {
		if strings.HasSuffix(line, "["+kind.Code+"]\n") {
			lines += line
		}
	}
	return lines, o
}

func TestEveryCodeHasAFailingAndAPassingCase(t *testing.T) {
	for _, kind := range check.Kinds() {
		t.Run(kind.Code, func(t *testing.T) {
			t.Parallel()
			dir := inRepository("testdata", "findings", kind.Code)
			lines, o := findingOf(t, kind, "failing")
			isError := strings.Contains(lines, ": error: ")
			if lines == "" || isError != (o.code != 0) {
				t.Fatalf("the failing case exits %d with:\n%s%s", o.code, o.stdout, o.stderr)
			}
			golden(t, filepath.Join(dir, "want.txt"), lines)
			if lines, o := findingOf(t, kind, "passing"); lines != "" || o.code != 0 || strings.Contains(o.stdout, ": warning: ") {
				t.Errorf("the passing case exits %d with:\n%s%s", o.code, o.stdout, o.stderr)
			}
			if o := runVariant(t, dir, "failing", "capa-annotator", "annotate"); (o.code != 0) != (isError && kind.Blocks) {
				t.Errorf("annotating exits %d with:\n%s", o.code, o.stderr)
			}
		})
	}
}

// The page's second half is made from the list of kinds, and from their cases.
func TestTheFindingsPageMatchesTheRules(t *testing.T) {
	const marker = "<!-- make golden writes the rest, from the rules and testdata/findings. -->\n"
	var table, entries strings.Builder
	for _, kind := range check.Kinds() {
		annotating := kind.Severity
		if !kind.Blocks && annotating == finding.Error {
			annotating = finding.Warning
		}
		if needsStale(kind) || kind == finding.EditRefused {
			annotating = "-"
		}
		fmt.Fprintf(&table, "| [`%s`](#%[1]s) | %s | %s | %s |\n", kind.Code, kind.Doc, kind.Severity, annotating)
		dir := inRepository("testdata", "findings", kind.Code)
		failing, failingConfig := variantOf(t, dir, "failing")
		passing, passingConfig := variantOf(t, dir, "passing")
		before := failing + failingConfig
		after := passing + passingConfig
		diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), 2)
		must(t, err)
		var fix string
		for i, line := range strings.SplitAfter(diff, "\n")[3:] {
			if strings.HasPrefix(line, "@@") && i > 0 {
				line = " ...\n"
			}
			fix += line
		}
		message, _ := findingOf(t, kind, "failing")
		fmt.Fprintf(&entries, "\n### %s\n\n```text\n%s```\n\n```diff\n%s```\n", kind.Code, message, fix)
	}
	path := inRepository("docs", "findings.md")
	page, _ := os.ReadFile(path)
	head, _, _ := strings.Cut(string(page), marker)
	golden(t, path, head+marker+"\n| Code | When | `check` | Annotating |\n|---|---|---|---|\n"+table.String()+entries.String())
}
