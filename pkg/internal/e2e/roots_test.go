package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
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

const rootsClass = `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: c}
spec:
  workers:
    machineDeployments:
    - class: d
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: w}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: demo}
spec:
  topology:
    classRef: {name: c}
    version: v1.33.2
    workers:
      machineDeployments:
      - {class: d, name: a}
`

const rootsReferences = `nameReference:
- kind: AWSMachineTemplate
  fieldSpecs:
  - {kind: MachineDeployment, path: spec/template/spec/infrastructureRef/name}
  - {kind: ClusterClass, path: spec/workers/machineDeployments/infrastructure/templateRef/name}
- kind: ClusterClass
  fieldSpecs: [{kind: Cluster, path: spec/topology/classRef/name}]
`

func typePatch(instanceType string) string {
	return `{target: {kind: AWSMachineTemplate}, patch: '[{"op": "add", "path": "/spec/template/spec/instanceType", "value": "` + instanceType + `"}]'}`
}

// seededOverlays writes a base, a component, two layers over them and a root, which is "top".
func seededOverlays(t *testing.T, dir string, random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	anyType := func() string { return pick("m5.large", "g5.xlarge", "m7g.4xlarge", "c5.large") }
	steps := func(name string) string {
		const newWorker = `{target: {kind: Cluster}, patch: '[{"op": "add", "path": "/spec/topology/workers/machineDeployments/0", "value": {"class": "d", "name": "NAME"}}]'}`
		return pick("", "components: [../disk]\n") +
			pick("", "patches:\n- "+typePatch(anyType())+"\n", "patches: ["+strings.ReplaceAll(newWorker, "NAME", name)+"]\n") +
			pick("", "", "commonAnnotations: {team: "+name+"}\n") +
			pick("", "", "configMapGenerator: [{name: "+name+", literals: [type="+anyType()+"]}]\n"+
				"replacements:\n- source: {kind: ConfigMap, name: "+name+", fieldPath: data.type}\n"+
				"  targets: [{select: {kind: AWSMachineTemplate}, fieldPaths: [spec.template.spec.instanceType]}]\n")
	}
	write(t, dir+"/base/all.yaml", fmt.Sprintf(rootsTemplate, anyType())+pick(rootsGroup, rootsClass, rootsGroup+rootsClass))
	write(t, dir+"/base/references.yaml", rootsReferences)
	write(t, dir+"/base/kustomization.yaml", "resources: [all.yaml]\nconfigurations: [references.yaml]\n")
	write(t, dir+"/disk/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"+
		`patches: [{target: {kind: AWSMachineTemplate}, patch: '[{"op": "add", "path": "/spec/template/spec/rootVolume", "value": {"size": 50}}]'}]`)
	write(t, dir+"/a/kustomization.yaml", "resources: [../base]\n"+pick("", "namePrefix: a-\n"+steps("a"), "namespace: a\n"+steps("a")))
	write(t, dir+"/b/kustomization.yaml", "resources: [../base]\n"+pick("nameSuffix: -b\n", "namespace: b\n")+steps("b"))
	write(t, dir+"/top/kustomization.yaml", "resources: "+pick("[../a]", "[../b]", "[../a, ../b]")+"\n"+pick("", "namePrefix: top-\n", "namespace: top\n")+steps("top"))
}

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

// wantAnnotatedBuild holds a build after -w against the function's output on the one before.
func wantAnnotatedBuild(t *testing.T, dir string, build func() string, flags ...string) {
	t.Helper()
	want := annotate(t, build())
	command := func(args ...string) outcome {
		return execute(t, dir, "", slices.Concat([]string{"capa-annotator"}, args, flags)...)
	}
	if o := command("check", "--stale", "."); !strings.Contains(o.stdout, "[annotation-stale]") {
		t.Fatalf("not stale before -w: %+v", o)
	}
	if o := command("annotate", "-w", "."); o.code != 0 || strings.Contains(o.stderr, "overlay-changes-node") {
		t.Fatalf("%+v in %v", o, contentsOf(t, dir))
	}
	written := contentsOf(t, dir)
	if got := build(); !reflect.DeepEqual(documents[any](t, got), documents[any](t, want)) {
		t.Fatalf("%v\nbuilds\n%s\nand not\n%s", written, got, want)
	}
	if o := command("check", "--stale", "."); strings.Contains(o.stdout, "[annotation-stale]") {
		t.Errorf("stale after -w: %+v", o)
	}
	command("annotate", "-w", ".")
	if !maps.Equal(contentsOf(t, dir), written) {
		t.Errorf("a second -w changes %v", written)
	}
}

var repositories = flag.Int("repositories", 12, "how many seeded repositories to build")

func TestEveryRootBuildsWhatTheFunctionWouldWrite(t *testing.T) {
	withKustomize(t)
	random := rand.New(rand.NewPCG(15, 1))
	for built := 0; built < *repositories; {
		dir := t.TempDir()
		seededOverlays(t, dir, random)
		// Two layers may clash.
		if o := execute(t, dir, "", "kustomize", "build", "top"); o.code == 0 && execute(t, dir, o.stdout, "capa-annotator", "--strict").code == 0 {
			built++
			wantAnnotatedBuild(t, dir, func() string { return succeed(t, dir, "", "kustomize", "build", "top") })
		}
	}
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
	for i, text := range kustomizations {
		write(t, fmt.Sprintf("%s/k%d/kustomization.yaml", dir, i), strings.ReplaceAll(text, "URL", server.URL))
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
