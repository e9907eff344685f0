package fit

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Judgement is the answer for one node.
type Judgement struct {
	// Fits goes by the predicted figures, even when the answer is marginal.
	Fits    bool     `json:"fits"`
	Reasons []string `json:"reasons"`
	// Marginal has the resources for which the answer is within the model's error.
	Marginal []string `json:"marginal"`

	obstacles []obstacle
	// refused says that a reason lies outside the model's error.
	refused   bool
	shortfall float64
}

// obstacle is a reason that a pod does not start, and the change that would remove it.
type obstacle struct {
	reason, change string
	// subject is the resource that is short, or one of those below, or "".
	subject corev1.ResourceName
}

const spreadSubject, taintSubject = "spread", "taint"

func reasonsOf(obstacles []obstacle) []string {
	reasons := make([]string, len(obstacles))
	for i, o := range obstacles {
		reasons[i] = o.reason
	}
	return reasons
}

// fitsWell is shared, since it is by far the commonest answer.
var fitsWell = &Judgement{Fits: true, Reasons: []string{}, Marginal: []string{}}

func (c *candidate) admits(w *workload) bool { return c.ignored == nil && c.judge(w).Fits }

func (c *candidate) judge(w *workload) *Judgement {
	j := Judgement{obstacles: c.mismatches(w), Marginal: []string{}}
	j.refused = j.obstacles != nil
	for _, need := range w.needs {
		if !c.unknown[need.name] {
			c.weigh(need, &j)
		}
	}
	if j.obstacles == nil && len(j.Marginal) == 0 {
		return fitsWell
	}
	j.Reasons = reasonsOf(j.obstacles)
	j.Fits = j.obstacles == nil
	return new(j)
}

func (c *candidate) weigh(need need, j *Judgement) {
	free := c.free[need.name]
	excess := need.amount.Value() - free.Value()
	doubt := c.doubt[need.name]
	isMarginal := excess > -doubt.below && excess <= doubt.above
	isShort := need.amount.Cmp(free) > 0
	if !isMarginal && !isShort {
		return
	}
	figures := need.wording + show(need.name, inUnitOf(need, free))
	if isMarginal {
		j.Marginal = append(j.Marginal, figures)
	}
	if isShort {
		j.obstacles = append(j.obstacles, obstacle{reason: figures, change: need.change, subject: need.name})
		j.refused = j.refused || !isMarginal
		j.shortfall += 1 - free.AsApproximateFloat64()/need.amount.AsApproximateFloat64()
	}
}

// mismatches gives every obstacle but the resources.
func (c *candidate) mismatches(w *workload) (obstacles []obstacle) {
	for _, key := range w.selectorKeys {
		wanted := w.spec.NodeSelector[key]
		if value, ok := c.node.Labels[key]; !ok || value != wanted {
			label := key + "=" + wanted
			obstacles = append(obstacles, obstacle{
				reason: "selector: needs " + label + ", has " + c.showLabel(key),
				change: "give the nodes the label " + label + ", or drop it from the pod's nodeSelector",
			})
		}
	}
	for _, s := range w.selectors {
		if !s.Match(&c.node) {
			obstacles = append(obstacles, obstacle{reason: s.origin + ": " + c.failedTerms(s), change: s.change})
		}
	}
	obstacles = append(obstacles, c.outsideVolumes(w)...)
	for _, key := range w.spreadKeys {
		isGivenAtBoot := c.isReal && annotation.BetaLabels[key] != "" // a real node is in some zone
		if !c.hasLabel(key) && !isGivenAtBoot {
			obstacles = append(obstacles, obstacle{
				reason:  "spread: needs the label " + key + ", has no such label",
				change:  "keep the group to one value of " + key + ", or spread with ScheduleAnyway",
				subject: spreadSubject,
			})
		}
	}
	for _, taint := range c.node.Spec.Taints {
		repels := taint.Effect == corev1.TaintEffectNoSchedule || taint.Effect == corev1.TaintEffectNoExecute
		if repels && !scheduling.TolerationsTolerateTaint(logr.Discard(), w.spec.Tolerations, &taint, true) {
			obstacles = append(obstacles, obstacle{
				reason:  "taint: " + taint.ToString() + " is not tolerated",
				change:  "have the pod tolerate " + taint.ToString(),
				subject: taintSubject,
			})
		}
	}
	return obstacles
}

func (c *candidate) failedTerms(s selector) string {
	var terms []string
	for _, term := range s.terms {
		var failed []string
		for _, e := range term {
			if !e.Match(&c.node) {
				failed = append(failed, e.wording+c.showLabel(e.key))
			}
		}
		terms = append(terms, cmp.Or(strings.Join(failed, " and "), "a term that is empty, or names a node"))
	}
	return cmp.Or(strings.Join(terms, "; or "), "it has no terms")
}

func (c *candidate) hasLabel(key string) bool {
	_, ok := c.node.Labels[key]
	return ok
}

func (c *candidate) showLabel(key string) string {
	if value, ok := c.node.Labels[key]; ok {
		return strconv.Quote(value)
	}
	return "no such label"
}

// inUnitOf rounds down to MiB beside a request of whole MiB, since a Node counts in KiB or bytes.
func inUnitOf(need need, free resource.Quantity) resource.Quantity {
	if isWholeMebibytes(need.name, need.amount) {
		return mebibytes(free.Value() >> 20)
	}
	return free
}

func isWholeMebibytes(name corev1.ResourceName, q resource.Quantity) bool {
	return (name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage) && q.Value()%(1<<20) == 0
}

// show gives both figures of a comparison in one unit.
func show(name corev1.ResourceName, q resource.Quantity) string {
	switch {
	case q.Sign() <= 0:
		return "none"
	case name == corev1.ResourceCPU:
		return strconv.FormatInt(q.MilliValue(), 10) + "m"
	case isWholeMebibytes(name, q):
		return node.Mebibytes(q.Value() >> 20)
	}
	return q.String()
}
