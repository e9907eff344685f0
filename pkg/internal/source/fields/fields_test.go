package fields

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func TestAFieldThatTheListLacksIsAGap(t *testing.T) {
	known := Parse("# a comment\nThing\tpatches.target\tapplied\nThing\told\tinert\tretired\n").Kid("Thing")
	objection := func(_ string, field *Known, _ manifest.Field) string {
		if field.Has("retired") {
			return "is retired"
		}
		return ""
	}
	for spec, want := range map[string]string{
		"{patches: [{target: {any: thing}}], other: null}": "",
		"{patches: [{targets: 1}]}":                        "spec.patches.targets is not known (did you mean target?), and may change a node",
		"{patches: [text]}":                                "this should have fields, so what it does is not known",
		"{old: 1}":                                         "spec.old is retired, and may change a node",
	} {
		file, err := manifest.Parse("", []byte(spec))
		if err != nil {
			t.Fatal(err)
		}
		var faults source.Faults
		Checker{Faults: &faults, Objection: objection}.Check(file.Documents()[0], known, "spec")
		got := ""
		if gap := faults.GapOf(source.ChangesNodes); gap != nil {
			got = gap.Reason
		}
		if got != want {
			t.Errorf("%s: got %q", spec, got)
		}
	}
}
