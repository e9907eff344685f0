package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

// Judgement is the answer for one node.
type Judgement struct {
	// Fits goes by the predicted figures, even when the answer is marginal.
	Fits    bool     `json:"fits"`
	Reasons []string `json:"reasons"`
	// Marginal has the resources for which the answer is within the model's error.
	Marginal []string `json:"marginal"`

	// refused says that a reason lies outside the model's error.
	refused bool
}

func (c *candidate) judge(w *workload) *Judgement {
	j := &Judgement{Reasons: c.mismatches(w), Marginal: []string{}}
	j.refused = len(j.Reasons) > 0
	requests := withPodSlot(w.requests)
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		asked, free := requests[name], c.free[name]
		if asked.IsZero() || c.unknown[name] {
			continue
		}
		figures := fmt.Sprintf("%s: needs %s, has %s", name, show(name, asked), show(name, free))
		excess := asked.Value() - free.Value()
		doubt := c.doubt[name]
		marginal := excess > -doubt.below && excess <= doubt.above
		if marginal {
			j.Marginal = append(j.Marginal, figures)
		}
		if asked.Cmp(free) > 0 {
			j.Reasons = append(j.Reasons, figures)
			j.refused = j.refused || !marginal
		}
	}
	j.Fits = len(j.Reasons) == 0
	return j
}

// mismatches gives every reason but the resources.
func (c *candidate) mismatches(w *workload) []string {
	reasons := []string{}
	for _, key := range slices.Sorted(maps.Keys(w.spec.NodeSelector)) {
		if value, ok := c.labels[key]; !ok || value != w.spec.NodeSelector[key] {
			reasons = append(
				reasons,
				fmt.Sprintf("selector: needs %s=%s, has %s", key, w.spec.NodeSelector[key], c.showLabel(key)),
			)
		}
	}
	if asNode := (&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "template", Labels: c.labels}}); w.affinity != nil &&
		!w.affinity.Match(asNode) {
		reasons = append(reasons, "affinity: "+c.failedTerms(w, asNode))
	}
	for _, taint := range c.taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule &&
			!scheduling.TolerationsTolerateTaint(logr.Discard(), w.spec.Tolerations, &taint, true) {
			reasons = append(reasons, "taint: "+taint.ToString()+" is not tolerated")
		}
	}
	return reasons
}

func (c *candidate) failedTerms(w *workload, asNode *corev1.Node) string {
	var terms []string
	for _, term := range w.requiredAffinity().NodeSelectorTerms {
		var failed []string
		for _, e := range term.MatchExpressions {
			alone := &corev1.NodeSelector{
				NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{e}}},
			}
			if ok, _ := nodeaffinity.NewLazyErrorNodeSelector(alone).Match(asNode); !ok {
				wanted := strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Key, e.Operator, strings.Join(e.Values, ",")))
				failed = append(failed, "needs "+wanted+", has "+c.showLabel(e.Key))
			}
		}
		terms = append(terms, cmp.Or(strings.Join(failed, " and "), "a term that is empty, or names a node"))
	}
	return cmp.Or(strings.Join(terms, "; or "), "it has no terms")
}

func (c *candidate) showLabel(key string) string {
	if value, ok := c.labels[key]; ok {
		return strconv.Quote(value)
	}
	return "no such label"
}

// show gives both figures of a comparison in one unit.
func show(name corev1.ResourceName, q resource.Quantity) string {
	switch {
	case q.Sign() <= 0:
		return "none"
	case name == corev1.ResourceCPU:
		return strconv.FormatInt(q.MilliValue(), 10) + "m"
	case (name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage) && q.Value()%(1<<20) == 0:
		return node.Mebibytes(q.Value() >> 20)
	}
	return q.String()
}
