//go:build integration

package e2e

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

func TestIntegrationHelm3RunsTheExecutable(t *testing.T) {
	withHelm(t, "helm3", "v3.")
	postRenders(t, "helm3")
}

func TestIntegrationHelm4RunsThePlugin(t *testing.T) {
	withHelm(t, "helm", "v4.")
	succeed(t, "", "", "helm", "plugin", "install", recipe("helm"))
	postRenders(t, "helm")
}

// withHelm checks the program's major version, and keeps it out of the user's home.
func withHelm(t *testing.T, helm, major string) {
	t.Helper()
	testserver.Need(t, helm)
	home := t.TempDir()
	for _, variable := range []string{"HELM_DATA_HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME"} {
		t.Setenv(variable, home)
	}
	if version := succeed(t, "", "", helm, "version", "--short"); !strings.HasPrefix(version, major) {
		t.Fatalf("%s is %s; see make tools", helm, strings.TrimSpace(version))
	}
}

func postRenders(t *testing.T, helm string) {
	t.Helper()
	dir := t.TempDir()
	write(t, dir+"/chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
	write(t, dir+"/chart/templates/w.yaml", group("w", "instanceType: {{ .Values.type }} ", "KubeadmConfigTemplate", ""))
	render := []string{helm, "template", "chart", "--post-renderer", "capa-annotator", "--set"}
	wantAnnotation(t, succeed(t, dir, "", append(render, "type=c5.xlarge")...), "w", "cpu", "4")
	if execute(t, dir, "", append(render, "type=m5.lrage")...).code == 0 {
		t.Error("an error does not fail the rendering")
	}
}

func TestIntegrationPreCommitBuildsAndRunsTheHooks(t *testing.T) {
	testserver.Need(t, "pre-commit")
	origin, commit := published(t)
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	// pre-commit sets its own GOPATH, and would download every module again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(succeed(t, "", "", "go", "env", "GOMODCACHE")))
	dir := t.TempDir()
	succeed(t, dir, "", "git", "init", "--quiet")
	write(t, dir+"/.pre-commit-config.yaml", "repos:\n- repo: "+origin+"\n  rev: "+commit+"\n  hooks:\n"+
		"  - {id: capa-annotator, args: [clusters]}\n  - {id: capa-annotator-check, args: [clusters]}\n")
	stageAndRun := func(hooks ...string) outcome {
		succeed(t, dir, "", "git", "add", ".")
		return execute(t, dir, "", append([]string{"pre-commit", "run"}, hooks...)...)
	}

	write(t, dir+"/clusters/w.yaml", eksGroup("m5.large"))
	if o := stageAndRun(); o.code != 1 || !strings.Contains(o.stdout, "files were modified") {
		t.Fatalf("the first run gave %+v", o)
	}
	wantAnnotation(t, read(t, dir, "clusters/w.yaml"), "m5.large", "maxPods", "29")
	if o := stageAndRun(); o.code != 0 {
		t.Errorf("the second run gave %+v", o)
	}
	write(t, dir+"/clusters/w.yaml", eksGroup("m5.lrage"))
	if o := stageAndRun("capa-annotator-check"); o.code != 1 || !strings.Contains(o.stdout, `did you mean "m5.large"?`) {
		t.Errorf("a misspelt type gave %+v", o)
	}
	write(t, dir+"/clusters/kustomization.yaml", "resources: [w.yaml, gone.yaml]\n")
	write(t, dir+"/clusters/gone.yaml", "")
	write(t, dir+"/clusters/w.yaml", eksGroup("m5.large"))
	commitAll(t, dir)
	succeed(t, dir, "", "git", "rm", "--quiet", "clusters/gone.yaml")
	if o := stageAndRun("capa-annotator-check"); o.code != 1 || !strings.Contains(o.stdout, "gone.yaml does not exist") {
		t.Errorf("a commit that only deletes gave %+v", o)
	}
}
