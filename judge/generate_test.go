package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type props = apiextensionsv1.JSONSchemaProps

// generator changes sound resources at random. It walks their CRDs, so it reaches fields that no rule names.
type generator struct {
	dice
	crds map[string]*apiextensionsv1.CustomResourceDefinition
}

const soundGroup = `
apiVersion: cluster.x-k8s.io/%[1]s
kind: %[2]s
metadata: {name: w}
spec:
  clusterName: demo
  %[3]s
  template:
    spec:
      clusterName: demo
      version: v1.32.0
      bootstrap: {dataSecretName: w}
      infrastructureRef: {%[4]s, kind: %[5]s, name: w}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: %[5]s
metadata: {name: w}
spec: %[6]s
`

func (g generator) group(t *testing.T) []object {
	version, reference := "v1beta2", "apiGroup: infrastructure.cluster.x-k8s.io"
	if g.IntN(3) == 0 {
		version, reference = "v1beta1", "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2"
	}
	const machine = "{template: {spec: {instanceType: m5.large}}}"
	shape := pick(g.dice,
		[4]string{"MachineDeployment", "selector: {}", "AWSMachineTemplate", machine},
		[4]string{"MachineDeployment", "selector: {}", "AWSMachineTemplate", machine},
		[4]string{"MachineSet", "selector: {}", "AWSMachineTemplate", machine},
		[4]string{"MachinePool", "", "AWSMachinePool", "{minSize: 1, maxSize: 5, awsLaunchTemplate: {instanceType: m5.large}}"},
		[4]string{"MachinePool", "", "AWSManagedMachinePool", "{instanceType: m5.large}"},
		[4]string{"MachinePool", "", "AWSManagedMachinePool", "{amiType: CUSTOM, awsLaunchTemplate: {instanceType: m5.large}}"},
	)
	objects := objectsIn(t, fmt.Sprintf(soundGroup, version, shape[0], shape[1], reference, shape[2], shape[3]))
	for range 1 + g.IntN(5) {
		o := pick(g.dice, objects[0], objects[1], objects[1])
		g.change(o["spec"].(object), g.schemaOf(o).Properties["spec"])
	}
	return objects
}

func (g generator) schemaOf(o object) *props {
	for _, version := range g.crds[o["kind"].(string)].Spec.Versions {
		if strings.HasSuffix(o["apiVersion"].(string), "/"+version.Name) {
			return version.Schema.OpenAPIV3Schema
		}
	}
	return nil
}

// change sets one field, in this block or in one below it.
func (g generator) change(block object, s props) {
	for _, name := range []string{"template", "spec", "awsLaunchTemplate"} {
		if below, ok := block[name].(object); ok && (len(s.Properties) <= 2 && g.IntN(6) > 0 || g.IntN(2) == 0) {
			g.change(below, s.Properties[name])
			return
		}
	}
	name := pick(g.dice, slices.Sorted(maps.Keys(s.Properties))...)
	// With another reference, the input would hold no group on AWS.
	if !slices.Contains([]string{"template", "spec", "infrastructureRef"}, name) {
		g.set(block, name, s.Properties[name])
	}
}

func (g generator) set(block object, name string, s props) {
	key := name
	if g.IntN(80) == 0 && len(name) > 4 {
		key = name[:2] + name[3:]
	}
	block[key] = g.value(name, s)
}

func (g generator) value(name string, s props) any {
	switch {
	case g.IntN(80) == 0:
		return pick[any](g.dice, "text", int64(7), true, 2.5, []any{"a"}, object{"a": "b"})
	case s.Enum != nil:
		choice := strings.Trim(string(pick(g.dice, s.Enum...).Raw), `"`)
		if g.IntN(20) == 0 {
			return strings.ToUpper(choice) + "x"
		}
		return choice
	case s.XIntOrString:
		return pick[any](g.dice, int64(0), int64(0), int64(1), "25%", "0%", "3", "some")
	}
	switch s.Type {
	case "object":
		return g.block(s)
	case "array":
		items := []any{}
		for range pick(g.dice, 0, 1, 1, 1, 1, 2, 2) {
			items = append(items, g.value(name, *s.Items.Schema))
		}
		return items
	case "integer":
		return g.number(s)
	case "boolean":
		return g.IntN(3) > 0
	}
	return g.text(name)
}

func (g generator) block(s props) object {
	block := object{}
	if s.AdditionalProperties != nil {
		for range g.IntN(3) {
			key := pick(g.dice, "a", "team", "team", "example.com/b", "example.com/b", "aws:name", "a b", "a,b")
			block[key] = g.value("", *s.AdditionalProperties.Schema)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if required := slices.Contains(s.Required, name); required && g.IntN(25) > 0 || !required && g.IntN(5) < 2 {
			g.set(block, name, s.Properties[name])
		}
	}
	return block
}

func (g generator) number(s props) int64 {
	choices := []int64{0, 1, 2, 20, 100, 125, 500, 3000}
	if s.Minimum != nil {
		least := int64(*s.Minimum)
		choices = []int64{least, least, least + 1, least + 1, least + 2, least + 50}
		if s.Maximum != nil {
			choices = append(choices, int64(*s.Maximum), int64(*s.Maximum))
		}
	}
	if g.IntN(15) == 0 {
		return pick[int64](g.dice, -1, choices[0]-1, choices[len(choices)-1]+1, 1<<33)
	}
	return pick(g.dice, choices...)
}

// likelyTexts has, by a word in a field's name, values that users write there.
var likelyTexts = [][]string{
	{"instancetype", "m5.large", "c5.xlarge"},
	{"clustername", "demo", "demo", "other"},
	{"version", "v1.32.0", "1.32.0", "v1.32", "v1.32.0-rc.1"},
	{"timeout", "300s", "5m", "10s", "0s"},
	{"cooldown", "300s", "-5s"},
	{"warmup", "300s"},
	{"duration", "300s"},
	{"type", "gp3", "gp3", "gp2", "io1", "io2"},
	{"operator", "In", "Exists", "Equals"},
	{"hostid", "h-0123456789abcdef0"},
	{"publicipv4pool", "ipv4pool-ec2-01", "pool"},
	{"proxy", "http://127.0.0.1:3128", ".example.com", "*", "%zz"},
	{"certificate", "https://127.0.0.1/ca", "data:,aGk=", "data:aGk", "ftp://127.0.0.1/ca"},
	{"template", "w-{{ .random }}", "w-{{ .random }}", "W_{{ .random }}", "w"},
	{"key", "team", "team", "node.kubernetes.io/unschedulable", "node-role.kubernetes.io/master", "a b"},
}

func (g generator) text(name string) string {
	if g.IntN(25) == 0 {
		return pick(g.dice, "", " padded ", "é", strings.Repeat("a", 300))
	}
	for _, likely := range likelyTexts {
		if strings.Contains(strings.ToLower(name), likely[0]) {
			return pick(g.dice, likely[1:]...)
		}
	}
	return pick(g.dice, "a", "b", "w")
}
