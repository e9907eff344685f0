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
	// homes has the namespaces of each cluster name.
	homes := map[string][]string{}
	for _, n := range f.Nodes {
		if cameWithPods[n.Place.Resource] && n.ClusterName != "" && !slices.Contains(homes[n.ClusterName], n.ClusterNamespace) {
			homes[n.ClusterName] = append(homes[n.ClusterName], n.ClusterNamespace)
		}
	}
	isAtHome := func(g *fleet.Group) bool {
		mayBeIn := func(namespace string) bool {
			return isOpen(namespace) || isOpen(g.Declared.Namespace()) || namespace == g.Declared.Namespace()
		}
		return slices.ContainsFunc(homes[g.Declared.Cluster.Name], mayBeIn)
	}
	groups = slices.DeleteFunc(slices.Clone(f.Groups), func(g *fleet.Group) bool { return !isAtHome(g) && !isOpen(g.Declared.Cluster.Name) })
	if !slices.ContainsFunc(groups, isAtHome) || len(groups) == len(f.Groups) {
		return f.Groups, nil
	}
	names := strings.Join(slices.Sorted(maps.Keys(homes)), ", ")
	return groups, []string{"the groups of other clusters are left out, since the pods came with Nodes of " + names}
}

// isOpen reports whether a name may yet be any.
func isOpen(name string) bool { return name == "" || manifest.IsPlaceholder(name) }
