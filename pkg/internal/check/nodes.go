package check

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// difference is one thing in which a Node departs from its prediction.
type difference struct {
	words, advice string
	// isHarmless says that the Node has more than a profile promises, which takes the least that any Node had.
	isHarmless bool
}

const (
	learnAdvice     = "if its image is the cause, capa-annotator learn can describe it"
	manifestsAdvice = "correct the manifests, or replace the Node"
)

// againstNodes gives one finding for a group, about the Node that differs most.
func againstNodes(p *pass, g *fleet.Group) {
	var worst fleet.Sample
	var found []difference
	var all, differing int
	for s := range g.Samples() {
		all++
		differences := slices.Concat(figureDifferences(g, s), deviceDifferences(g, s), labelDifferences(g, s), taintDifferences(g, s))
		if matters(differences) {
			differing++
			differences = slices.DeleteFunc(differences, func(d difference) bool { return d.isHarmless })
		}
		if matters(differences) && !matters(found) || matters(differences) == matters(found) && len(differences) > len(found) {
			worst, found = s, differences
		}
	}
	if found == nil {
		return
	}
	var words []string
	for _, d := range found {
		words = append(words, d.words)
	}
	subject := "the Node " + worst.Name
	if all > 1 && differing > 0 {
		subject = fmt.Sprintf("%d of its %d Nodes: %s", differing, all, worst.Name)
	}
	message := strings.TrimSuffix(fmt.Sprintf("%s has %s; %s", subject, text.Some(words, 5), found[0].advice), "; ")
	p.reportAs(finding.HarmlessUnless(matters(found)), g.Declared.Place, "%s", message)
}

func matters(differences []difference) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return !d.isHarmless })
}

func figureDifferences(g *fleet.Group, s fleet.Sample) (differences []difference) {
	compare := func(name string, predicted, least, most int64, format func(int64) string, isLearnt bool) {
		actual, ok := node.Reported(s.Allocatable, name)
		if !ok || least <= actual && actual <= most || annotation.SkipsResource(g.Declared, name) {
			return
		}
		d := difference{words: fmt.Sprintf("allocatable %s %s (predicted %s)", name, format(actual), format(predicted)), advice: learnAdvice}
		if !isLearnt {
			d.advice = manifestsAdvice
		} else if actual > most && g.Declared.Machine.Image.Profile != nil {
			d.isHarmless, d.advice = true, ""
		}
		differences = append(differences, d)
	}
	for _, figure := range node.Figures {
		if r := figure.Of(s.Predicted); r.Allocatable.Known {
			least, most := errorBand(figure, r, s)
			compare(figure.Name, r.Allocatable.Value, least, most, figure.Format, !s.HasOtherCapacity(figure))
		}
	}
	// Where the limit is not known, the autoscaler assumes the default.
	pods := s.Predicted.Pods()
	compare(string(corev1.ResourcePods), pods, pods, pods, node.Whole, s.Predicted.MaxPods.Source.Bootstrap != node.OnConfig)
	return differences
}

// errorBand is how far the model may be off. It knows the CPU exactly, and errs low on the rest by design.
func errorBand(figure node.Figure, r node.Resource, s fleet.Sample) (least, most int64) {
	predicted, nominal := r.Allocatable.Value, r.Capacity.Value
	if figure.Signal == "" {
		return predicted, predicted
	}
	unforeseen := r.MayExceed
	if capacity, ok := node.Reported(s.Capacity, figure.Name); ok {
		unforeseen = max(min(capacity, nominal)-r.Visible, 0)
	}
	return predicted - r.MayLack - nominal/1000, predicted + unforeseen + nominal/100
}

// deviceDifferences leaves alone a Node whose driver may still be starting, if another of the group has the devices.
func deviceDifferences(g *fleet.Group, s fleet.Sample) []difference {
	name, predicted := s.Predicted.Accelerator, s.Predicted.Accelerators.Value
	countOn := func(n *fleet.Node) int64 {
		count, _ := node.Reported(n.Allocatable, name)
		return count
	}
	actual := countOn(s.Node)
	if name == "" || actual == predicted || !s.IsSettled() || annotation.Vouches(g.Declared, g.Node, g.Change, corev1.ResourceName(name)) ||
		actual == 0 && slices.ContainsFunc(g.Nodes, func(n *fleet.Node) bool { return countOn(n) > 0 }) {
		return nil
	}
	d := difference{words: fmt.Sprintf("allocatable %s %d (predicted %d)", name, actual, predicted)}
	d.advice = "write your own gpu-count, and add gpu-count to capa-annotator.io/skip"
	if actual == 0 {
		d.advice = "see that its driver and device plugin run"
	}
	return []difference{d}
}

func labelDifferences(g *fleet.Group, s fleet.Sample) (differences []difference) {
	for _, label := range s.Predicted.Labels {
		value, isSet := s.Labels[label.Key]
		// Only a cluster with the EBS driver has its label.
		mayLack := !s.IsSettled() || label.Key == node.EBSZoneLabel
		switch {
		case isSet && value == label.Value, !isSet && mayLack, annotation.SkipsLabel(g.Declared, label.Key):
		case isSet:
			words := fmt.Sprintf("the label %s=%s (predicted %q)", label.Key, value, label.Value)
			differences = append(differences, difference{words: words, advice: manifestsAdvice})
		default:
			words := fmt.Sprintf("no label %s (predicted %q)", label.Key, label.Value)
			differences = append(differences, difference{words: words, advice: manifestsAdvice})
		}
	}
	return differences
}

func taintDifferences(g *fleet.Group, s fleet.Sample) (differences []difference) {
	if !s.IsSettled() {
		return nil
	}
	add := func(taint declared.Taint, format, advice string) {
		if !annotation.SkipsTaint(g.Declared, taint.Key) {
			differences = append(differences, difference{words: fmt.Sprintf(format, taint), advice: advice})
		}
	}
	for _, taint := range s.LastingTaints() {
		if !s.Cordoned && !s.Predicted.HasTaint(taint) && !annotation.WritesTaint(g.Declared, g.Change, taint) {
			add(taint, "the taint %s (not predicted)", learnAdvice+", or list the taint in startupTaints if it passes")
		}
	}
	for _, taint := range s.Predicted.Taints {
		advice := manifestsAdvice
		if taint.Place.Resource == nil {
			advice = "correct " + taint.Source.Note
		}
		if !slices.ContainsFunc(s.Taints, taint.Equals) {
			add(taint.Taint, "no taint %s (predicted)", advice)
		}
	}
	return differences
}

// Node notes a Node that no prediction was compared with.
func Node(n *fleet.Node) []finding.Finding {
	if n.Unused == "" {
		return nil
	}
	return []finding.Finding{finding.FileSkipped.At(n.Place, "passed over: %s", n.Unused).With(finding.Harmless)}
}
