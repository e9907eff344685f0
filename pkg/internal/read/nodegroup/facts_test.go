package nodegroup_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// facts has each field of a value that is not empty, by its path. The tests compare
// all of them, so a case also shows that nothing else was read.
type facts map[string]string

func factsOf(value any) facts {
	all := facts{}
	all.add("", reflect.ValueOf(value))
	return all
}

func (all facts) add(path string, v reflect.Value) {
	if v.IsZero() {
		return
	}
	if text, ok := textOf(v); ok {
		if text != "" {
			all[path] = text
		}
		return
	}
	v = reflect.Indirect(v)
	for i := range v.NumField() {
		// A group's cluster, and what its kubelet starts with, have tests of their own.
		if field := v.Type().Field(i); field.IsExported() && field.Name != "Cluster" && field.Name != "Start" {
			all.add(strings.TrimPrefix(path+"."+field.Name, "."), v.Field(i))
		}
	}
}

// textOf is false for a struct that is to be taken field by field.
func textOf(v reflect.Value) (string, bool) {
	if text, ok := textOfOurs(v.Interface()); ok {
		return text, true
	}
	var items []string
	switch v.Kind() {
	case reflect.Struct, reflect.Pointer:
		return "", false
	case reflect.Func:
		return "", true
	case reflect.Slice:
		for _, item := range v.Seq2() {
			text, ok := textOf(item)
			if !ok {
				text = "{" + strings.Join(factsOf(item.Interface()).list(), " ") + "}"
			}
			items = append(items, cmp.Or(text, `""`))
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			text, _ := textOf(item)
			items = append(items, key.String()+":"+text)
		}
		slices.Sort(items)
	default:
		return fmt.Sprint(v), true
	}
	return strings.Join(items, ", "), true
}

func textOfOurs(value any) (string, bool) {
	mark := func(is bool, note string) string { return map[bool]string{true: " (" + note + ")"}[is] }
	switch v := value.(type) {
	case finding.Place, manifest.Target:
		return "", true
	case declared.Value:
		return v.Text + mark(v.Default, "default"), true
	case declared.Label:
		return v.Key + "=" + v.Value + mark(v.OnMachine, "on machine"), true
	case declared.Taint:
		return v.String(), true
	case declared.Manager:
		return []string{"ClusterAPI", "EKS", "ROSA", "OpenShift"}[v], true
	case declared.ImageOrigin:
		return []string{"provider", "EKS", "id", "lookup"}[v], true
	case *manifest.Resource:
		return v.Kind, true
	case *finding.Resource:
		return v.Kind, true
	case *finding.Finding:
		return textOfOurs(*v)
	case finding.Finding:
		return v.Kind.Code + mark(v.Proof == finding.Unproven, "unproven"), true
	case *image.Family:
		unnamed := map[*image.Family]string{image.Unknown: "unknown", image.OpenShiftWindows: "openshift-windows"}
		return cmp.Or(unnamed[v], v.Name, "custom") + mark(strings.Contains(v.Assumption, "custom image"), "assumed"), true
	}
	return "", false
}

// list gives "Path=text" for each fact, and the path alone for what is true.
func (all facts) list() (list []string) {
	for path, text := range all {
		list = append(list, strings.TrimSuffix(path+"="+text, "=true"))
	}
	slices.Sort(list)
	return list
}

// since gives what is new or changed, and "no Path" for what is gone. It drops a prefix from each path.
func (all facts) since(base facts, prefix string) (list []string) {
	changed := maps.Clone(all)
	maps.DeleteFunc(changed, func(path, text string) bool { return base[path] == text })
	for _, fact := range changed.list() {
		list = append(list, strings.TrimPrefix(fact, prefix))
	}
	for path := range base {
		if all[path] == "" {
			list = append(list, "no "+strings.TrimPrefix(path, prefix))
		}
	}
	return list
}

// wantList takes want in any order, with semicolons between.
func wantList(t *testing.T, got []string, want string) {
	t.Helper()
	var wanted []string
	for fact := range strings.SplitSeq(want, ";") {
		if fact = strings.TrimSpace(fact); fact != "" {
			wanted = append(wanted, fact)
		}
	}
	slices.Sort(got)
	slices.Sort(wanted)
	if !slices.Equal(got, wanted) {
		t.Errorf("\n got: %s\nwant: %s", strings.Join(got, "; "), strings.Join(wanted, "; "))
	}
}

func wantFacts(t *testing.T, value any, want string) {
	t.Helper()
	wantList(t, factsOf(value).list(), want)
}

// row is a piece of a manifest, and all that it changes in what is read.
type row struct{ name, input, want string }

// wantChanges compares what is read with each row's input to what is read with none.
func wantChanges[T any](t *testing.T, prefix string, read func(*testing.T, string) T, rows []row) {
	t.Helper()
	base := factsOf(read(t, ""))
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) { wantList(t, factsOf(read(t, r.input)).since(base, prefix), r.want) })
	}
}

// groupsIn gives the node groups, and then the control planes.
func groupsIn(t *testing.T, manifests string) (groups []*declared.Group) {
	t.Helper()
	f := fleettest.Inspect(t, manifests)
	for _, g := range slices.Concat(f.Groups, f.ControlPlanes) {
		groups = append(groups, g.Declared)
	}
	return groups
}

func groupIn(t *testing.T, manifests string) *declared.Group {
	t.Helper()
	groups := groupsIn(t, manifests)
	if len(groups) != 1 {
		t.Fatalf("%d groups in\n%s", len(groups), manifests)
	}
	return groups[0]
}

func read(t *testing.T, g fleettest.Group) *declared.Group {
	t.Helper()
	return groupIn(t, g.String())
}

// edited replaces the first occurrence of some text, which must be there.
func edited(t *testing.T, manifests, old, replacement string) string {
	t.Helper()
	if !strings.Contains(manifests, old) {
		t.Fatalf("no %q in\n%s", old, manifests)
	}
	return strings.Replace(manifests, old, replacement, 1)
}

// editing reads manifests after the edit "OLD -> NEW".
func editing(manifests string) func(*testing.T, string) *declared.Group {
	return func(t *testing.T, edit string) *declared.Group {
		old, replacement, _ := strings.Cut(edit, " -> ")
		return groupIn(t, edited(t, manifests, old, replacement))
	}
}

const m5 = "instanceType: m5.large, "

// kubeadm is the plainest group that is read in full.
var kubeadm = fleettest.Group{Machine: m5, BootstrapKind: "KubeadmConfig"}

func withMachine(t *testing.T, spec string) *declared.Group {
	return read(t, fleettest.Group{Machine: m5 + spec, BootstrapKind: "KubeadmConfig"})
}

func withBootstrap(kind string) func(*testing.T, string) *declared.Group {
	return func(t *testing.T, spec string) *declared.Group {
		return read(t, fleettest.Group{Machine: m5, BootstrapKind: kind, Bootstrap: spec})
	}
}

// files writes a bootstrap config's list from pairs of a path and its content.
func files(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf("{path: %s, content: %q}", pair[0], pair[1]))
	}
	return "files: [" + strings.Join(list, ", ") + "], "
}
