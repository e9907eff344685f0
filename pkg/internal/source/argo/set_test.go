package argo_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

var clusters = fleettest.Files{
	"k/kustomization.yaml": "resources: [a.yaml]", "k/a.yaml": group("a"),
	"clusters/dev/config.yaml": "size: {type: small}\nzones: [x, z]", "clusters/Prod_1/config.yaml": "size: {type: large}\nzones: [z]",
	"clusters/dev/deep/config.yaml": "- size: {type: one}\n- size: {type: two}", "clusters/.hidden/notes.txt": "",
}

// made gives the names of a set's Applications, or the first fault. Its spec has more.
func made(t *testing.T, name, spec string) string {
	t.Helper()
	set := "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: s, namespace: argocd}\nspec:\n" +
		"  template: {metadata: {name: '" + name + "'}, spec: {source: " + from("path: k") + "}}\n  " + spec + "\n"
	var names []string
	for _, u := range declared(t, clusters.With(fleettest.Files{"set.yaml": set})) {
		if u.Failure != nil || u.Gaps != nil {
			return outcome(u)
		}
		names = append(names, strings.TrimPrefix(u.Name, "Application argocd/"))
	}
	return strings.Join(names, " ")
}

func list(elements string) string        { return "{list: {elements: [" + elements + "]}}" }
func git(rest string) string             { return "{git: " + from(rest) + "}" }
func each(generators ...string) string   { return "generators: [" + strings.Join(generators, ", ") + "]" }
func matrix(generators ...string) string { return "{matrix: {" + each(generators...) + "}}" }

// The rows follow the ApplicationSet controller's generators.
func TestGeneratorsGiveTheirRows(t *testing.T) {
	const isGo = "goTemplate: true\n  "
	folders := git("directories: [{path: clusters/*}]")
	many := list(strings.Repeat("{a: x}, ", 100))
	selecting := func(selector string) string {
		return each("{list: {elements: [{a: x, b: '1'}, {a: z}]}, selector: " + selector + "}")
	}
	merge := "{merge: {mergeKeys: [a], " + each(list("{a: x, b: p}, {a: z, b: p}"), list("{a: z, b: q}, {a: new, b: q}")) + "}}"
	for _, c := range []struct{ name, spec, want string }{
		{"{{a}}-{{ values.b }}-{{c}}", each(list("{a: x, values: {b: z}}")), "x-z-{{c}}"},
		{"{{a}}", each("{list: {elements: [{a: x}], elementsYaml: '[{a: z}]'}}"), "x z"},
		{"{{a}}", each(list("{a: 1}")), "fails: without goTemplate, a must be a string"},
		{"{{a}}", each(list("{a: x}"), list("{a: x}")), `fails: each Application needs a name of its own, and this gives "x" again`},
		{"{{a}}", each("{list: {elements: [{a: x}], template: {metadata: {name: 'own-{{a}}'}, spec: {}}}}", list("{a: z}")), "own-x z"},

		{"{{path[0]}}.{{path.basenameNormalized}}", each(folders), "clusters.prod-1 clusters.dev"},
		{"{{p.path}}", each(git("pathParamPrefix: p, directories: [{path: clusters/dev, exclude: true}, {path: '*/*'}]")), "clusters/Prod_1"},
		{"{{values.v}}", each(git("directories: [{path: '*/dev'}], values: {v: 'is-{{path.basename}}'}")), "is-dev"},
		{"{{size.type}}", each(git("files: [{path: 'clusters/*.yaml'}]")), "large small one two"},
		{"{{zones.1}}-{{path.filename}}", each(git("files: [{path: clusters/dev}, {path: '*/deep/*', exclude: true}]")), "z-config.yaml"},
		{"{{ .size.type }}-{{ index .path.segments 1 }}", isGo + each(git("files: [{path: '*/dev/config.yaml'}]")), "small-dev"},

		{"{{a}}", selecting("{matchLabels: {b: '1'}}"), "x"},
		{"{{a}}", selecting("{matchExpressions: [{key: b, operator: NotIn, values: ['1']}]}"), "z"},
		{"{{a}}", selecting("{matchExpressions: [{key: b, operator: Exists}, {key: a, operator: In, values: [x, z]}]}"), "x"},
		{"{{a}}", selecting("{matchExpressions: [{key: b, operator: Is}]}"), "fails: a selector's operator"},

		{"{{a}}{{b}}", each(matrix(list("{a: x}, {a: z}"), list("{b: '1{{a}}'}, {b: '2'}"))), "x1x x2 z1z z2"},
		{"{{a}}", each(matrix(list("{a: x}"), list("{a: z}"))), "fails: both generators give a"},
		{"{{ .a.b }}{{ .a.c }}", isGo + each(matrix(list("{a: {b: x}}"), list("{a: {b: z, c: w}}"))), "xw"},
		{"{{ .z }}", isGo + each(matrix(list("{all: [{z: p}, {z: q}]}"), "{list: {elements: [], elementsYaml: '{{ toJson .all }}'}}")), "p q"},
		{"{{ .values.v }}{{ .values.w }}", isGo + each(matrix(list("{a: x}"), git("directories: [{path: k}], values: {v: '{{ .a }}', w: '{{ .path.path }}'}"))), "xk"},
		{"{{a}}", each(matrix(list("{a: x}"))), "fails: a matrix has two generators"},
		{"{{a}}", each(matrix(matrix(many, many), matrix(many, many))), "lacks: the generators give more than 50000 rows"},
		{"{{a}}{{b}}", each(merge), "xp zq"},
		{"{{a}}{{b}}{{c}}", each(matrix(merge, list("{c: '1'}"))), "xp1 zq1"},

		{"{{ .a | upper | normalize }}-{{ .b }}", isGo + each(list("{a: _X y, b: 3}")), "x-y-3"},
		{"{{ slugify 7 .a }}", isGo + each(list("{a: Feat/one.two}")), "feat"},
		{"{{ (fromYaml (toYaml .)).a }}", isGo + each(list("{a: '${x}'}")), "${x}"},
		{"{{ .b }}", isGo + "goTemplateOptions: [missingkey=error]\n  " + each(list("{a: x}")), `fails: the template fails: at <.b>: map has no entry for key "b"`},
		{`{{ env "HOME" }}`, isGo + each(list("{a: x}")), `fails: the template fails: function "env" not defined`},
		{"{{ range until 999999999 }}x{{ end }}", isGo + each(list("{a: x}")), "fails: the template does too much work"},
		{"{{ randAlpha 3 }}", isGo + each(list("{a: x}")), "lacks: the template uses chance"},

		{"{{name}}", each("{clusters: {}}"), "lacks: the generator clusters"},
		{"{{name}}", each("{lists: {}}"), "lacks: the generator lists is not known"},
		{"{{a}}", each(matrix("{clusters: {}}", list("{a: x}"))), "lacks: the generator clusters"},
		{"{{a}}", "templatePatch: 'spec: {source: {plugin: {name: p}}}'\n  " + each(list("{a: x}")), "in doubt: a templatePatch is not applied"},
		{"{{path}}", each("{git: {repoURL: https://git.example.com/other, directories: [{path: '*'}]}}"), "lacks: it is not built, since https://git.example.com/other is another"},
		{"{{a}}", "postRender: true\n  " + each(list("{a: x}")), "in doubt: an ApplicationSet's spec.postRender is not known"},
	} {
		expectStart(t, c.name+" of "+c.spec, made(t, c.name, c.spec), c.want)
	}
}
