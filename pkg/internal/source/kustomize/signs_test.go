package kustomize_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func TestARootIsBuiltOnlyIfItMayHoldSomethingOfUse(t *testing.T) {
	listing := func(resource string) files { return files{top: "resources: [r.yaml]", "r.yaml": resource} }
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"an application":         {listing(plain), "false"},
		"a ConfigMap":            {listing("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"), "false"},
		"a group":                {listing(group), "true"},
		"a Flux source":          {listing("{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: s}}"), "true"},
		"Karpenter's pool":       {listing("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}}"), "true"},
		"another API's pool":     {listing("{apiVersion: hive.openshift.io/v1, kind: NodeGroup, metadata: {name: p}}"), "true"},
		"a group's file as data": {files{top: "configMapGenerator: [{name: c, files: [k=w.yaml]}]", "w.yaml": group}, "true"},
		"a patch of ours": {
			listing(plain).With(files{top: "resources: [r.yaml]\npatches: [{path: capa-annotator.patch.yaml}]"}), "true",
		},
	} {
		units := c.files.Units(t, input.Options{Regenerate: true, Options: deployers.Options{Wants: read.MayHoldCompute}})
		expect(t, name, len(units) == 2 && units[1].IsBuilt, c.want)
	}
}
