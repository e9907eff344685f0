package pipeline

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// predictNode gives a group its place and its node.
func (u *unit) predictNode(g *fleet.Group) (findings []finding.Finding) {
	g.Placement = node.Place(g.Declared, u.settings.Node.DefaultRegion)
	g.Node, findings = node.Predict(g.Declared, g.Placement, u.settings.Catalog, u.settings.Node)
	if g.Node == nil {
		g.Problem = findings[0].Summary()
	}
	return findings
}

// predict gives a group its node, and the change that tells the autoscaler of it.
func (u *unit) predict(g *fleet.Group) []finding.Finding {
	findings := u.predictNode(g)
	if g.Node == nil || annotation.Skipped(g.Declared) {
		return findings
	}
	return slices.Concat(findings, u.reconcile(g))
}

// reconcile gives a group whose node is known its change.
func (u *unit) reconcile(g *fleet.Group) []finding.Finding {
	d, options := g.Declared, u.settings.Annotation
	if !d.TakesAnnotations() {
		return nil
	}
	var onAnnotations, onTags []finding.Finding
	if options.AutoscalerDialect || options.OpenShiftDialect {
		g.Change, onAnnotations = annotation.Reconcile(d, g.Node, options)
	}
	if d.ReadsTags() {
		onTags = u.changeTags(g)
	}
	g.AnnotatedInBuild = u.leavesToFunction(d) && !u.Source.PatchesAfterFunction
	return slices.Concat(onAnnotations, onTags)
}

// leavesToFunction reports whether the root's own build annotates a group. The function sees no other root.
func (u *unit) leavesToFunction(d *declared.Group) bool {
	isForeign := func(r *manifest.Resource) bool { return !u.holds()[cmp.Or(r.Unpatched, r)] }
	return u.Source.AnnotatesItself && !slices.ContainsFunc(d.Sources, isForeign)
}

// changeTags leaves a pool of another unit alone, since no write of this one reaches it.
func (u *unit) changeTags(g *fleet.Group) []finding.Finding {
	tags, record, findings := annotation.ReconcileTags(g.Declared, g.Node, u.settings.Annotation)
	pool := g.Declared.Pool
	if tags.Empty() && record.Empty() || u.holds()[pool.Resource] {
		g.Change.Tags, g.Change.TagRecord = tags, record
		return findings
	}
	const apart = "its tags cannot be written, since it is deployed apart from its MachinePool; put both in one kustomization, chart or Application"
	return []finding.Finding{finding.ASGTagMissing.At(pool.Place, apart)}
}

// editsOf words a group's change as edits of the resources that its unit was given.
func editsOf(g *fleet.Group) (edits []splice.Edit) {
	add := func(entries annotation.Entries, target manifest.Target) {
		if !entries.Empty() {
			target.Resource = target.Resource.Unfilled()
			edits = append(edits, splice.Edit{Target: target, Set: splice.Strings(entries.Set), Remove: entries.Remove})
		}
	}
	add(g.Change.Entries, g.Declared.Target.Below("metadata", "annotations"))
	if pool := g.Declared.Pool; pool != nil {
		add(g.Change.Tags, tagsOf(pool))
		add(g.Change.TagRecord, manifest.Target{Resource: pool.Resource}.Below("metadata", "annotations"))
	}
	return edits
}

func tagsOf(pool *declared.Pool) manifest.Target {
	return manifest.Target{Resource: pool.Resource}.Below("spec", "additionalTags")
}

const staleAdvice = "%s would change; run capa-annotator annotate -w with the same paths and flags"

// staleness says what a group's change would do to its file.
func (job Job) staleness(g *fleet.Group) (findings []finding.Finding) {
	if job.Mode != CheckStale {
		return nil
	}
	if tags := max(g.Change.Tags.Len(), g.Change.TagRecord.Len()); tags > 0 {
		count := text.Count(tags, "tag")
		findings = append(findings, finding.AnnotationStale.At(g.Declared.Pool.Place, staleAdvice, count))
	}
	if !g.Change.Empty() {
		count := text.Count(g.Change.Len(), "annotation")
		findings = append(findings, finding.AnnotationStale.At(g.Declared.Place, staleAdvice, count))
	}
	return findings
}
