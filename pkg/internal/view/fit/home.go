package fit

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// groupsAtHome leaves out the groups of other clusters than that of the Nodes which came with the pods, and says so.
func groupsAtHome(f *fleet.Fleet, dumped []*manifest.Resource) (groups []*fleet.Group, note []string) {
	cameWithPods := map[*finding.Resource]bool{}
	for _, r := range dumped {
		cameWithPods[&r.Resource] = true
	}
	homes := map[string]bool{}
	for _, n := range f.Nodes {
		if cameWithPods[n.Place.Resource] && n.ClusterName != "" {
			homes[n.ClusterName] = true
		}
	}
	groups = slices.DeleteFunc(slices.Clone(f.Groups), func(g *fleet.Group) bool { return !homes[g.Declared.Cluster.Name] })
	if len(groups) == 0 || len(groups) == len(f.Groups) {
		return f.Groups, nil
	}
	names := strings.Join(slices.Sorted(maps.Keys(homes)), ", ")
	return groups, []string{"the groups of other clusters are left out, since the pods came with Nodes of " + names}
}
