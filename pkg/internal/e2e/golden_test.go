package e2e

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/capa-annotator/capa-annotator/pkg/annotator"
	"github.com/capa-annotator/capa-annotator/pkg/annotator/kptfn"
)

func configFlags(dir, name string) []string {
	if !exists(dir, name) {
		return nil
	}
	return []string{"--config", name}
}

// A case has input.yaml and perhaps config.yaml. want.yaml is absent when it fails.
func TestAnnotateGivesTheGoldenFiles(t *testing.T) {
	eachCase(t, "annotate", func(t *testing.T, dir string) {
		command := append([]string{"capa-annotator", "annotate"}, configFlags(dir, "config.yaml")...)
		o := execute(t, dir, "", append(command, "input.yaml")...)
		golden(t, filepath.Join(dir, "want.yaml"), o.stdout)
		golden(t, filepath.Join(dir, "stderr.txt"), o.stderr)
		if failed := strings.Contains(o.stderr, ": error: "); failed != (o.code == 1) || failed != (o.stdout == "") {
			t.Errorf("exit code %d, %d bytes of output, and findings:\n%s", o.code, len(o.stdout), o.stderr)
		}
		if again := execute(t, dir, o.stdout, command...); again.stdout != o.stdout {
			t.Errorf("a second run gives:\n%s", again.stdout)
		}
	})
}

type response struct {
	Items   []map[string]any
	Results []map[string]any
}

// entryPoints each answer a ResourceList, and say whether they failed.
var entryPoints = map[string]func(t *testing.T, list string) (string, bool){
	"command": func(t *testing.T, list string) (string, bool) {
		o := execute(t, "", list, "capa-annotator")
		return o.stdout, o.code != 0
	},
	"kyaml": func(_ *testing.T, list string) (string, bool) {
		var out bytes.Buffer
		err := framework.Execute(annotator.Processor(), &kio.ByteReadWriter{Reader: strings.NewReader(list), Writer: &out, OmitReaderAnnotations: true})
		return out.String(), err != nil
	},
	"kpt": func(_ *testing.T, list string) (string, bool) {
		out, err := fn.Run(kptfn.Processor(), []byte(list))
		return string(out), err != nil
	},
}

func TestEveryEntryPointGivesTheGoldenItems(t *testing.T) {
	eachCase(t, "annotate", func(t *testing.T, dir string) {
		config, _ := os.ReadFile(filepath.Join(dir, "config.yaml"))
		golden, _ := os.ReadFile(filepath.Join(dir, "want.yaml"))
		input := read(t, dir, "input.yaml")
		list := resourceList(input, string(config))
		want := documents[map[string]any](t, cmp.Or(string(golden), input))
		commandOutput, _ := entryPoints["command"](t, list)
		for name, run := range entryPoints {
			out, failed := run(t, list)
			if failed != (golden == nil) {
				t.Errorf("%s: failed is %v", name, failed)
			}
			got := documents[response](t, out)[0]
			if !sameSet(got.Items, want) {
				t.Errorf("%s gives other items:\n%s", name, out)
			}
			if !sameSet(got.Results, documents[response](t, commandOutput)[0].Results) {
				t.Errorf("%s gives other results than the command:\n%s", name, out)
			}
		}
	})
}

// sameSet ignores order, which the kpt SDK changes.
func sameSet(a, b []map[string]any) bool {
	return len(a) == len(b) && !slices.ContainsFunc(b, func(wanted map[string]any) bool {
		return !slices.ContainsFunc(a, func(got map[string]any) bool { return reflect.DeepEqual(got, wanted) })
	})
}
