package pipeline_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

type files = fleettest.Files

var (
	small = group("m5.large", fleettest.FromZero)
	large = fleettest.TypePatch("m5.4xlarge")
	base  = files{"base/w.yaml": small, "base/kustomization.yaml": "resources: [w.yaml]\n"}
)

func overlay(name string, settings ...string) files {
	return files{name + "/kustomization.yaml": "resources: [../base]\n" + strings.Join(settings, "\n") + "\n"}
}

const function = "transformers: ['{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator, metadata: {name: c}, spec: {%s}}']"

var (
	class = fleettest.Document("", "ClusterClass", "c", "workers: {machineDeployments: [{class: d, infrastructure: {templateRef: "+
		"{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: w}}}]}") +
		fleettest.Document("infrastructure", "AWSMachineTemplate", "w", "instanceType: m5.large")
	ofClass = files{
		"clusters/kustomization.yaml": "resources: [c.yaml]\n",
		"clusters/c.yaml":             fleettest.Document("", "Cluster", "demo", "topology: {classRef: {name: c}, workers: {machineDeployments: [{class: d, name: a}]}}"),
	}
)

var cpuValue = regexp.MustCompile(`cpu\\?"?(?::|\n\s*value:) \\?"(\d+)`)

// written gives the repository after -w, the findings, and each file that changed with the vCPUs that it now states.
func written(t *testing.T, repository files, c config.Config) (after files, problems, changes string) {
	result := repository.Run(t, c, pipeline.Annotate)
	after = repository.With(nil)
	for file, edits := range splice.ByFile(result.Edits) {
		edited, err := splice.Apply(file, edits)
		if err != nil {
			t.Fatal(err)
		}
		after[filepath.ToSlash(file.Name)] = string(edited.Bytes())
	}
	for _, file := range result.Files {
		after[filepath.ToSlash(file.Path)] = string(file.Content)
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		switch cpu := cpuValue.FindStringSubmatch(after[name]); {
		case after[name] == "":
			delete(after, name)
			changed = append(changed, "-"+name)
		case after[name] != repository[name] && cpu != nil:
			changed = append(changed, name+"="+cpu[1])
		}
	}
	return after, fleettest.Problems(result.Findings), strings.ReplaceAll(strings.Join(changed, " "), "capa-annotator.", "")
}

