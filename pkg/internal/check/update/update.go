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

// Edit is an object whose change would not take effect.
type Edit struct {
	*fleet.Object
	Findings []finding.Finding
}

// Check judges each object of head as an update of its counterpart in base.
func Check(base, head *fleet.Fleet) (edits []Edit) {
	wasNeeded, isNeeded := needsOf(base), needsOf(head)
	fleet.JoinObjects(base, head, func(before, after *fleet.Object) {
		matters, isUsed := isNeeded[after.Resource]
		if !isUsed {
			matters = wasNeeded[before.Resource] || isCAPAs(after.Resource)
		}
		if !matters {
			return
		}
		if findings := judgeEdit(before, after); findings != nil {
			edits = append(edits, Edit{Object: after, Findings: findings})
		}
	})
	return edits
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

func judgeEdit(before, after *fleet.Object) []finding.Finding {
	rule := rules[after.Resource.Kind]
	isUnchanged := before.Resource.Root().Equal(after.Resource.Root())
	if rule == nil || isUnchanged || before.SendsNoUpdate || after.SendsNoUpdate {
		return nil
	}
	j := newJudge(before, after)
	if j == nil {
		return nil
	}
	rule(j)
	if j.refusals == nil {
		return j.unapplied
	}
	if before.RecreatesIfRefused || after.RecreatesIfRefused {
		return nil
	}
	return doubted(j.refusals, doubtOf(before, after))
}
