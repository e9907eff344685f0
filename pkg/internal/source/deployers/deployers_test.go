package deployers_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func TestOneDeployerTakesEachKindThatIsListed(t *testing.T) {
	all := deployers.For(source.NewTree([]string{t.TempDir()}, nil), deployers.Options{}, &chart.Outputs{})
	rootsOf := func(group, kind string) (roots []source.Root) {
		file, _ := manifest.Parse("r.yaml", []byte("{apiVersion: "+group+"/v1, kind: "+kind+"}"))
		nothing := func(_, _, _ string) source.Answer { return source.Answer{} }
		ours := func(func(source.Evidence) source.Ownership) source.Ownership { return source.Ownership{} }
		for _, deployer := range all {
			roots = append(roots, deployer.Roots(source.Declaration{Resource: file.Resources[0], Nearby: nothing, Judge: ours})...)
		}
		return roots
	}
	for _, api := range deployers.APIs {
		group, kind := api.Group, api.Kinds[0]
		if len(rootsOf(group, kind)) != 1 || rootsOf(group, "Other") != nil || rootsOf("example.com", kind) != nil {
			t.Errorf("%s of %s", kind, group)
		}
	}
}
