package pipeline_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

const failsForGaps = "components: [example.com/c]\npatches: [{patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]"

func TestStaleIsGreenOnlyIfEachDeployedGroupIsVerified(t *testing.T) {
	annotated, _, _ := written(t, base, config.Config{})
	flux := func(spec string) files { return annotated.With(files{"f.yaml": fleettest.Flux("f", "base", spec)}) }
	unknown := func(annotations string) files {
		return files{"w.yaml": withoutTemplate(group("m5.large", annotations))}
	}
	const unverified = "error annotation-unverified"
	for name, c := range map[string]struct {
		repository       files
		problems, counts string
	}{
		"all is right": {annotated.With(overlay("a")).With(overlay("b")), "", "2 groups checked, in 2 builds; 0 could not be checked"},
		"an overlay whose type is unknown": {
			annotated.With(overlay("a")).With(overlay("b", fleettest.TypePatch("${T}"))),
			"warning placeholder, " + unverified, "1 group checked, in 1 build; 1 could not be checked",
		},
		"one that patches and does not build for us": {
			annotated.With(overlay("a", failsForGaps)),
			unverified, "0 groups checked, in 0 builds; 1 could not be checked; 1 build only partly read",
		},
		"one that is broken": {
			annotated.With(overlay("a", "components: [gone]")).With(overlay("b")),
			"error build-failed", "1 group checked, in 1 build; 1 could not be checked; 1 build only partly read",
		},
		"a remote base beside it": {
			annotated.With(files{"a/kustomization.yaml": "resources: [../base, example.com/r]"}),
			"warning not-rendered", "1 group checked, in 1 build; 0 could not be checked; 1 build only partly read",
		},
		"a field that is not known": {
			flux("rewrites: []"), unverified, "0 groups checked, in 0 builds; 1 could not be checked; 1 build only partly read",
		},
		"one in the object that deploys it": {
			annotated.With(files{"top.yaml": fleettest.Flux("top", "inner", "rewrites: []"), "inner/f.yaml": fleettest.Flux("f", "base", "")}),
			unverified, "0 groups checked, in 0 builds; 1 could not be checked; 1 build only partly read",
		},
		"a broken root that would deploy it": {
			annotated.With(files{"inner/kustomization.yaml": "resources: [f.yaml, gone]", "inner/f.yaml": fleettest.Flux("f", "base", "")}),
			"error build-failed", "1 group checked, in 1 build; 0 could not be checked; 1 build only partly read",
		},
		"one that cannot be read": {
			annotated.With(files{"inner/kustomization.yaml": "resources: [f.yaml]", "inner/f.yaml": fleettest.Flux("f", "./base", "<<<<<<< HEAD: [")}),
			"error build-failed", "1 group checked, in 1 build; 0 could not be checked; 1 build only partly read",
		},
		"a path that is gone, with its patch": {
			files{"f.yaml": fleettest.Flux("f", "gone", large)}, unverified, "0 groups checked, in 0 builds; 0 could not be checked; 1 build only partly read",
		},
		"a plain file that does not parse": {files{"w.yaml": small + "a: [}"}, "error file-skipped", "0 groups checked, in 0 builds; 0 could not be checked"},
		"a Secret that no group needs": {
			flux("postBuild: {substituteFrom: [{kind: Secret, name: s}]}"), "", "1 group checked, in 1 build; 0 could not be checked",
		},
		"a plain file": {files{"w.yaml": annotated["base/w.yaml"]}, "", "1 group checked, in 0 builds and in plain files (1); 0 could not be checked"},
		"a label that is not filled in": {
			files{"w.yaml": strings.Replace(annotated["base/w.yaml"], "version: ", "failureDomain: '${ZONE}', version: ", 1)},
			unverified + ", warning placeholder", "0 groups checked, in 0 builds; 1 could not be checked",
		},
		"one that is escaped for the node to fill in": {
			flux("postBuild: {substitute: {A: a}}").With(files{"base/w.yaml": strings.Replace(annotated["base/w.yaml"], "version: ", "failureDomain: '$${ZONE}', version: ", 1)}),
			"warning placeholder", "1 group checked, in 1 build; 0 could not be checked",
		},
		"not autoscaled": {unknown(""), "warning template-missing", "0 groups checked, in 0 builds; 1 could not be checked"},
		"never at zero": {
			unknown(strings.Replace(fleettest.FromZero, `"0"`, `"1"`, 1)),
			unverified + ", warning template-missing", "0 groups checked, in 0 builds; 1 could not be checked",
		},
		"skipped": {unknown(fleettest.FromZero + ", capa-annotator.io/skip: all"), "", "0 groups checked, in 0 builds; 0 could not be checked; 1 skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			result := c.repository.Run(t, config.Config{}, pipeline.CheckStale)
			fleettest.Expect(t, "findings", fleettest.Problems(result.Findings), c.problems)
			fleettest.Expect(t, "counts", result.Coverage, c.counts)
		})
	}
}

