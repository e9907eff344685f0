package config

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func decode(t *testing.T, text string) (Config, error) {
	t.Helper()
	file, err := manifest.Parse("c", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Decode(file.Documents()[0])
}

func withSpec(spec string) string {
	return "{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator, spec: {" + spec + "}}"
}

func TestBothFormsGiveOneConfig(t *testing.T) {
	want := Config{EBSCSI: true, SyncMachineLabels: []string{"a{1,2}", "b"}, MemoryOverheadPercent: new(0.0)}
	for _, text := range []string{
		withSpec(`ebsCSI: yes, syncMachineLabels: ["a{1,2}", b], memoryOverheadPercent: 0`),
		`{apiVersion: v1, kind: ConfigMap, data: {ebsCSI: "true", syncMachineLabels: "a{1,2}, b", memoryOverheadPercent: "0"}}`,
	} {
		if got, err := decode(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
}

func TestABadValueIsNamed(t *testing.T) {
	for spec, want := range map[string]string{
		"resource: capacity":                                               `did you mean "resources"?`,
		"existing: kept":                                                   `did you mean "keep"?`,
		"memoryOverheadPercent: 100":                                       "not from 0 to under 100",
		"dialects: []":                                                     "name at least one",
		"defaultRegion: us-east1":                                          `did you mean "us-east-1"?`,
		"startupTaints: ['a:NoSchedule']":                                  "give the key alone",
		"severity: {template-mising: info}":                                `did you mean "template-missing"?`,
		"repositoryURLs: []":                                               "name at least one URL",
		"repositoryURLs: ['git@example.com:a', ../fleet]":                  "item 2 is not a git URL",
		"instanceTypes: [{name: a.large, vcpus: 2.5}]":                     "a whole number",
		"instanceTypes: [{name: m5.large, memoryMiB: -1}]":                 "negative",
		"images: [{family: ubuntu}]":                                       "cannot be an image's name",
		"images: [{name: ubuntu}]":                                         "already the name of a family",
		"images: [{name: a}, {name: a}]":                                   "(spec.images[1].name)",
		"images: [{name: a, family: ubunto}]":                              `did you mean "ubuntu"?`,
		"images: [{name: a, amiIds: []}]":                                  `did you mean "amiIDs"?`,
		"images: [{name: a, amiIDs: [0123]}]":                              "must be a string",
		"images: [{name: a, amiIDs: [AMI-1]}]":                             "is not an AMI's id",
		"images: [{name: a, amiIDs: [ami-1]}, {name: b, amiIDs: [ami-1]}]": "the image a lists ami-1 too",
		"images: [{name: a, maxPods: -1}]":                                 "negative",
		"images: [{name: a, kubeReserved: {memory: 1GB}}]":                 "(spec.images[0].kubeReserved.memory)",
		"images: [{name: a, systemReserved: {memory: 5%}}]":                "only an eviction threshold",
		"images: [{name: a, evictionHard: {memory: 1Gi}}]":                 `unknown key "memory"`,
		"images: [{name: a, labels: {a: 'b,c=d'}}]":                        "invalid value",
		"images: [{name: a, taints: [{key: a}]}]":                          "needs the effect",
		"images: [{name: hardened}], defaultImage: hardene":                `did you mean "hardened"?`,
	} {
		if _, err := decode(t, withSpec(spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

func TestRepositoryURLsReachTheSettingsFromBothForms(t *testing.T) {
	for _, text := range []string{
		withSpec(`repositoryURLs: ["https://example.com/a", "git@example.com:b"]`),
		`{apiVersion: v1, kind: ConfigMap, data: {repositoryURLs: "https://example.com/a, git@example.com:b"}}`,
	} {
		c, _ := decode(t, text)
		settings, err := Load(c)
		if err != nil || strings.Join(settings.RepositoryURLs, " ") != "https://example.com/a git@example.com:b" {
			t.Errorf("%s gives %+v, %v", text, c, err)
		}
	}
}

func TestABadURLIsNotQuoted(t *testing.T) {
	for _, value := range []string{
		"'https://me:hunter2@example.com/a'", "['https://me:hunter2@example.com']", "[{url: 'https://example.com/a?token=hunter2'}]",
	} {
		if _, err := decode(t, withSpec("repositoryURLs: "+value)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestADialectTurnsTheOtherOff(t *testing.T) {
	settings, err := Load(Config{Dialects: []string{"openshift"}})
	if err != nil || settings.Annotation.AutoscalerDialect || !settings.Annotation.OpenShiftDialect {
		t.Errorf("got %+v, %v", settings, err)
	}
}

func TestAProfilesAmountsMayBeBareNumbers(t *testing.T) {
	c, err := decode(t, withSpec("images: [{name: a, kubeReserved: {cpu: 0.5, memory: 0}, evictionHard: {nodefs.available: 5%}}]"))
	if got := fmt.Sprint(c.Images[0].KubeReserved, c.Images[0].EvictionHard, err); got != "map[cpu:0.5 memory:0] map[nodefs.available:5%] <nil>" {
		t.Error(got)
	}
}
