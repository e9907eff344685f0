package overlay

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

func TestATargetsLabelSelectorNarrowsIt(t *testing.T) {
	file, _ := manifest.Parse("f", []byte("{apiVersion: g/v1, kind: T, metadata: {name: w, labels: {a: b}}}\n---\n"+
		"[{labelSelector: a=b}, {labelSelector: a=c}]"))
	for i, target := range file.Documents()[1].Items() {
		if got := selector(target, manifest.Field{})(member{resource: file.Resources[0], names: []string{"w"}}); got != (i == 0) {
			t.Errorf("%s selects: %v", target.JSON(), got)
		}
	}
}
