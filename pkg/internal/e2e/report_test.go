package e2e

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"sigs.k8s.io/yaml"
)

// A case has input.yaml, and base.yaml if it is a comparison.
func TestReportGivesTheGoldenFiles(t *testing.T) {
	eachCase(t, "report", func(t *testing.T, dir string) {
		command := []string{"capa-annotator", "report", "--verbose", "input.yaml"}
		schema := "report.json"
		if exists(dir, "base.yaml") {
			command = append(command, "--base", "base.yaml")
			schema = "report-base.json"
		}
		output := func(format string) string { return succeed(t, dir, "", append(command, "-o", format)...) }
		golden(t, filepath.Join(dir, "want.txt"), output("table"))
		golden(t, filepath.Join(dir, "want.json"), output("json"))
		fitsTheTerminal(t, output("table"))
		must(t, validate(t, schema, output("json")))

		var fromJSON, fromYAML any
		must(t, json.Unmarshal([]byte(output("json")), &fromJSON))
		must(t, yaml.Unmarshal([]byte(output("yaml")), &fromYAML))
		if !reflect.DeepEqual(fromJSON, fromYAML) {
			t.Errorf("the YAML says something else:\n%s", output("yaml"))
		}
	})
}

func fitsTheTerminal(t *testing.T, output string) {
	t.Helper()
	for line := range strings.SplitSeq(output, "\n") {
		if utf8.RuneCountInString(line) > 100 || strings.Contains(line, "\x1b") {
			t.Errorf("too wide, or coloured off a terminal: %q", line)
		}
	}
}
