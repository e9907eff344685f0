package fit

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
)

// target is a group, made ready for many pods.
type target struct {
	*fleet.Group
	identity *Identity
	asIs     bool
	// standing and annotated are the imagined node before and after annotating, and real the one that boots. Each may be nil.
	standing, annotated, real *candidate
	// blocks keep every pod from waking the group; pauses do so only for now.
	blocks, pauses []obstacle
	// waiting tells of a machine that is on its way, or is stuck.
	waiting string
	daemons []*workload
	// example is the real Node that is believed, or nil.
	example *fleet.Node
	// ownSize and sizes give the node as the search for a size sees it: on its own type, and on each of its family.
	ownSize func() *candidate
	sizes   func() []resized
}

func targetsOf(groups []*fleet.Group, daemons []*workload, asIs bool) []*target {
	targets := parallel.Map(groups, func(g *fleet.Group) *target { return newTarget(g, daemons, asIs) })
	stoppedBy := map[clusterKey]*target{}
	for _, t := range targets {
		if t.Declared.Scaling.StopsAutoscaler() {
			stoppedBy[t.cluster()] = t
		}
	}
	for _, t := range targets {
		if culprit := stoppedBy[t.cluster()]; culprit != nil && !t.Declared.ScaledElsewhere() {
			name := culprit.identity.title
			t.pauses = append(t.pauses, obstacle{
				reason: "the bounds of " + name + " are invalid, which stops the autoscaler for every group",
				change: "correct the bounds of " + name,
			})
		}
	}
	tellApart(targets)
	return targets
}

// clusterKey stands for one autoscaler. Where the input lacks the Cluster, its name in one unit does.
type clusterKey struct {
	resource        *finding.Resource
	unit            *fleet.Unit
	namespace, name string
}

func (t *target) cluster() clusterKey {
	if resource := t.Declared.Cluster.Resource; resource != nil {
		return clusterKey{resource: resource}
	}
	return clusterKey{unit: t.Unit, namespace: t.Declared.Namespace(), name: t.Declared.Cluster.Name}
}

// tellApart names each group's cluster if there are several, and its root or file too if another group has its name.
func tellApart(targets []*target) {
	clusters := map[string]bool{}
	titles := map[string]int{}
	for _, t := range targets {
		clusters[t.identity.Cluster] = true
		titles[t.identity.title]++
	}
	for _, t := range targets {
		id := t.identity
		var where []string
		if len(clusters) > 1 && id.Cluster != "" {
			where = append(where, id.Cluster)
		}
		if titles[id.title] > 1 {
			where = append(where, cmp.Or(id.Root, id.File))
		}
		id.where = strings.Join(where, ", ")
	}
}

func newTarget(g *fleet.Group, daemons []*workload, asIs bool) *target {
	d := g.Declared
	t := &target{Group: g, asIs: asIs, daemons: daemons, identity: &Identity{
		Kind:      d.Kind,
		Name:      d.Name,
		Namespace: d.Namespace(),
		Cluster:   d.Cluster.Name,
		File:      d.Place.Resource.File,
		Root:      g.Unit.Name,
		title:     d.Title(),
	}}
	if !d.ScaledElsewhere() || d.ReadsTags() && g.Node != nil {
		t.standing = imagined(annotation.Imagine(d, g.Node, g.Deployed()), daemons)
		t.annotated = imagined(annotation.Imagine(d, g.Node, g.Change), daemons)
	}
	if g.Node != nil {
		t.real = booted(g.Node)
		t.real.trust(g, t.imagined(), t.change())
		t.real.place(daemons, false)
	}
	t.ownSize = sync.OnceValue(func() *candidate { return t.resize(g.Node) })
	t.sizes = sync.OnceValue(t.resizeAll)
	t.readState()
	if !asIs {
		return t
	}
	if example := exampleOf(g); example != nil {
		t.believe(example)
	} else if g.Nodes == nil && t.replicas() > 0 && t.real != nil && t.standing != nil {
		t.standing = copied(t.real)
	}
	return t
}

