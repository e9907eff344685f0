package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/runfn"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

func kustomizeBuild(dir string) []string {
	return []string{"kustomize", "build", "--enable-alpha-plugins", "--enable-exec", dir}
}

func recipe(path ...string) string {
	return inRepository(append([]string{"docs", "hosts"}, path...)...)
}

func wantAnnotation(t *testing.T, stream, group, key, want string) {
	t.Helper()
	if got := groupsIn(t, stream)[group][prefix+key]; got != want {
		t.Errorf("%s: %s is %q, want %q", group, key, got, want)
	}
}

func TestKustomizeAnnotatesTheExampleAsPatched(t *testing.T) {
	withKustomize(t)
	o := execute(t, inRepository(), "", kustomizeBuild("kustomization-example")...)
	if o.code != 0 || o.stderr != "" || strings.Contains(o.stdout, "config.kubernetes.io") || strings.Contains(o.stdout, "name: gpu") {
		t.Fatalf("exit %d: %s\n%s", o.code, o.stderr, o.stdout)
	}
	wantAnnotation(t, o.stdout, "prod/prod-gpu", "gpu-count", "1")
	if labels := imagine(t, groupsIn(t, o.stdout)["prod/prod-general"]).Labels; labels["kubernetes.io/arch"] != "arm64" || labels["topology.kubernetes.io/region"] != "us-east-1" {
		t.Errorf("got %v", labels)
	}
	// The trap that the docs warn of.
	wantAnnotation(t, succeed(t, inRepository(), "", "kustomize", "build", "--enable-alpha-plugins", "kustomization-example"), "prod/prod-gpu", "cpu", "")
}

func TestTwoOverlaysOfOneBaseKeepTheirOwnTemplates(t *testing.T) {
	withKustomize(t)
	// v1beta1's references name a namespace, which goes stale too.
	base := strings.NewReplacer("apiGroup: infrastructure.cluster.x-k8s.io", "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, namespace: old",
		"  name: w\n", "  name: w\n  namespace: old\n", "metadata: {name: w}", "metadata: {name: w, namespace: old}").Replace(group("w", "instanceType: t3.nano", "KubeadmConfigTemplate", ""))
	for name, c := range map[string]struct{ small, large, outer, smallGroup, largeGroup string }{
		"prefixes":           {"namePrefix: s-", "namePrefix: l-", "", "old/s-w", "old/l-w"},
		"suffixes":           {"nameSuffix: -s", "nameSuffix: -l", "namespace: all", "all/w-s", "all/w-l"},
		"namespaces":         {"namespace: s", "namespace: l", "namePrefix: x-", "s/x-w", "l/x-w"},
		"one left as it was": {"", "namePrefix: l-", "", "old/w", "old/l-w"},
		"one left in place":  {"", "namespace: l", "", "old/w", "l/w"},
	} {
		dir := t.TempDir()
		write(t, dir+"/base/group.yaml", base)
		write(t, dir+"/base/kustomization.yaml", "resources: [group.yaml]")
		for size, settings := range map[string]string{"large": c.small, "4xlarge": c.large} {
			write(t, dir+"/"+size+"/kustomization.yaml", settings+"\nresources: [../base]\npatches:\n- target: {kind: AWSMachineTemplate}\n"+
				"  patch: '[{\"op\": \"replace\", \"path\": \"/spec/template/spec/instanceType\", \"value\": \"m5."+size+"\"}]'\n")
		}
		write(t, dir+"/capacity.yaml", read(t, inRepository("kustomization-example/capacity.yaml")))
		write(t, dir+"/kustomization.yaml", c.outer+"\nresources: [large, 4xlarge]\ntransformers: [capacity.yaml]\n")
		t.Run(name, func(t *testing.T) {
			output := succeed(t, "", "", kustomizeBuild(dir)...)
			wantAnnotation(t, output, c.smallGroup, "cpu", "2")
			wantAnnotation(t, output, c.largeGroup, "cpu", "16")
		})
	}
}

func TestAnErrorFailsTheKustomizeBuild(t *testing.T) {
	withKustomize(t)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(inRepository("kustomization-example"))))
	write(t, dir+"/kustomization.yaml", strings.Replace(read(t, dir, "kustomization.yaml"), "m6g.xlarge", "m5.lrage", 1))
	o := execute(t, "", "", kustomizeBuild(dir)...)
	if want := `AWSMachineTemplate prod/prod-general: instance type "m5.lrage" does not exist; did you mean "m5.large"? (spec.template.spec.instanceType)`; o.code == 0 || !strings.Contains(o.stderr, want) {
		t.Errorf("exit %d: %s", o.code, o.stderr)
	}
}

