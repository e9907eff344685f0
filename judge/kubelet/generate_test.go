package kubelet

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// vocabulary is what any of the kubelets has, so that each also meets the names of the others.
type vocabulary struct {
	flagTypes            map[string]string
	flags, gates, fields []string
}

// A kubelet would go past its checks with these, or reach for a cluster, a cloud or a runtime.
var (
	unsafeGates   = []string{"AllAlpha", "KubeletInUserNamespace"}
	unusableFlags = []string{
		"help", "version", "address", "authentication-token-webhook", "rotate-certificates", "cloud-provider", "manifest-url",
		"config", "config-dir", "kubeconfig", "bootstrap-kubeconfig", "container-runtime-endpoint", "image-service-endpoint", "containerd",
	}
)

func vocabularyOf(t *testing.T, kubelets []release) vocabulary {
	t.Helper()
	v := vocabulary{flagTypes: map[string]string{}}
	for _, kubelet := range kubelets {
		flags, err := Flags(kubelet.path)
		harness.Must(t, err)
		maps.Copy(v.flagTypes, flags)
		gates, err := ListedGates(kubelet.path)
		harness.Must(t, err)
		v.gates = slices.AppendSeq(v.gates, maps.Keys(gates))
	}
	slices.Sort(v.gates)
	v.gates = slices.DeleteFunc(slices.Compact(v.gates), func(name string) bool { return slices.Contains(unsafeGates, name) })
	for _, name := range slices.Sorted(maps.Keys(v.flagTypes)) {
		if valuesOfType[v.flagTypes[name]] != nil && !slices.Contains(unusableFlags, name) {
			v.flags = append(v.flags, name)
		}
	}
	// No kubelet lists its config's fields. Only their names come from our table.
	table, err := os.ReadFile("../../pkg/internal/check/kubelet/tables.tsv")
	harness.Must(t, err)
	for line := range strings.Lines(string(table)) {
		if cells := strings.Fields(line); cells[0] == "field" {
			v.fields = append(v.fields, cells[1])
		}
	}
	return v
}

var (
	valuesOfType = map[string][]string{
		"bool":     {"true", "false", "false", "True", "0", "yes"},
		"int32":    {"0", "1", "5", "50", "0x20", "-1", "-5", "70000", "1.5", "4294967296", "10s"},
		"int":      {"0", "1000", "-1", "4294967296", "many"},
		"duration": {"10s", "1m30s", "2h", "0", "100ms", "30", "1d"},
		"ip":       {"127.0.0.1", "localhost"},
		"string":   {"text", ""},
		"Level":    {"0", "2", "high"},
	}
	fieldValues = []any{"text", "", "30s", "5", 0, 5, -1, 1.5, true, false, nil, []any{"a"}, []any{1}, object{"a": "b"}, object{}}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (v vocabulary) generate(random *rand.Rand, kubelet release) input {
	in := input{provider: pick(random, providers), config: object{}}
	for in.provider.kind == "EKSConfig" && kubelet.minor > 32 { // its image has no later kubelet
		in.provider = pick(random, providers)
	}
	// The manifest has these of the judge's own flags too, since they replace a config's values.
	in.flags = map[string]string{"authorization-mode": "AlwaysAllow", "cgroup-driver": "cgroupfs"}
	takesConfig := kubelet.minor >= in.provider.configFrom
	for range 1 + random.IntN(2) {
		inConfig := takesConfig && random.IntN(3) > 0
		switch kind := random.IntN(10); {
		case kind < 6:
			for _, s := range pick(random, topics) {
				if s.field != "" && inConfig && random.IntN(5) > 0 {
					in.setField(s.field, s.asField(pick(random, s.values)))
				} else if s.flag != "" && random.IntN(5) > 0 {
					in.flags[s.flag] = pick(random, s.values)
				}
			}
		case kind < 7 && inConfig:
			in.setField("featureGates", object{pick(random, v.gates): random.IntN(2) == 0})
		case kind < 7:
			in.flags["feature-gates"] = pick(random, v.gates) + pick(random, []string{"=true", "=true", "=false", "=false", "", "s=true"})
		case inConfig:
			in.setField(pick(random, v.fields), pick(random, fieldValues))
		default:
			name := pick(random, v.flags)
			in.flags[misspelt(random, name)] = pick(random, valuesOfType[v.flagTypes[name]])
		}
	}
	return in
}

// misspelt leaves most names as they are.
func misspelt(random *rand.Rand, name string) string {
	switch random.IntN(15) {
	case 0:
		return "--" + name
	case 1:
		return name + "z"
	case 2:
		return strings.ReplaceAll(name, "-", "_")
	}
	return name
}

func (in input) setField(path string, value any) {
	steps := strings.Split(path, ".")
	for _, step := range slices.Backward(steps[1:]) {
		value = object{step: value}
	}
	in.config[steps[0]] = value
}

// asField gives a flag's value in the shape that the config has it.
func (s setting) asField(text string) any {
	switch s.shape {
	case "=", "<":
		entries := object{}
		for entry := range strings.SplitSeq(text, ",") {
			key, value, _ := strings.Cut(entry, s.shape)
			entries[key] = value
		}
		return entries
	case ",":
		return strings.Split(text, ",")
	case "json":
		return json.RawMessage(text)
	}
	return text
}
