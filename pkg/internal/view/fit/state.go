package fit

import (
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// replicas goes by the Nodes where git leaves the number to the autoscaler.
func (t *target) replicas() int {
	s := t.Declared.Running().Scaling
	least := t.Declared.Scaling.Min
	if t.Declared.ScaledElsewhere() {
		least = t.Declared.Scaling.PoolMin
	}
	replicas, _ := s.Replicas.Or(least).Int()
	if s.Replicas.Text != "" {
		return replicas
	}
	names := map[string]bool{}
	for _, n := range t.Nodes {
		if !n.Cordoned && n.Unused == "" {
			names[n.Name] = true
		}
	}
	return max(replicas, len(names))
}

// readState finds what keeps the group from growing, whatever the pod.
func (t *target) readState() {
	d := t.Declared
	most := d.Scaling.Max
	if d.ScaledElsewhere() {
		most = d.Scaling.PoolMax
	} else if !d.Scaling.Autoscaled() {
		const reason = "the group has no max size, so the autoscaler never scales it up"
		t.blocks = append(t.blocks, obstacle{reason: reason, change: "give the group a max size"})
	}
	pause := func(reason, change string) { t.pauses = append(t.pauses, obstacle{reason: reason, change: change}) }
	if limit, ok := most.Int(); ok && t.replicas() >= limit && t.blocks == nil {
		pause("the group is at its max size, "+most.Text, "raise the group's max size")
	}
	if d.Running().Annotation(clusterv1.PausedAnnotation).Place.Resource != nil && !d.ScaledElsewhere() {
		pause("the group is paused", "remove the annotation "+clusterv1.PausedAnnotation)
	}
	if d.Cluster.Paused && !d.ScaledElsewhere() {
		pause("the Cluster "+d.Cluster.Name+" is paused, so Cluster API makes no Machine", "unset the Cluster's spec.paused")
	}
	if i := slices.IndexFunc(t.Setbacks, func(s fleet.Setback) bool { return s.IsFailure }); i >= 0 {
		failure := t.Setbacks[i]
		pause(failure.Resource.String()+" failed: "+gist(failure.Message), remedyFor(failure))
	} else if len(t.Setbacks) > 0 {
		t.waiting = t.Setbacks[0].Resource.String() + ": " + t.Setbacks[0].Message
	}
}

// gist drops the wrapping around an error of AWS's, and the end of a long one.
func gist(message string) string {
	if _, ofAWS, ok := strings.Cut(message, "api error "); ok {
		message = ofAWS
	}
	const mostWords = 40
	words := strings.Fields(message)
	if len(words) > mostWords {
		words = append(words[:mostWords], "…")
	}
	const longestWord = 200 // an encoded authorization message has thousands of characters
	return text.Plain(strings.Join(slices.DeleteFunc(words, func(word string) bool { return len(word) > longestWord }), " "))
}

func remedyFor(failure fleet.Setback) string {
	has := func(code string) bool { return strings.Contains(failure.Message, code) }
	switch {
	case has("InsufficientInstanceCapacity"), has("UnfulfillableCapacity"), has("SpotMaxPriceTooLow"):
		return "wait for EC2 to have capacity, or add a group with another instance type or zone"
	case has("LimitExceeded") && !has("RequestLimitExceeded"), has("MaxSpotInstanceCountExceeded"):
		return "raise the account's quota"
	case has("InsufficientFreeAddressesInSubnet"):
		return "use a subnet with free addresses"
	}
	return "mend what " + failure.Resource.String() + " reports"
}