func TestTheOlderExecPluginRecipe(t *testing.T) {
	withKustomize(t)
	home := t.TempDir()
	t.Setenv("KUSTOMIZE_PLUGIN_HOME", home)
	write(t, home+"/capa-annotator.io/v1/capacityannotator/CapacityAnnotator", "#!/bin/sh\nexec capa-annotator \"$@\"\n")
	wantAnnotation(t, succeed(t, "", "", "kustomize", "build", "--enable-alpha-plugins", recipe("kustomize-legacy")), "general", "cpu", "1930m")
}

// A script stands in for the engine; the image has a test of its own.
func TestTheContainerFunctionRecipe(t *testing.T) {
	write(t, withKustomize(t)+"/docker", "#!/bin/sh\ncase \"$*\" in *'--network none'*' localhost/capa-annotator:dev') exec capa-annotator;; esac\nexit 1\n")
	wantAnnotation(t, succeed(t, "", "", "kustomize", "build", "--enable-alpha-plugins", recipe("kustomize-container")), "general", "cpu", "1930m")
}

// kyaml's runner, which kpt's grew from, stands in for kpt.
func TestTheKptPackageKeepsPathsOrderAndComments(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(recipe("kpt"))))
	mutator := documents[struct {
		Pipeline struct{ Mutators []map[string]string }
	}](t, read(t, dir, "Kptfile"))[0].Pipeline.Mutators[0]
	function := kyaml.MustParse(read(t, dir, mutator["configPath"]))
	must(t, function.PipeE(kyaml.SetAnnotation("config.kubernetes.io/function", "exec: {path: "+mutator["exec"]+"}")))
	must(t, runfn.RunFns{Path: dir, Functions: []*kyaml.RNode{function}, EnableExec: true, WorkingDir: dir}.Execute())

	want := annotate(t, read(t, recipe("kpt", "workers.yaml")), "--default-region", "us-east-1")
	if got := read(t, dir, "workers.yaml"); got != want || !strings.Contains(got, "region=us-east-1") {
		t.Errorf("got\n%s", got)
	}
}

func TestTheArgoCDPlugin(t *testing.T) {
	withKustomize(t)
	generate := documents[struct {
		Spec struct {
			Generate struct{ Command, Args []string }
		}
	}](t, read(t, recipe("argocd", "plugin.yaml")))[0].Spec.Generate
	command := append(generate.Command, generate.Args...) //nolint:gocritic // a new list
	wantAnnotation(t, succeed(t, inRepository("kustomization-example/base"), "", command...), "gpu", "gpu-count", "1")
	if execute(t, t.TempDir(), "", command...).code == 0 {
		t.Error("a failed build gives an empty application")
	}
}

func TestTheFluxScript(t *testing.T) {
	withKustomize(t)
	rendered := t.TempDir() + "/clusters/prod.yaml"
	succeed(t, inRepository(), "", recipe("flux", "render.sh"), "kustomization-example", rendered)
	if execute(t, inRepository(), "", recipe("flux", "render.sh"), "kustomization-example/base", rendered).code == 0 {
		t.Error("an overlay without the transformer passes")
	}
	wantAnnotation(t, read(t, rendered), "prod/prod-gpu", "gpu-count", "1")

	overlay := t.TempDir()
	must(t, os.CopyFS(overlay, os.DirFS(inRepository("kustomization-example"))))
	write(t, overlay+"/capacity.yaml", read(t, overlay, "capacity.yaml")+"spec: {resources: allocatable}\n")
	succeed(t, overlay, "", recipe("flux", "render.sh"), ".", rendered, "capacity.yaml")
	wantAnnotation(t, read(t, rendered), "prod/prod-gpu", "cpu", "3920m")
}

func TestTheFunctionDoesNotLinkTheAWSSDK(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", inRepository("fn/capa-annotator")).Output()
	must(t, err)
	if bytes.Contains(packages, []byte("github.com/aws/")) || !bytes.Contains(packages, []byte("pkg/internal/ec2/catalog")) {
		t.Errorf("it links:\n%s", packages)
	}
}
