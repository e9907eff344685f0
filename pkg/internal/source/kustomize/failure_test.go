package kustomize_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func TestAFailureNamesItsCauseAndNoSecret(t *testing.T) {
	const (
		head      = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
		sound     = head + "stringData: {a: correct-horse}\n"
		withFile  = "resources: [s.yaml]\n"
		generator = "secretGenerator:\n- name: s\n  literals: [a=correct-horse]\n"
		plugin    = "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: s}, literals: [a=correct-horse, horse]}"
		addition  = `[{"op": "add", "path": "/data/a", "value": "correct-horse"}]`
		replacing = "replacements: [{source: {kind: Secret, fieldPath: stringData.a"
	)
	leak := regexp.MustCompile(`horse|correct|Y29ycmVj|104 111 114`)
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a bad literal":       {files{top: generator + "- name: t\n  literals:\n  - a=b\n  - horse\n"}, top + ":7 literal 2 of the secretGenerator t is not KEY=VALUE"},
		"a tagged literal":    {files{top: generator + "- literals: [!!int horse]\n"}, "as a !!int"},
		"a templated literal": {files{top: generator + "- literals: [{{horse}}]\n"}, "invalid map key"},
		"a plugin's literal":  {files{top: "generators: [g.yaml]", "g.yaml": plugin}, "a literal is not KEY=VALUE"},
		"an inline plugin":    {files{top: "generators: ['" + plugin + "']"}, "a literal is not KEY=VALUE"},
		"a broken plugin":     {files{top: "generators: ['" + plugin + "]']"}, "does not exist"},
		"a bad env file":      {files{top: "secretGenerator: [{name: s, envs: [e]}]", "e": "a=horse\xff"}, "[e]: a line is not UTF-8"},
		"no env file at all":  {files{top: "secretGenerator: [{name: s, envs: [e]}]", "e": "correct-horse\ncorrect-horse\n"}, "repeats the key"},
		"nothing to merge":    {files{top: generator + "  behavior: merge\n"}, "Secret s does not exist; cannot merge"},
		"generated twice":     {files{top: withFile + generator, "s.yaml": sound}, "Secret s exists"},
		"one namespace": {
			files{top: withFile + "namespace: x", "s.yaml": sound + "---\n" + strings.Replace(sound, "name: s", "name: s, namespace: b", 1)},
			"ID conflict: [Secret s Secret s]",
		},
		"a broken patch":      {files{top: withFile + "patches:\n- patch: 'stringData: {a: correct-horse}'", "s.yaml": sound}, "[patch at " + top + ":3"},
		"a patch's target":    {files{top: withFile + "patches:\n- patch: '" + addition + "'", "s.yaml": sound}, "specify a target for JSON patch [patch at " + top + ":3"},
		"a patch and a path":  {files{top: withFile + "patches: [{path: s.yaml, patch: 'a: correct-horse'}]", "s.yaml": sound}, "can't be set at the same time"},
		"an old JSON patch":   {files{top: withFile + "patchesJson6902: [{target: {name: s}, patch: '{a: correct-horse}'}]", "s.yaml": sound}, "decoding"},
		"an old merge patch":  {files{top: withFile + "patchesStrategicMerge: ['{kind: Secret, data: {a: correct-horse}}']", "s.yaml": sound}, "PatchStrategicMergeTransformer: no such file"},
		"a value is no map":   {files{top: withFile + replacing + ".b}, targets: [{select: {name: s}}]}]", "s.yaml": sound}, "expected MappingNode but got ScalarNode"},
		"a part of a value":   {files{top: withFile + replacing + ", options: {delimiter: x, index: 3}}, targets: [{select: {name: s}}]}]", "s.yaml": sound}, "index 3 is out of bounds"},
		"an absent patch":     {files{top: "patchesStrategicMerge: [p.yaml]"}, "p.yaml"},
		"a key twice":         {files{top: withFile, "s.yaml": head + "stringData: {a: correct-horse, a: horse}"}, "mapping key already defined"},
		"a value as a key":    {files{top: withFile, "s.yaml": head + "stringData: {horse, horse}"}, "mapping key already defined"},
		"a wrong tag":         {files{top: withFile, "s.yaml": head + "stringData: {a: !!int correct-horse}"}, "as a !!int"},
		"a value like a name": {files{top: "patches: [{path: s.yaml}]", "s.yaml": head + "stringData: {a: *horse}"}, "s.yaml:4 not valid YAML: unknown anchor"},
	} {
		t.Run(name, func(t *testing.T) {
			u := rootOf(t, c.files, input.Options{})
			if u.Failure == nil {
				t.Fatal("it builds")
			}
			got := u.Failure.Place.Position() + " " + u.Failure.Reason
			if leak.MatchString(got) || !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestARemoteBaseIsNamedWithoutItsToken(t *testing.T) {
	u := rootOf(t, files{top: "resources: ['https://me:horse@example.com/base']"}, input.Options{})
	expect(t, "gap", u.Gaps[0].Reason, "https://(hidden)@example.com/base is remote, and nothing is fetched")
}
