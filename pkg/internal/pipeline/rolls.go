package pipeline

import (
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// rollingPool is a pool whose nodes are replaced when its tags change.
type rollingPool struct {
	id identity
	// inherited are the cluster's tags.
	inherited map[string]string
	// warning is graded, and is for if they do change.
	warning []finding.Finding
}

// rollingPoolOf gives nil for any other group.
func rollingPoolOf(d *declared.Group, g grader) *rollingPool {
	if d.Pool == nil || d.Pool.Resource == nil || !d.Pool.RollsOnTags {
		return nil
	}
	advice := "to prevent that, set refreshPreferences.disable: true while you apply it"
	if d.Manager == declared.EKS {
		advice = "a managed pool with a launch template always rolls, so apply this while it is at zero, " +
			"or set capa-annotator.io/skip: all in the MachinePool's own file"
	}
	warning := finding.EditRollsNodes.At(d.Pool.Place, "changing these tags replaces every node of the pool; %s", advice)
	return &rollingPool{
		id:        identityOf(d.Pool.Resource.Unfilled()),
		inherited: annotation.ClusterTags(d),
		warning:   g.grade([]finding.Finding{warning}),
	}
}

// tagsIn gives those of its Auto Scaling group, as a build has the pool.
func (pool *rollingPool) tagsIn(r *manifest.Resource) map[string]string {
	tags := maps.Clone(pool.inherited)
	maps.Copy(tags, r.Get("spec", "additionalTags").TextMap())
	return tags
}

// rollsByChange warns where a group's own change is all that happens to its tags.
func rollsByChange(g *fleet.Group, grader grader) []finding.Finding {
	if !g.Change.ChangesTags(g.Declared) {
		return nil
	}
	if pool := rollingPoolOf(g.Declared, grader); pool != nil {
		return pool.warning
	}
	return nil
}

// plansTags reports whether the plan has a say in a unit's tags. They then change with the files and the
// patches below, whatever a group's own change is, and even if it is skipped.
func (job Job) plansTags(u *unit) bool {
	return u.isRoot() && (job.Mode == Annotate || job.Mode == CheckStale)
}

// noteDeployedTags lets a draft's managed pool keep a tag that only its present patch gives it.
func (s *site) noteDeployedTags(d *declared.Group) {
	if d.Manager != declared.EKS || !d.ReadsTags() || d.Pool.Resource == nil {
		return
	}
	deployed := tagsOf(d.Pool)
	deployed.Resource = s.resourcesBefore()[identityOf(d.Pool.Resource.Unfilled())]
	if deployed.Resource != nil {
		d.Pool.DeployedTags = deployed.Field().TextMap()
	}
}

// tellOfRolls compares what a root deploys now with what it would, once the writes are stored.
func (p *plan) tellOfRolls(s *site) {
	next := p.staged[s.Source]
	if s.rolling == nil || next == nil || !next.IsBuilt {
		return
	}
	after := byIdentity(next.Resources)
	for _, pool := range s.rolling {
		was, is := s.resourcesBefore()[pool.id], after[pool.id]
		if was != nil && is != nil && !maps.Equal(pool.tagsIn(was), pool.tagsIn(is)) {
			p.findings = append(p.findings, pool.warning...)
		}
	}
}

// comparesBuildsOf reports whether tellOfRolls sees all that a change in a root's file does.
func (p *plan) comparesBuildsOf(c change) bool {
	isUnbuilt := func(root *source.Unit) bool { return !root.IsBuilt && slices.Contains(root.Files, c.file()) }
	return p.stores() && !slices.ContainsFunc(c.unit.Source.StandsFor, isUnbuilt)
}