// An m5.large has 2 vCPUs, and an m5.4xlarge 16.
func TestFilesAreAnnotatedFirstAndRootsPatchedForTheRest(t *testing.T) {
	patched, _, _ := written(t, base.With(overlay("prod", large)), config.Config{})
	edited := func(repository files, name, old, now string) files {
		return repository.With(files{name: strings.Replace(repository[name], old, now, 1)})
	}
	const prod = "prod/kustomization.yaml"
	orphaned := base.With(files{"prod/capa-annotator.patch.yaml": patched["prod/capa-annotator.patch.yaml"]})
	shared := files{
		"pools/w.yaml": small, "base/kustomization.yaml": "resources: [flux.yaml]\n", "base/flux.yaml": fleettest.Flux("pools", "pools", "postBuild: {substitute: {T: m5.large}}"),
	}
	setsType := func(instanceType string) string {
		return "patches: [{target: {kind: Kustomization}, patch: '- {op: add, path: /spec/postBuild/substitute/T, value: " + instanceType + "}'}]"
	}
	shared = edited(shared, "pools/w.yaml", "m5.large", "'${T}'")
	for name, c := range map[string]struct {
		repository        files
		problems, changes string
	}{
		"a plain file":                 {files{"w.yaml": small}, "", "w.yaml=2"},
		"an overlay like its base":     {base.With(overlay("dev")), "", "base/w.yaml=2"},
		"one that differs":             {base.With(overlay("dev")).With(overlay("prod", large)), "", "base/w.yaml=2 prod/patch.yaml=16"},
		"a second run":                 {patched, "", ""},
		"another type":                 {edited(patched, prod, "m5.4xlarge", "m5.xlarge"), "", "prod/patch.yaml=4"},
		"the same type again":          {edited(patched, prod, "m5.4xlarge", "m5.large"), "", "-prod/patch.yaml"},
		"a group that is gone":         {patched.With(files{"base/kustomization.yaml": "resources: []\n"}), "", "-prod/patch.yaml"},
		"a kustomization that is gone": {orphaned, "", "base/w.yaml=2"},
		"in a folder that Flux takes":  {orphaned.With(files{"flux.yaml": fleettest.Flux("f", "prod", "")}), "", "base/w.yaml=2 -prod/patch.yaml"},
		"a base in a submodule":        {base.With(overlay("dev")).With(files{".git": "g", "base/.git": "g"}), "", "dev/patch.yaml=2"},
		"a plain file in one":          {files{".git": "g", "m/.git": "g", "m/w.yaml": small}, "warning not-written", ""},
		"a folder of repositories":     {base.With(overlay("prod", large)).With(files{"base/.git": "g", "prod/.git": "g"}), "", "base/w.yaml=2 prod/patch.yaml=16"},
		"a base in a dot folder":       {files{".base/w.yaml": small, ".base/kustomization.yaml": "resources: [w.yaml]", "kustomization.yaml": "resources: [.base]"}, "", "patch.yaml=2"},
		"a root no longer":             {patched.With(files{"top/kustomization.yaml": "resources: [../prod]\n"}), "", ""},
		"a cause below the root":       {base.With(overlay("prod", large)).With(files{"top/kustomization.yaml": "resources: [../prod]\n"}), "", "base/w.yaml=2 prod/patch.yaml=16"},
		"Flux on an overlay":           {base.With(overlay("prod", large)).With(files{"flux.yaml": fleettest.Flux("w", "prod", "")}), "", "base/w.yaml=2 prod/patch.yaml=16"},
		"under one that fails":         {patched.With(files{"top/kustomization.yaml": "resources: [../prod, gone]\n"}), "warning build-failed", ""},
		"Flux's own patch":             {base.With(files{"flux.yaml": fleettest.Flux("w", "base", large)}), "", "base/w.yaml=2 flux.yaml=16"},
		"a root that runs us":          {base.With(overlay("prod", large, fmt.Sprintf(function, ""))), "", "base/w.yaml=2"},
		"with a bad config":            {patched.With(files{prod: patched[prod] + fmt.Sprintf(function, "ebsCsi: true")}), "error config-invalid", ""},
		"a root that is blocked":       {edited(patched, prod, "m5.4xlarge", "m5.lrage"), "error instance-type-invalid", ""},
		"a root that fails":            {base.With(overlay("prod", "components: [gone]")), "warning build-failed", "base/w.yaml=2"},
		"beside one that builds":       {base.With(overlay("dev")).With(overlay("prod", "components: [gone]")), "warning build-failed", "base/w.yaml=2"},
		"one that we cannot build": {base.With(files{"prod/kustomization.yaml": "resources: [../base, example.com/r]\npatches: [{patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]"}),
			"warning not-rendered", "base/w.yaml=2"},
		"a component that we cannot see": {base.With(overlay("prod", "components: [example.com/c]")).With(overlay("dev")), "warning not-rendered", "dev/patch.yaml=2"},
		"a gap that a group needs": {edited(patched, prod, "m5.4xlarge", "${T}").With(files{"base/kustomization.yaml": "resources: [w.yaml, example.com/r]\n"}),
			"warning not-rendered, warning placeholder", ""},
		"a gap that none needs": {edited(patched, prod, "m5.4xlarge", "m5.xlarge").With(files{"base/kustomization.yaml": "resources: [w.yaml, example.com/r]\n"}),
			"warning not-rendered", "prod/patch.yaml=4"},
		"roots that share a host and agree":  {shared.With(overlay("a", setsType("m5.xlarge"))).With(overlay("b", setsType("m5.xlarge"))), "", "base/flux.yaml=4"},
		"roots that share a host and differ": {shared.With(overlay("a")).With(overlay("b", setsType("m5.xlarge"))), "warning overlay-changes-node", ""},

		"a template of another root": {base.With(files{"base/w.yaml": withoutTemplate(small), "t/t.yaml": onlyTemplate(small), "t/kustomization.yaml": "resources: [t.yaml]"}),
			"", "base/w.yaml=2"},
		"one of another version of the root": {base.With(files{"base/w.yaml": withoutTemplate(small), "t/t.yaml": small, "t/kustomization.yaml": "resources: [t.yaml]"}),
			"error template-missing", "t/t.yaml=2"},
		"a class that the function cannot see": {files{
			"classes/c.yaml": class, "base/kustomization.yaml": "resources: [c.yaml]", "base/c.yaml": strings.Replace(ofClass["clusters/c.yaml"], "name: c}", "name: old}", 1),
		}.With(overlay("prod", fmt.Sprintf(function, ""), "patches: [{target: {kind: Cluster}, patch: '- {op: add, path: /spec/topology/classRef/name, value: c}'}]")),
			"", "prod/default-demo.patch.yaml=2"},
		"split roots that two clusters share": {files{
			"w/w.yaml": withoutTemplate(small), "t/t.yaml": onlyTemplate(small),
			"a/all.yaml": fleettest.Flux("flux-system", "a", "") + fleettest.Flux("w", "w", "") + fleettest.Flux("t", "t", ""),
			"b/all.yaml": fleettest.Flux("flux-system", "b", "") + fleettest.Flux("w", "w", "") + fleettest.Flux("t", "t", ""),
		}, "", "w/w.yaml=2"},
		"a class as it is deployed": {base.With(ofClass).With(files{"base/w.yaml": class}).With(overlay("prod", large)), "", "clusters/c.yaml=16"},
		"a class that two deploy":   {base.With(ofClass).With(files{"base/w.yaml": class}).With(overlay("prod", large)).With(overlay("dev")), "error template-ambiguous", ""},
		"a class whose root fails":  {base.With(ofClass).With(files{"base/w.yaml": class}).With(overlay("prod", "components: [gone]")), "warning build-failed, warning build-failed", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if _, problems, changes := written(t, c.repository, config.Config{}); problems != c.problems || changes != c.changes {
				t.Errorf("got %q and %q", problems, changes)
			}
		})
	}
}

