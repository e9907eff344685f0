package pipeline

import (
	"maps"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// rollsByTags warns where annotating changes the tags of a pool that then replaces its nodes.
func (u *unit) rollsByTags(g *fleet.Group) []finding.Finding {
	pool := g.Declared.Pool
	if g.Node == nil || pool == nil || pool.Resource == nil || !pool.RollsOnTags || !u.changesTags(pool, g) {
		return nil
	}
	advice := "to prevent that, set refreshPreferences.disable: true while you apply it"
	if g.Declared.Manager == declared.EKS {
		advice = "a managed pool with a launch template always rolls, so apply this while it is at zero, or set capa-annotator.io/skip: all"
	}
	return []finding.Finding{finding.EditRollsNodes.At(pool.Place, "changing these tags replaces every node of the pool; %s", advice)}
}

// changesTags compares with the tags that are deployed. A root may have been built without its
// generated patches, and then the group's change says neither what those give, nor what goes with them.
func (u *unit) changesTags(pool *declared.Pool, g *fleet.Group) bool {
	change := g.Change.Tags
	if !u.isRoot() || !u.Source.HasPatch {
		return !change.Empty()
	}
	built := tagsOf(pool)
	built.Resource = built.Resource.Unfilled()
	deployed := built
	deployed.Resource = u.standingResources()[identityOf(built.Resource)]
	if deployed.Resource == nil {
		return !change.Empty()
	}
	after := map[string]string{}
	maps.Copy(after, built.Field().TextMap())
	change.ApplyTo(after)
	return !maps.Equal(deployed.Field().TextMap(), after)
}
