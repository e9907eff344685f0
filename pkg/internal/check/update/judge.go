package update

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// judge collects what the rules say of one edit.
type judge struct {
	before, after *fleet.Object
	// bootsOtherwise says that its group has another version or bootstrap config than before.
	bootsOtherwise bool
	// root is the whole resource, and spec its spec, or the one that a template holds.
	root, spec field
	// unapplied has the changes that are admitted, and have no effect.
	refusals, unapplied []finding.Finding
}

// newJudge gives nil for a kind of another API group.
func newJudge(before, after *fleet.Object) *judge {
	j := &judge{before: before, after: after}
	j.root = field{
		was: asStored(before.Resource), is: asStored(after.Resource),
		at: after.Resource.Root(), isFromCluster: isStored(before.Resource),
	}
	if j.root.was == nil || j.root.is == nil {
		return nil
	}
	j.spec = j.root.get("spec")
	if j.isTemplate() {
		j.spec = j.spec.get("template.spec")
	}
	return j
}

func (j *judge) isTemplate() bool { return strings.HasSuffix(j.after.Resource.Kind, "Template") }

func (j *judge) refuse(proof finding.Proof, at field, format string, args ...any) {
	j.refusals = append(j.refusals, finding.EditRefused.At(at.at.Place(), format, args...).With(proof))
}

// fixed refuses any change to some fields. They have one way round, and so one finding.
func (j *judge) fixed(advice string, fields ...field) {
	changes := changesIn(fields)
	switch {
	case len(changes) == 1:
		j.refuse(finding.Proven, changes[0], "%s cannot change%s; %s", changes[0].name, changes[0].oldValue(), advice)
	case len(changes) > 1:
		j.refuse(finding.Proven, changes[0], "%s cannot change; %s", namesOf(changes), advice)
	}
}

// fixedOnceFilled is for a field that a controller writes if the manifest does not.
// What the cluster holds is then not in git, and stays there if git drops the field.
func (j *judge) fixedOnceFilled(advice string, f field) {
	switch {
	case f.changes() == nil:
	case isEmpty(f.was):
		j.refuse(finding.Unproven, f, "CAPA has filled in %s, and refuses any other value; %s", f.name, advice)
	case isEmpty(f.is):
		j.refuse(finding.Unproven, f, "%s cannot be removed, unless CAPA itself wrote it; put it back", f.name)
	default:
		j.fixed(advice, f)
	}
}

// kept refuses the removal of a field.
func (j *judge) kept(f field) {
	if f.isRemoved() {
		j.refuse(finding.Proven, f, "%s cannot be removed; put it back", f.name)
	}
}

// ignored warns of any change to some fields. The format takes their names.
func (j *judge) ignored(format string, fields ...field) {
	if changes := changesIn(fields); changes != nil {
		warning := finding.EditRefused.At(changes[0].at.Place(), format, namesOf(changes))
		j.unapplied = append(j.unapplied, warning.With(finding.Unproven))
	}
}

// changesIn puts first what stands first in the manifest, and last what is no longer there.
func changesIn(fields []field) (changes []field) {
	for _, f := range fields {
		changes = append(changes, f.changes()...)
	}
	slices.SortStableFunc(changes, func(a, b field) int { return cmp.Compare(a.position(), b.position()) })
	return changes
}

func namesOf(fields []field) string {
	var names []string
	for _, f := range fields {
		names = append(names, f.name)
	}
	return text.Some(names, 2)
}

// shownKeys are the fields whose values the views show too. Any other may have been filled in from a Secret.
var shownKeys = []string{"instanceType", "amiType", "capacityType", "diskSize", "size", "region", "clusterName", "eksNodegroupName"}

// oldValue is an aside, since two overlays of one file may have had different ones.
func (f field) oldValue() finding.Aside {
	if isZero(f.was) || isBlock(f.was) || !slices.Contains(shownKeys, f.key) {
		return ""
	}
	return finding.Aside(fmt.Sprintf(" from %.64s", fmt.Sprint(f.was)))
}