func (t *target) change() annotation.Change {
	if t.asIs {
		return t.Deployed()
	}
	return t.Change
}

func (t *target) imagined() *candidate {
	if t.asIs {
		return t.standing
	}
	return t.annotated
}

// hindrances are the obstacles that have nothing to do with the node.
func (t *target) hindrances(w *workload) []obstacle {
	if t.asIs {
		return slices.Concat(w.blocks, t.blocks, w.pauses, t.pauses)
	}
	return slices.Concat(w.blocks, t.blocks)
}

func (t *target) judge(w *workload) Group {
	out := t.verdictOn(w)
	if t.example != nil {
		out.Node = t.example.Name
		out.Reasons = append(out.Reasons, t.basis())
	}
	return out
}

func (t *target) verdictOn(w *workload) Group {
	out := Group{Identity: t.identity, Reasons: []string{}}
	obstacles := t.hindrances(w)
	if t.real != nil {
		out.Real = t.real.judge(w)
	}
	switch imagined := t.imagined(); {
	case imagined == nil && out.Real != nil && out.Real.refused:
		obstacles = append(obstacles, out.Real.obstacles...)
	case imagined == nil:
	case imagined.ignored == nil:
		out.Imagined = imagined.judge(w)
		obstacles = append(obstacles, out.Imagined.obstacles...)
	case t.blocks == nil && (t.real != nil || t.asIs && t.Declared.Machine.Known):
		obstacles = append(obstacles, *imagined.ignored)
	}
	switch {
	case len(obstacles) > 0:
		out.Verdict = No
		out.Reasons = reasonsOf(obstacles)
		return out
	case out.Real == nil:
		out.Verdict = Unknown
		out.Reasons = append(out.Reasons, t.Problem)
		return out
	case out.Real.refused:
		out.Verdict = Misfit
		out.Reasons = onRealNode(out.Real.Reasons, "")
	case len(out.Real.Marginal) > 0:
		out.Verdict = Marginal
		out.Reasons = onRealNode(out.Real.Marginal, ", within the model's error")
	default:
		out.Verdict = Yes
	}
	t.addCaveats(&out, w)
	return out
}

const claimsAtZero = "unless its resource claim is for a node's device: at zero the autoscaler (1.36.1) sees none, even with dra-driver"

func (t *target) addCaveats(out *Group, w *workload) {
	if t.standing == nil {
		out.Reasons = append(out.Reasons, "another autoscaler sizes this pool, so only the real node is checked")
	} else if !t.asIs && out.Verdict != Misfit && !t.standing.admits(w) {
		out.OnceAnnotated = true
		out.Reasons = append(out.Reasons, "once annotated")
	}
	for _, pause := range slices.Concat(w.pauses, t.pauses) {
		out.Reasons = append(out.Reasons, "not now: "+pause.reason)
	}
	if t.waiting != "" {
		out.Reasons = append(out.Reasons, t.waiting)
	}
	out.Reasons = append(out.Reasons, w.caveats...)
	if w.spec.ResourceClaims != nil && t.standing != nil && !t.standing.isReal {
		out.Reasons = append(out.Reasons, claimsAtZero)
	}
	out.Reasons = append(out.Reasons, t.real.unconfirmed(w)...)
	if t.example == nil || t.example.IsOutdated {
		out.Reasons = append(out.Reasons, t.Node.Unfollowed...)
		if d := t.Declared; d.Bootstrap.Text != "" && d.Kubelet.Unread != "" {
			out.Reasons = append(out.Reasons, "unconfirmed: its "+d.Bootstrap.Text+" was not read, and may change the real node")
		}
	}
}

func onRealNode(reasons []string, suffix string) (worded []string) {
	for _, reason := range reasons {
		worded = append(worded, "on the real node, "+reason+suffix)
	}
	return worded
}
