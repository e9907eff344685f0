package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// skew is a group's version beside its control plane's.
type skew struct {
	group                 *declared.Group
	workers, controlPlane *version.Version
	// behind counts minor versions, and is negative for workers that are ahead.
	behind int
}

func versionSkew(p *pass, g *fleet.Group) {
	s, known := skewOf(g.Declared)
	if !known {
		return
	}
	at := s.group.Version.Place
	if s.group.Kubelet.ByService {
		if s.behind < 0 {
			p.reportAs(finding.Unproven, at, "%s; EKS starts the nodes at its own version and refuses this one, so lower it", s)
		}
		return
	}
	// The annotation that skips a check may be on a bootstrap template that was not read.
	maySkip := s.group.Bootstrap.Text != "" && s.group.Kubelet.Unread != ""
	isMidUpgrade := s.behind == 1 || s.behind == 0 && !s.workers.GreaterThan(s.controlPlane)
	switch blocking := s.failedChecks(); {
	case blocking != nil:
		p.reportAs(finding.ProvenIf(!isMidUpgrade && !maySkip), at,
			"%s, so Cluster API makes no machine; align them, or add %s to the annotation %s",
			s, strings.Join(blocking, ","), clusterv1.MachineSetSkipPreflightChecksAnnotation)
	case s.isUnsupported():
		// Whoever skips the check has chosen to run outside the policy.
		p.reportAs(finding.ProvenIf(!s.skips(clusterv1.MachineSetPreflightCheckKubernetesVersionSkew)), at,
			"%s; Kubernetes supports no kubelet that is newer, or over %d minor versions older, so align them", s, s.mostBehind())
	}
}

// skewOf is false for a topology's own workers, which have no version of their own.
func skewOf(g *declared.Group) (skew, bool) {
	if g.Worker || g.Kind == declared.ControlPlane || g.RunsOpenShift() || !g.Version.Known() || !g.Cluster.Version.Known() {
		return skew{}, false
	}
	workers, workersErr := version.ParseGeneric(g.Version.Text)
	controlPlane, controlPlaneErr := version.ParseGeneric(g.Cluster.Version.Text)
	if workersErr != nil || controlPlaneErr != nil {
		return skew{}, false
	}
	behind := int(controlPlane.Minor()) - int(workers.Minor())
	return skew{group: g, workers: workers, controlPlane: controlPlane, behind: behind}, true
}

func (s skew) String() string {
	return fmt.Sprintf("the workers are at %s and the control plane at %s", s.group.Version.Text, s.group.Cluster.Version.Text)
}

// mostBehind is Kubernetes' policy.
func (s skew) mostBehind() int {
	if s.group.Version.Before("1.25") {
		return 2
	}
	return 3
}

func (s skew) isUnsupported() bool { return s.behind < 0 || s.behind > s.mostBehind() }

// failedChecks names the preflight checks that hold back each new Machine. A pool has none.
func (s skew) failedChecks() (names []string) {
	g := s.group
	failsIf := func(fails bool, check clusterv1.MachineSetPreflightCheck) {
		if fails && g.Kind != "MachinePool" && !s.skips(check) {
			names = append(names, string(check))
		}
	}
	// A webhook puts the v before each version.
	differs := strings.TrimPrefix(g.Version.Text, "v") != strings.TrimPrefix(g.Cluster.Version.Text, "v")
	failsIf(s.behind < 0 || s.behind > 3, clusterv1.MachineSetPreflightCheckKubernetesVersionSkew)
	failsIf(s.behind != 0 && g.Bootstrap.Text == "KubeadmConfig", clusterv1.MachineSetPreflightCheckKubeadmVersionSkew)
	failsIf(differs && g.Cluster.HasTopology, clusterv1.MachineSetPreflightCheckControlPlaneVersionSkew)
	return names
}

func (s skew) skips(check clusterv1.MachineSetPreflightCheck) bool {
	const key = clusterv1.MachineSetSkipPreflightChecksAnnotation
	skipped := s.group.Annotation(key).Or(s.group.BootstrapAnnotations[key])
	covers := func(entry string) bool {
		name := clusterv1.MachineSetPreflightCheck(strings.TrimSpace(entry))
		return name == check || name == clusterv1.MachineSetPreflightCheckAll
	}
	return s.group.Kind != "MachinePool" && (skipped.Placeholder() || slices.ContainsFunc(strings.Split(skipped.Text, ","), covers))
}
