package config

import (
	"reflect"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
)

func TestAPrintedConfigKeepsWhatDidNotChange(t *testing.T) {
	const head = "apiVersion: capa-annotator.io/v1\nkind: CapacityAnnotator\nmetadata: {name: c}\n"
	const learnt = "      # From n\\nx: y\n      maxPods: 9\n"
	const added = "  images:\n    - name: a\n" + learnt
	const named = "metadata:\n  name: capacity\n  annotations:\n    config.kubernetes.io/local-config: \"true\"\n"
	for name, c := range map[string]struct{ text, want string }{
		"none":    {"", "apiVersion: capa-annotator.io/v1\nkind: CapacityAnnotator\n" + named + "spec:\n" + added},
		"no spec": {head, head + "spec:\n" + added},
		"comments and defaults": {
			"# top\n" + head + "spec:\n  ebsCSI: false # why\n  ignore: [a/]\n",
			"# top\n" + head + "spec:\n  ebsCSI: false # why\n  ignore: [a/]\n" + added,
		},
		"Windows' line ends": {"# top\r\n" + head + "spec:\r\n  # why\r\n  existing: fail\r\n", "# top\n" + head + "spec:\n  # why\n  existing: fail\n" + added},
		"an empty list":      {head + "spec:\n  images: []\n", head + "spec:\n" + added},
		"a profile's other keys": {
			head + "spec:\n  images:\n  - name: a\n    kubeReserved: {cpu: 1} # ours\n    # why\n    # From the Node old.\n    # Fixed.\n    maxPods: 20\n",
			head + "spec:\n  images:\n    - name: a\n      kubeReserved: {cpu: 1} # ours\n      # why\n" + learnt,
		},
		"an alias of what changes": {
			head + "spec:\n  images:\n  - name: a\n    maxPods: &pods 20 # agreed\n  - name: b\n    maxPods: *pods\n",
			head + "spec:\n" + strings.TrimSuffix(added, "\n") + " # agreed\n" + "    - name: b\n      maxPods: 20\n",
		},
		"a merge of what changes": {
			head + "spec:\n  images:\n  - &a\n    name: a\n    maxPods: 20\n  - <<: *a\n    name: b\n",
			head + "spec:\n" + added + "    - <<:\n        name: a\n        maxPods: 20\n      name: b\n",
		},
		"a ConfigMap": {
			"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {ebsCSI: 'true', ignore: 'a,b'}\n",
			head + "spec:\n  ebsCSI: true\n  ignore:\n    - a\n    - b\n" + added,
		},
		"JSON": {
			`{"apiVersion": "capa-annotator.io/v1", "kind": "CapacityAnnotator", "spec": {"vars": {"a": "no", "b": "c\/d"}}}`,
			"apiVersion: capa-annotator.io/v1\nkind: CapacityAnnotator\nspec:\n  vars:\n    a: \"no\"\n    b: c/d\n" + added + named,
		},
	} {
		var before, after Config
		if c.text != "" {
			before, _ = decode(t, c.text)
			after, _ = decode(t, c.text)
		}
		if len(after.Images) == 0 {
			after.Images = []image.Profile{{Name: "a"}}
		}
		after.Images[0].MaxPods = 9
		comment := Comment{Path: []string{"images", "0", "maxPods"}, Lines: []string{"From n\nx: y"}}
		comment.Supersedes = func(line string) bool { return strings.HasPrefix(line, "# From") }
		printed, err := Print([]byte(c.text), before, after, []Comment{comment})
		if err != nil || string(printed) != c.want {
			t.Errorf("%s: %v\n%s", name, err, printed)
			continue
		}
		if again, err := decode(t, string(printed)); err != nil || !reflect.DeepEqual(again, after) {
			t.Errorf("%s reads back as %+v, %v", name, again, err)
		}
	}
}

func TestAPrintedConfigsListsMayGrowAndShrink(t *testing.T) {
	lists := []string{
		"", "images: [{name: a}]", "images: [{name: a}, {name: b}], ignore: [x]", "ignore: [z, x]",
		"images: [{name: a, taints: [{key: t, effect: NoExecute}], labels: {a: b}}]",
		"images: [{name: a, taints: [{key: u, value: v, effect: NoExecute}, {key: t, effect: NoExecute}], labels: {c: d}}]",
	}
	for _, was := range lists {
		for _, is := range lists {
			before, _ := decode(t, withSpec(was))
			after, _ := decode(t, withSpec(is))
			printed, err := Print([]byte(withSpec(was)), before, after, nil)
			if again, _ := decode(t, string(printed)); err != nil || !reflect.DeepEqual(again, after) {
				t.Errorf("from %s to %s: %v\n%s", was, is, err, printed)
			}
		}
	}
}