func TestAPatchOutlivesTheFailureOfItsClassesRoot(t *testing.T) {
	repository := files{
		"classes/c.yaml": class, "classes/kustomization.yaml": "resources: [c.yaml]\n",
		"flux.yaml":       fleettest.Flux("clusters", "clusters", "postBuild: {substitute: {CLASS: c}}"),
		"clusters/c.yaml": strings.Replace(ofClass["clusters/c.yaml"], "name: c}", "name: '${CLASS}'}", 1),
	}
	patched, _, changes := written(t, repository, config.Config{})
	after, _, _ := written(t, patched.With(files{"classes/kustomization.yaml": "resources: [c.yaml, gone]\n"}), config.Config{})
	if changes != "flux.yaml=2" || after["flux.yaml"] != patched["flux.yaml"] {
		t.Errorf("%s, and then:\n%s", changes, after["flux.yaml"])
	}
}

func TestCheckJudgesARootAsItsFilesHaveIt(t *testing.T) {
	fresh := base.With(overlay("prod", large))
	patched, _, _ := written(t, fresh, config.Config{})
	renamed := strings.Replace(patched["base/w.yaml"], "name: w,", "name: v,", 1)
	usesPatch := `- {target: {kind: MachineDeployment}, patch: '- {op: test, path: /metadata/annotations/machine.openshift.io~1vCPU, value: "16"}'}`
	blocks := "resources: [../base]\npatches:\n- " + strings.Trim(strings.TrimPrefix(large, "patches: "), "[]") + "\n- path: capa-annotator.patch.yaml\n"
	untargeted := patched.With(files{"prod/kustomization.yaml": blocks})
	for name, c := range map[string]struct {
		repository    files
		check, guards string
	}{
		"before -w": {fresh, "warning overlay-changes-node", "error annotation-stale, error annotation-stale"},
		"after it":  {patched, "", ""},
		"a patch that only adds": {base.With(files{"base/w.yaml": withoutTemplate(small)}).With(files{
			"prod/kustomization.yaml": "resources: [../base, t.yaml]\n", "prod/t.yaml": onlyTemplate(small),
		}).With(files{"dev/kustomization.yaml": "resources: [../base, t.yaml]\n", "dev/t.yaml": onlyTemplate(group("c5.large", ""))}),
			"", "error annotation-stale, error annotation-stale"},
		"a patch for no group":   {patched.With(files{"base/w.yaml": renamed}), "warning overlay-changes-node", "error annotation-stale"},
		"one with no target":     {untargeted, "", ""},
		"and with no group":      {untargeted.With(files{"base/w.yaml": renamed}), "error build-failed", "error annotation-stale, error build-failed"},
		"a root that needs ours": {patched.With(files{"prod/kustomization.yaml": blocks + usesPatch}), "", "error build-failed"},
		"an unrelated failure":   {files{"app/kustomization.yaml": "resources: [a.yaml]\npatches: [{patch: '[]'}]\n", "app/a.yaml": "{apiVersion: v1, kind: A, metadata: {name: a}}"}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			for mode, want := range map[pipeline.Mode]string{pipeline.Check: c.check, pipeline.CheckStale: c.guards} {
				if findings := c.repository.Run(t, config.Config{}, mode).Findings; fleettest.Problems(findings) != want {
					t.Errorf("mode %d: got %v", mode, findings)
				}
			}
		})
	}
}

