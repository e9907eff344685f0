package splice

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// diffOf appends to the list l of the first document.
func diffOf(t *testing.T, input string) string {
	t.Helper()
	file, err := manifest.Parse("f", []byte(input))
	if err != nil {
		t.Fatal(err)
	}
	target := manifest.Target{Resource: file.Documents()[0].Resource(), Path: []string{"l"}}
	result, err := Apply(file, []Edit{{Target: target, Append: []syntax.Node{syntax.NewString("ours")}}})
	if err != nil {
		t.Fatal(err)
	}
	diff, err := result.Diff()
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestADiffShowsNoSecret(t *testing.T) {
	const list = "l:\n- a\n"
	for name, input := range map[string]string{
		"the next document":  list + "---\ndata:\n  a: horse\nkind: Secret\n",
		"a list's item":      list + "---\nitems:\n- {kind: Secret, data: {a: horse}}\nkind: List\n",
		"stringData":         "stringData:\n  a: |\n    horse\n    horse\n" + list,
		"last applied":       "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: horse\n" + list,
		"a generator":        list + "secretGenerator:\n- literals:\n  - a=horse\n",
		"a plugin":           "kind: SecretGenerator\nliterals: [a=horse]\n" + list,
		"an inline plugin":   "generators:\n- |\n  kind: SecretGenerator\n  literals: [a=horse]\n" + list,
		"a substitution":     list + "postBuild:\n  substitute:\n    a: horse\n",
		"a release":          "kind: HelmRelease\nspec:\n  values:\n    a: {b: horse}\n" + list,
		"a chart":            "helmCharts:\n- valuesInline:\n    a: horse\n" + list,
		"an Application":     "helm:\n  values: 'a: horse'\n  parameters: [{value: horse}]\n" + list,
		"its valuesObject":   list + "helm:\n  valuesObject: {a: horse, b: {capa-annotator.io/managed: v1}}\n",
		"a generator's list": list + "list:\n  elements: [{a: horse}]\n",
		"a URL with a user":  list + "repoURL: https://me:horse@example.com/a\n",
		"a merge patch":      "patches:\n- patch: |\n    kind: Secret\n    data:\n      a: horse\n" + list,
		"a JSON patch":       "patches:\n- target: {kind: Secret}\n  patch: |\n    - op: add\n      value: horse\n" + list,
		"comments":           list + "stringData:\n  # a: horse\n  a: b # horse\n",
		"a comment below":    "stringData:\n  a: b\n  # a: horse\n" + list,
		"an anchor":          "x: &x horse\n" + list + "stringData: {a: *x}\n",
		"a merged anchor":    "x: &x {a: horse}\n" + list + "stringData: {<<: *x}\n",
		"the edited line":    "{l: [a], stringData: {a: horse}, z: 1}\n",
		"JSON":               `{"l": ["a"], "kind": "Secret", "data": {"a": "horse"}}`,
		"CR line ends":       "l:\r- a\rstringData:\r  a: horse\r",
		"a byte order mark":  "\ufeffstringData: {a: horse}\n" + list,
	} {
		diff := diffOf(t, input)
		if strings.Contains(diff, "orse") || !strings.Contains(diff, "(hidden)") || !strings.Contains(diff, "ours") {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestADiffOfAWholeFileShowsNoSecret(t *testing.T) {
	for _, text := range []string{"stringData: {a: horse}\n", "stringData: {a: horse\n"} {
		diff := DiffWhole("f", []byte(text), nil, false) + DiffWhole("f", nil, []byte(text), false)
		if strings.Contains(diff, "horse") || strings.Count(diff, "(hidden)") != 2 {
			t.Errorf("got\n%s", diff)
		}
	}
}

func TestADiffHidesNothingElse(t *testing.T) {
	const want = "--- a/f\n+++ b/f\n@@ -1,6 +1,7 @@\n data: {a: b}\n l:\n - a\n+- ours\n stringData:\n   (hidden)\n z: 1\n"
	if got := diffOf(t, "data: {a: b}\nl:\n- a\nstringData:\n  a: horse\nz: 1\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}
