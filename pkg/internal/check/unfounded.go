package check

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// unfounded finds the user's taints and labels that the bootstrap config, read in full, gives no node.
func unfounded(p *pass, g *fleet.Group) {
	if g.Node == nil || !g.Declared.TakesAnnotations() || !g.Declared.Kubelet.ReadInFull() {
		return
	}
	hasGap := func(what string) bool {
		return slices.ContainsFunc(g.Node.Gaps, func(gap node.Gap) bool { return gap.Value == what })
	}
	for _, entry := range annotation.Judged(g.Declared, g.Change, annotation.Taints) {
		taint := entry.Taint()
		isSame := func(t node.Taint) bool { return t.Rivals(taint) }
		onNode := slices.ContainsFunc(g.Node.Taints, isSame)
		isStartup := node.IsStartupTaint(taint.Key) || slices.Contains(g.Node.StartupTaints, taint.Key)
		if !onNode && !isStartup && !hasGap("a taint") {
			p.report(g.Declared.Annotation(annotation.Taints).Place,
				"nothing gives the nodes the taint %q, yet it keeps the group from scaling up; remove it, "+
					"or add \"taint:%s\" to capa-annotator.io/skip if something sets it later", entry.Text, taint.Key)
		}
	}
	for _, entry := range annotation.Judged(g.Declared, g.Change, annotation.Labels) {
		key, _, _ := strings.Cut(entry.Text, "=")
		byPlatform := slices.Contains(kubeletLabels, key) || strings.HasPrefix(key, "topology.") ||
			key == corev1.LabelInstanceTypeStable
		if _, onNode := g.Node.Label(key); !onNode && !byPlatform && !hasGap("a label") {
			const format = "nothing in the manifests gives the nodes the label %q, " +
				"so a pod that selects it may start a node that it cannot use; give the nodes the label, or remove it here"
			p.reportAs(finding.Harmless, g.Declared.Annotation(annotation.Labels).Place, format, entry.Text)
		}
	}
}
