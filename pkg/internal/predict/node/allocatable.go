package node

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

const mebibyte = 1 << 20

// measure is how the kubelet's settings name one resource.
type measure struct {
	name, signal, unit string
	// overheadOf names what takes the part that the kubelet never sees.
	overheadOf string
	// defaultEviction is the kubelet's, which the images keep.
	defaultEviction string
}

var (
	cpuMeasure    = measure{name: "cpu", unit: "m"}
	memoryMeasure = measure{
		name:            "memory",
		signal:          "memory.available",
		unit:            "Mi",
		overheadOf:      "kernel",
		defaultEviction: "100Mi",
	}
	diskMeasure = measure{
		name:            "ephemeral-storage",
		signal:          "nodefs.available",
		unit:            "Mi",
		overheadOf:      "file system",
		defaultEviction: "10%",
	}
)

// budget is one resource of one type, in its measure's unit.
type budget struct {
	measure
	nominal, overhead int64
	// kube and system are the image's reservations.
	kube, system int64
}

// leftForPods is capacity - kube-reserved - system-reserved - hard eviction.
func leftForPods(m machine, b budget, notes *notes) Amount {
	capacity := max(b.nominal-b.overhead, 0)
	left := b.nominal
	source := Source{Note: Whole(b.nominal) + b.unit, Bootstrap: OnConfigAndHardware}
	take := func(amount int64, purpose string) {
		if amount > 0 {
			left -= amount
			source.Note += " - " + Whole(amount) + " " + purpose
		}
	}
	// sure sums what the kubelet is known to be given.
	var sure int64
	var usesProfile bool
	setting := func(s declared.Settings, profile image.Amounts, key string, parse func(string) (int64, bool), fallback int64) int64 {
		value, stated := s.Values[key]
		if stated {
			source.Place = value.Place
			if amount, ok := parse(value.Text); ok {
				sure += amount
				return amount
			}
		}
		bad := value.Or(s.Unknown)
		if bad.Text != "" {
			unreadable(m, "a reservation", bad, notes)
		} else if s.Replaces {
			return 0
		}
		isSure := m.image.Name != "" && m.image.Assumption == ""
		if amount, ok := parse(profile[key]); ok {
			fallback, isSure, usesProfile = amount, true, true
		}
		if isSure && bad.Text == "" {
			sure += fallback
		}
		return fallback
	}
	kubelet := m.group.Kubelet
	take(b.overhead, b.overheadOf)
	take(setting(kubelet.KubeReserved, m.profile.KubeReserved, b.name, b.quantity, b.kube), "kube-reserved")
	take(setting(kubelet.SystemReserved, m.profile.SystemReserved, b.name, b.quantity, b.system), "system-reserved")
	if b.signal != "" {
		threshold := func(text string) (int64, bool) { return b.threshold(text, capacity) }
		fallback, _ := threshold(b.defaultEviction)
		take(setting(kubelet.EvictionHard, m.profile.EvictionHard, b.signal, threshold, fallback), "eviction")
	}
	if usesProfile {
		source.Note += ", with " + m.profileSource().Note
	}
	return Amount{Known: true, Value: max(left, 0), Source: source, Overdrawn: sure > b.nominal}
}

// unreadable notes a setting that the image's default stands in for.
func unreadable(m machine, what string, v declared.Value, notes *notes) {
	notes.assume(fmt.Sprintf("the default stands in for %s, %q", what, v.Text))
	if !v.Placeholder() {
		notes.invalid(what, v, "is not in a form that the kubelet takes")
	} else if m.options.Allocatable {
		notes.unfilled(what, v)
	}
}

// threshold reads a quantity or a share of capacity. A reservation cannot be a share.
func (m measure) threshold(text string, capacity int64) (int64, bool) {
	digits, isShare := strings.CutSuffix(text, "%")
	if !isShare {
		return m.quantity(text)
	}
	percent, err := strconv.ParseFloat(digits, 64)
	if percent == 100 { // the kubelet's way to turn a threshold off
		percent = 0
	}
	return int64(math.Ceil(float64(capacity) * percent / 100)), err == nil && percent >= 0 && percent < 100
}

// IsShare reports whether a text is a percentage that the kubelet takes for a threshold.
func IsShare(text string) bool {
	_, ok := memoryMeasure.threshold(text, 0)
	return ok && strings.HasSuffix(text, "%")
}

// quantity rounds up to the unit.
func (m measure) quantity(text string) (int64, bool) {
	quantity, ok := ParseQuantity(text)
	if m == cpuMeasure {
		return quantity.MilliValue(), ok
	}
	return (quantity.Value() + mebibyte - 1) / mebibyte, ok
}