func TestAGroupTakesNoClassFromARootInDoubt(t *testing.T) {
	repository := ofClass.With(files{"classes/c.yaml": class, "f.yaml": fleettest.Flux("f", "classes", "rewrites: []")})
	_, problems, changes := written(t, repository, config.Config{})
	fleettest.Expect(t, "-w", []string{problems, changes}, "[warning not-rendered, warning not-rendered ]")
}

func TestAPatchStaysWhileItsGroupMayBeOutOfSight(t *testing.T) {
	patched, _, _ := written(t, base.With(overlay("prod", large)), config.Config{})
	const prod = "prod/kustomization.yaml"
	patched[prod] = strings.Replace(patched[prod], "../base", "example.com/base", 1)
	_, problems, changes := written(t, patched, config.Config{})
	fleettest.Expect(t, "-w", []string{problems, changes}, "[warning not-rendered ]")

	patched[prod] = strings.Replace(patched[prod], "example.com/base", "example.com/base, v.yaml", 1)
	patched["prod/v.yaml"] = strings.Replace(small, "name: w", "name: v", 1)
	both, _, changes := written(t, patched, config.Config{})
	fleettest.Expect(t, "with another group", changes, "prod/default-v.patch.yaml=16 prod/default-w.patch.yaml=16 -prod/patch.yaml prod/v.yaml=2")
	both[prod] = strings.Replace(both[prod], "m5.4xlarge", "m5.large", 1)
	_, _, changes = written(t, both, config.Config{})
	fleettest.Expect(t, "that no longer needs one", changes, "-prod/default-v.patch.yaml -prod/default-w.patch.yaml prod/patch.yaml=16")
}

func TestAPatchThatIsLeftMustStillBeRightForTheGroupsInSight(t *testing.T) {
	const prod = "prod/kustomization.yaml"
	chart := files{"prod/charts/c/Chart.yaml": "name: c", "prod/charts/c/templates/w.yaml": small}
	patched, _, _ := written(t, base.With(overlay("prod", large)), config.Config{})
	patched = patched.With(chart).With(files{prod: patched[prod] + "helmCharts: [{name: c}]\n"})
	_, problems, changes := written(t, patched, config.Config{})
	fleettest.Expect(t, "while it is", []string{problems, changes}, "[warning not-rendered ]")
	patched[prod] = strings.Replace(patched[prod], "m5.4xlarge", "m5.large", 1)
	_, problems, changes = written(t, patched, config.Config{})
	fleettest.Expect(t, "once it is not", []string{problems, changes}, "[warning overlay-changes-node, warning not-rendered ]")
}

func TestOneTypoInTheBaseOfManyClustersNamesThem(t *testing.T) {
	repository := files{"base/w.yaml": strings.ReplaceAll(small, "name: w", "name: '${NAME}'")}
	for _, cluster := range []string{"dev", "prod"} {
		repository[cluster+"/f.yaml"] = fleettest.Flux("f", "base", "postBuild: {substitute: {NAME: "+cluster+"}}, "+large)
	}
	repository, _, _ = written(t, repository, config.Config{})
	repository["base/w.yaml"] = strings.Replace(repository["base/w.yaml"], "AWSMachineTemplate, name: '", "AWSMachineTemplate, name: 'x", 1)
	findings := repository.Run(t, config.Config{}, pipeline.CheckStale).Findings
	fleettest.Expect(t, "findings", fleettest.Problems(findings), "error annotation-unverified, warning template-missing")
	fleettest.Expect(t, "roots", findings[0].Units, "[Kustomization flux-system/f of dev Kustomization flux-system/f of prod]")
}

func TestOneCauseInManyObjectsIsOneFinding(t *testing.T) {
	for name, c := range map[string]struct{ spec, kustomization, want string }{
		"an unknown field": {"rewrites: []", "resources: [w.yaml]", "warning not-rendered"},
		"a missing file":   {"", "resources: [w.yaml, gone.yaml]", "error build-failed"},
		"a patch that fails": {
			"", "resources: [w.yaml]\npatches: [{patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]", "error build-failed",
		},
	} {
		repository := base.With(files{"base/kustomization.yaml": c.kustomization})
		for _, cluster := range []string{"a", "b", "c"} {
			repository[cluster+"/f.yaml"] = fleettest.Flux(cluster, "base", c.spec)
		}
		fleettest.Expect(t, name, fleettest.Problems(repository.Run(t, config.Config{}, pipeline.Check).Findings), c.want)
	}
}
