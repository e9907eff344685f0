// Package update says which edits the webhooks and CRDs of CAPA and Cluster API would refuse, and
// which CAPA admits and never carries out. The tests in judge/ hold the refusals to their own code.
package update

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// rules has a function for each kind that has a field which cannot change. Bootstrap configs have none.
var rules = map[string]func(*judge){
	"AWSMachineTemplate":             (*judge).machineTemplate,
	"MachineDeployment":              (*judge).group,
	"MachineSet":                     (*judge).group,
	"MachinePool":                    (*judge).group,
	"AWSMachinePool":                 (*judge).launchTemplate,
	"AWSManagedMachinePool":          (*judge).managedPool,
	"ROSAMachinePool":                (*judge).rosaPool,
	"AWSCluster":                     (*judge).awsCluster,
	"AWSClusterTemplate":             (*judge).awsClusterTemplate,
	"AWSManagedControlPlane":         (*judge).managedControlPlane,
	"AWSManagedControlPlaneTemplate": (*judge).managedControlPlane,
	"KubeadmControlPlane":            (*judge).kubeadmControlPlane,
	"Cluster":                        (*judge).cluster,
	"ClusterClass":                   (*judge).class,
}

// Check judges each object of head as an update of its counterpart in base.
func Check(base, head *fleet.Fleet) map[*fleet.Unit][]finding.Finding {
	wasNeeded, isNeeded := needsOf(base), needsOf(head)
	booted, boots := bootsOf(base), bootsOf(head)
	findings := map[*fleet.Unit][]finding.Finding{}
	for _, pair := range fleet.JoinObjects(base, head) {
		old, r := pair.Before.Resource, pair.After.Resource
		matters, isUsed := isNeeded[r]
		if !isUsed {
			matters = wasNeeded[old] || isCAPAs(r)
		}
		if matters {
			findings[pair.After.Unit] = append(findings[pair.After.Unit], judgeEdit(pair, booted[old] != boots[r])...)
		}
	}
	return findings
}

// bootsOf gives, for each pool's resources, the rest of what goes into its launch template: the version and the bootstrap config.
func bootsOf(f *fleet.Fleet) map[*manifest.Resource]string {
	boots := map[*manifest.Resource]string{}
	for _, g := range f.Groups {
		d := g.Declared
		if d.Pool == nil {
			continue
		}
		boot := d.Version.Text
		for _, r := range d.Sources {
			if strings.HasPrefix(r.Group, "bootstrap.") {
				boot += string(r.Spec().JSON())
			}
		}
		boots[d.Pool.Resource] = boot
	}
	return boots
}

// needsOf has each resource that a group depends on. It is false for one that only skipped groups do.
func needsOf(f *fleet.Fleet) map[*manifest.Resource]bool {
	needs := map[*manifest.Resource]bool{}
	for _, g := range slices.Concat(f.Groups, f.ControlPlanes) {
		isChecked := !annotation.Skipped(g.Declared)
		for _, r := range slices.Concat(g.Declared.Sources, g.Declared.Cluster.Sources) {
			if r.Unpatched != nil {
				r = r.Unpatched
			}
			needs[r] = needs[r] || isChecked
		}
	}
	return needs
}

func isCAPAs(r *manifest.Resource) bool {
	return strings.HasPrefix(r.Kind, "AWS") || strings.HasPrefix(r.Kind, "ROSA")
}

func judgeEdit(pair fleet.Pair, bootsOtherwise bool) []finding.Finding {
	before, after := pair.Before, pair.After
	rule := rules[after.Resource.Kind]
	isUnchanged := before.Resource.Root().Equal(after.Resource.Root())
	if rule == nil || isUnchanged || after.AlwaysRecreates {
		return nil
	}
	j := newJudge(before, after)
	if j == nil {
		return nil
	}
	j.bootsOtherwise = bootsOtherwise
	rule(j)
	switch {
	case j.refusals == nil && j.unapplied == nil:
		return nil
	case j.refusals == nil:
		return qualified(j.unapplied, doubtOf(pair))
	case after.NeverUpdates:
		return qualified(j.refusals, "Flux is told to leave it as it is, so the edit has no effect")
	case before.RecreatesIfRefused || after.RecreatesIfRefused:
		return nil
	}
	return qualified(j.refusals, doubtOf(pair))
}
