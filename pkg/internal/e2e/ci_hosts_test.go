package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

// runAction runs the action's last step, with some of its variables set.
func runAction(t *testing.T, dir string, env ...string) outcome {
	t.Helper()
	binary, err := exec.LookPath("capa-annotator")
	must(t, err)
	temp := t.TempDir()
	must(t, os.Symlink(binary, filepath.Join(temp, "capa-annotator")))
	steps := documents[struct {
		Runs struct{ Steps []struct{ Run string } }
	}](t, read(t, inRepository("action.yaml")))[0].Runs.Steps
	defaults := []string{"env", "RUNNER_TEMP=" + temp, "PATHS=.", "CONFIG=", "STALE=false", "BASE="}
	return execute(t, dir, "", slices.Concat(defaults, env, []string{"bash", "-eo", "pipefail", "-c", steps[len(steps)-1].Run})...)
}

type hook struct {
	Entry     string
	Args      []string
	AlwaysRun bool `yaml:"always_run"`
}

func (h hook) command() []string { return append(strings.Fields(h.Entry), h.Args...) }

func hooks(t *testing.T) []hook {
	return documents[[]hook](t, read(t, inRepository(".pre-commit-hooks.yaml")))[0]
}

// commitAll gives the commit's name.
func commitAll(t *testing.T, dir string) string {
	t.Helper()
	testserver.Need(t, "git")
	succeed(t, dir, "", "git", "init", "--quiet")
	succeed(t, dir, "", "git", "add", ".")
	succeed(t, dir, "", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "--quiet", "-m", "test")
	return strings.TrimSpace(succeed(t, dir, "", "git", "rev-parse", "HEAD"))
}

func TestTheActionFailsUntilTheHooksHaveRun(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/my clusters/w.yaml", eksGroup("m5.large"))
	action := func() outcome { return runAction(t, dir, "PATHS=my clusters\r\n", "STALE=true") }
	if o := action(); o.code != 1 || !strings.HasPrefix(o.stdout, "::error file=my clusters/w.yaml,line=1,title=annotation-stale::") {
		t.Errorf("got %+v", o)
	}
	for _, h := range hooks(t) {
		succeed(t, dir, "", h.command()...)
	}
	if o := action(); o.code != 0 {
		t.Errorf("after the hooks, got %+v", o)
	}
}

func TestTheActionFailsWithNoPaths(t *testing.T) {
	for _, paths := range []string{"", " \n\n"} {
		if o := runAction(t, t.TempDir(), "PATHS="+paths); o.code == 0 || !strings.Contains(o.stdout, "paths is empty") {
			t.Errorf("%q: %+v", paths, o)
		}
	}
}

func TestTheActionSummarisesAndChecksTheChangeFromTheBase(t *testing.T) {
	origin := t.TempDir()
	write(t, origin+"/clusters/w.yaml", group("w", "instanceType: m5.large", "KubeadmConfigTemplate", ""))
	write(t, origin+"/clusters/examples/e.yaml", eksGroup("c5.large"))
	write(t, origin+"/.capa-annotator.yaml", "{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator, spec: {ignore: [examples/]}}")
	base := commitAll(t, origin)
	write(t, origin+"/clusters/w.yaml", group("w", "instanceType: m5.xlarge", "KubeadmConfigTemplate", ""))
	write(t, origin+"/new/README.md", "")
	commitAll(t, origin)
	dir, summary := t.TempDir(), filepath.Join(t.TempDir(), "summary")
	succeed(t, dir, "", "git", "clone", "--quiet", "--depth=1", "file://"+origin, ".")

	o := runAction(t, dir, "PATHS=clusters\nnew", "BASE="+base, "GITHUB_STEP_SUMMARY="+summary)
	written := read(t, summary)
	if !strings.Contains(written, "| m5.large | m5.xlarge |") || strings.Contains(written, "c5.large") {
		t.Errorf("%+v, with the summary\n%s", o, written)
	}
	if o.code != 1 || !strings.Contains(o.stdout, "::error file=clusters/w.yaml,") || !strings.Contains(o.stdout, "title=edit-refused::") {
		t.Errorf("the template was edited in place, and it gives %+v", o)
	}
	if left := succeed(t, dir, "", "git", "worktree", "list"); strings.Count(left, "\n") != 1 {
		t.Errorf("it left\n%s", left)
	}
	if o := runAction(t, dir, "EDITS=false", "BASE="+base, "GITHUB_STEP_SUMMARY="+summary); o.code != 0 {
		t.Errorf("with check-edits off, got %+v", o)
	}
	o = runAction(t, dir, "BASE="+strings.Repeat("0", 40), "GITHUB_STEP_SUMMARY="+summary)
	if o.code != 0 || !strings.Contains(o.stdout, "::warning title=capa-annotator::") {
		t.Errorf("with no such base, got %+v", o)
	}
}

func TestTheHooksFailWhileAGeneratedPatchIsUntracked(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/base/w.yaml", group("w", "instanceType: m5.large", "KubeadmConfigTemplate", ""))
	write(t, dir+"/base/kustomization.yaml", "resources: [w.yaml]\n")
	write(t, dir+"/prod/kustomization.yaml", "resources: [../base]\npatches:\n- target: {kind: AWSMachineTemplate}\n"+
		"  patch: '- {op: replace, path: /spec/template/spec/instanceType, value: m5.xlarge}'\n")
	commitAll(t, dir)
	for _, h := range hooks(t) {
		o := execute(t, dir, "", h.command()...)
		if !h.AlwaysRun || o.code != 1 || !strings.Contains(o.stderr, "prod/capa-annotator.patch.yaml: error: git does not track") {
			t.Errorf("%+v: %+v", h, o)
		}
		succeed(t, dir, "", "git", "add", "--update")
	}
	succeed(t, dir, "", "git", "add", ".")
	for _, h := range hooks(t) {
		succeed(t, dir, "", h.command()...)
	}
}
