package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts have $EXAMPLE, the example's base; `group NAME TYPE FILE`, which writes
// a small group; and `exits CODE COMMAND...`.
func TestScripts(t *testing.T) {
	withKustomize(t)
	testscript.Run(t, testscript.Params{
		Dir: inRepository("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLE", inRepository("kustomization-example", "base"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"group": func(s *testscript.TestScript, _ bool, args []string) {
				writeIn(s, args[2], group(args[0], "instanceType: "+args[1], "KubeadmConfigTemplate", ""))
			},
			"exits": func(s *testscript.TestScript, _ bool, args []string) {
				code := 0
				if failure, ok := s.Exec(args[1], args[2:]...).(interface{ ExitCode() int }); ok {
					code = failure.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					s.Fatalf("the exit code is %d", code)
				}
			},
		},
	})
}

// Each case is a fault that users met, with the right result. `workers FILE TYPE` writes an autoscaled
// group and its template, and `chart-workers` the same with no namespace. `pool` and `managed-pool` write
// a pool that the autoscaler's aws provider scales. `pools-chart FOLDER` writes a chart with a group for each
// of its pools, `custom-image FOLDER` writes two groups and a Node of one, and `replace FILE OLD NEW` edits a file.
func TestCases(t *testing.T) {
	withKustomize(t)
	workers := read(t, inRepository("testdata", "workers.yaml"))
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"workers":       writing(workers),
		"chart-workers": writing(strings.ReplaceAll(workers, "  namespace: default\n", "")),
		"pool":          writing(read(t, inRepository("testdata", "pool.yaml"))),
		"managed-pool":  writing(read(t, inRepository("testdata", "managed-pool.yaml"))),
		"pools-chart":   copying(inRepository("testdata", "pools-chart")),
		"custom-image":  copying(inRepository("docs", "examples", "custom-image")),
		"replace": func(s *testscript.TestScript, _ bool, args []string) {
			text := s.ReadFile(args[0])
			if !strings.Contains(text, args[1]) {
				s.Fatalf("%s has no %q", args[0], args[1])
			}
			writeIn(s, args[0], strings.ReplaceAll(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n")))
		},
	}
	areas, err := os.ReadDir(inRepository("testdata", "cases"))
	must(t, err)
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{Dir: inRepository("testdata", "cases", area.Name()), Condition: isMissing, Cmds: commands})
		})
	}
}

func writing(manifests string) func(*testscript.TestScript, bool, []string) {
	return func(s *testscript.TestScript, _ bool, args []string) {
		writeIn(s, args[0], strings.ReplaceAll(manifests, "TYPE", args[1]))
	}
}

func copying(folder string) func(*testscript.TestScript, bool, []string) {
	return func(s *testscript.TestScript, _ bool, args []string) {
		s.Check(os.CopyFS(s.MkAbs(args[0]), os.DirFS(folder)))
	}
}

func writeIn(s *testscript.TestScript, name, text string) {
	s.Check(os.MkdirAll(filepath.Dir(s.MkAbs(name)), 0o755))
	s.Check(os.WriteFile(s.MkAbs(name), []byte(text), 0o644))
}

// isMissing answers [missing:PROGRAM]. In CI nothing is, so that a case fails where it would skip.
func isMissing(condition string) (bool, error) {
	program, ok := strings.CutPrefix(condition, "missing:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := exec.LookPath(program)
	return err != nil && os.Getenv("CI") == "", nil
}
