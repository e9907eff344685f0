package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const rootsTemplate = `apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: w}
spec: {template: {spec: {instanceType: %s}}}
`

const rootsGroup = `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: w}
spec:
  template:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}
`

func contentsOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(t, path)
		}
		return err
	}))
	return files
}

func TestABuildReachesNothingOutsideTheRepository(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
	defer server.Close()
	outside := t.TempDir()
	dir := outside + "/repository"
	write(t, outside+"/secret.yaml", fmt.Sprintf(rootsTemplate, "secret.type")+rootsGroup)
	write(t, outside+"/bin/git", "#!/bin/sh\ntouch "+outside+"/ran\n")
	write(t, dir+"/plugin.yaml", "apiVersion: example.com/v1\nkind: P\nmetadata:\n  name: p\n  annotations: {config.kubernetes.io/function: 'exec: {path: git}'}\n")
	write(t, dir+"/builtin.yaml", "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: p}\npath: "+server.URL+"/p.yaml\n")
	must(t, os.Symlink(outside+"/secret.yaml", dir+"/link.txt"))
	kustomizations := []string{
		"resources: [URL/a.yaml]", "Resources: [URL/org/repo.git//base?ref=v1]", "bases: [URL/org/repo.git]", "components: [URL/org/repo.git]",
		"patches: [{path: URL/p.yaml}]", "configurations: [URL/c.yaml]", "configMapGenerator: [{name: c, files: [k=URL/f]}]",
		"transformers: [URL/org/repo.git]", "transformers: [../builtin.yaml]", "generators: [../plugin.yaml]", "openapi: {path: URL/o.json}",
		"resources: [../../secret.yaml]", "resources: [../link.txt]", "helmCharts: [{name: c, repo: URL}]",
	}
	const showsGroups = "\nreplacements: [{source: {kind: MachineDeployment}}]" // or it would not be built
	for i, text := range kustomizations {
		write(t, fmt.Sprintf("%s/k%d/kustomization.yaml", dir, i), strings.ReplaceAll(text, "URL", server.URL)+showsGroups)
	}
	o := execute(t, dir, "", "env", "PATH="+outside+"/bin:"+os.Getenv("PATH"), "capa-annotator", "check", "--verbose", "--enable-helm", ".")
	if exists(outside, "ran") || strings.Contains(o.stdout, "secret.type") {
		t.Errorf("it went outside: %+v", o)
	}
	for i, text := range kustomizations {
		if !regexp.MustCompile(fmt.Sprintf(`\bk%d\b.*\[(not-rendered|build-failed)\]`, i)).MatchString(o.stdout) {
			t.Errorf("nothing is said of %s", text)
		}
	}
}