func TestARootThatRunsTheFunctionHasItsOwnSettings(t *testing.T) {
	repository := base.With(overlay("dev")).With(overlay("prod", fmt.Sprintf(function, "dialects: [openshift]")))
	var got []string
	for _, g := range repository.Run(t, config.Config{}, pipeline.Inspect).Fleet.Groups {
		got = append(got, fmt.Sprintf("%s %t %d", g.Unit.Name, g.Change.Set[annotation.CPU] != "", g.Deployed().Len()))
	}
	if want := []string{"dev true 0", "prod false 5"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestVariablesReachEveryUnitAndStayInTheText(t *testing.T) {
	variable := group("'${T}'", fleettest.FromZero)
	repository := base.With(overlay("prod", fleettest.TypePatch("${U}"))).With(files{"base/w.yaml": variable, "plain.yaml": variable})
	after, problems, changes := written(t, repository, config.Config{Vars: map[string]string{"T": "m5.large", "U": "m5.4xlarge"}})
	if problems != "" || changes != "base/w.yaml=2 plain.yaml=2 prod/patch.yaml=16" || !strings.Contains(after["plain.yaml"], "${T}") {
		t.Errorf("got %q and %q", problems, changes)
	}
}

func TestAFluxObjectIsOneRootInEachClusterThatHoldsIt(t *testing.T) {
	settings := func(instanceType string) string {
		return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system}, data: {T: " + instanceType + "}}\n"
	}
	shared := files{
		"infra/workers.yaml": fleettest.Flux("workers", "workers", "postBuild: {substitute: {U: u}, substituteFrom: [{kind: ConfigMap, name: settings, optional: true}]}"),
		"workers/w.yaml":     group("'${T:=t3.large}'", ""),
	}
	infra := fleettest.Flux("infra", "infra", "")
	spoke := func(name string) string {
		return fleettest.Flux(name, "infra", "kubeConfig: {secretRef: {name: "+name+"}}")
	}
	for name, c := range map[string]struct {
		repository files
		want       string
	}{
		"two bootstraps": {files{
			"dev/all.yaml":  fleettest.Flux("flux-system", "dev", "") + infra + settings("m5.large"),
			"prod/all.yaml": fleettest.Flux("flux-system", "prod", "") + infra + settings("m5.4xlarge"),
		}, "m5.large m5.4xlarge"},
		"two kustomizations": {files{
			"dev/all.yaml": infra + settings("m5.large"), "dev/kustomization.yaml": "resources: [all.yaml]",
			"prod/all.yaml": infra + settings("m5.4xlarge"), "prod/kustomization.yaml": "resources: [all.yaml]",
		}, "m5.large m5.4xlarge"},
		"two plain folders":  {files{"dev/all.yaml": infra, "prod/all.yaml": infra}, "t3.large t3.large"},
		"two namesakes":      {files{"dev.yaml": infra, "prod.yaml": infra}, "t3.large t3.large"},
		"a hub's two spokes": {files{"hub/all.yaml": fleettest.Flux("flux-system", "hub", "") + spoke("a") + spoke("b")}, "t3.large t3.large"},
		"a spoke's namesake of the hub's": {files{
			"hub/all.yaml":   fleettest.Flux("flux-system", "hub", "") + fleettest.Flux("a", "spoke", "kubeConfig: {secretRef: {name: a}}"),
			"spoke/all.yaml": fleettest.Flux("flux-system", "infra", "") + settings("m5.xlarge"),
		}, "m5.xlarge"},
		"two ways in one cluster": {files{"hub/all.yaml": fleettest.Flux("flux-system", "hub", "") + infra + fleettest.Flux("again", "infra", "")}, "t3.large"},
		"with no bootstrap":       {files{"all.yaml": infra + fleettest.Flux("again", "infra", "")}, "t3.large"},
		"from two files": {files{
			"hub/all.yaml": fleettest.Flux("flux-system", "hub", "") + infra + fleettest.Flux("again", "copy", ""), "copy/workers.yaml": shared["infra/workers.yaml"],
		}, "t3.large"},
		"and a folder that gathers": {files{
			"all/kustomization.yaml": "resources: [dev]", "all/dev/kustomization.yaml": "resources: [all.yaml]",
			"all/dev/all.yaml": infra + settings("m5.large"), "flux.yaml": fleettest.Flux("dev", "all/dev", ""),
		}, "m5.large"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, g := range shared.With(c.repository).Run(t, config.Config{}, pipeline.Inspect).Fleet.Groups {
				got = append(got, g.Declared.Types[0].Text)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAPatchForARenamedWorkerIsAFaultUnlessThatMayBeUnseen(t *testing.T) {
	const secret = "postBuild: {substituteFrom: [{kind: Secret, name: s}]},"
	for settings, want := range map[string]bool{"": true, secret: true, "components: [example.com/c],": false} {
		classy := base.With(files{"base/w.yaml": class + ofClass["clusters/c.yaml"], "flux.yaml": fleettest.Flux("w", "base", settings+" "+large)})
		patched, _, _ := written(t, classy, config.Config{})
		renamed := patched.With(files{"base/w.yaml": strings.Replace(patched["base/w.yaml"], "name: a", "name: b", 1)})
		problems := fleettest.Problems(renamed.Run(t, config.Config{}, pipeline.Check).Findings)
		if strings.Contains(problems, "error build-failed") != want {
			t.Errorf("%s: got %s", settings, problems)
		}
	}
}

func TestTagsAreWrittenOnlyWhereThePoolIsBesideItsMachinePool(t *testing.T) {
	both := fleettest.Group{
		Pool: "AWSMachinePool", Annotations: "cluster.x-k8s.io/replicas-managed-by: external-autoscaler",
		Machine: "minSize: 0, maxSize: 5, refreshPreferences: {disable: true}, awsLaunchTemplate: {instanceType: m5.large, rootVolume: {size: 50}}",
	}.String()
	apart := files{"g.yaml": withoutTemplate(both), "base/w.yaml": onlyTemplate(both)}
	for want, repository := range map[string]files{"": {"base/w.yaml": both}, "warning asg-tag-missing": apart} {
		after, problems, _ := written(t, base.With(repository), config.Config{Dialects: []string{"asg-tags"}})
		if problems != want || strings.Contains(after["base/w.yaml"], "node-template") != (want == "") {
			t.Errorf("got %q and\n%s", problems, after["base/w.yaml"])
		}
	}
}

func TestAGroupIsTakenAsAnnotatedOnlyIfTheFunctionHasTheLastWord(t *testing.T) {
	const us = "{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator, metadata: {name: c}}"
	const patch = `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, target: {kind: AWSMachineTemplate}, patch: "- {op: add, path: /spec/a, value: b}"}`
	const labels = "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: l}, labels: {a: b}}"
	plugins := files{"prod/us.yaml": us, "prod/patch.yaml": patch, "prod/labels.yaml": labels, "prod/both.yaml": us + "\n---\n" + patch}
	for transformers, want := range map[string]bool{
		"us.yaml": true, "patch.yaml, us.yaml": true, "us.yaml, labels.yaml": true, "'" + patch + "', us.yaml": true, "patch.yaml, '" + us + "'": true,
		"patch.yaml": false, "us.yaml, patch.yaml": false, "both.yaml": false, "us.yaml, '" + patch + "'": false, "'" + us + "', patch.yaml": false,
	} {
		repository := base.With(plugins).With(overlay("prod", "transformers: ["+transformers+"]"))
		if got := repository.Run(t, config.Config{}, pipeline.Inspect).Fleet.Groups[0].AnnotatedInBuild; got != want {
			t.Errorf("%s: got %t", transformers, got)
		}
	}
}
