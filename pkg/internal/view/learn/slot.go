package learn

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// slot is one of the kubelet's settings for a resource. A Node shows only their sum.
type slot struct {
	setting, key string
	in           func(*image.Profile) *image.Amounts
	// grows reports whether a family's own figure for it depends on the node's size.
	grows func(*image.Family) bool
}

func slotsOf(figure node.Figure) []slot {
	hasRules := figure.Name != string(corev1.ResourceEphemeralStorage)
	slots := []slot{
		{
			setting: "systemReserved", key: figure.Name,
			in:    func(p *image.Profile) *image.Amounts { return &p.SystemReserved },
			grows: func(f *image.Family) bool { return hasRules && f.SystemReserved.Grows() },
		},
		{
			setting: "kubeReserved", key: figure.Name,
			in:    func(p *image.Profile) *image.Amounts { return &p.KubeReserved },
			grows: func(f *image.Family) bool { return hasRules && f.KubeReserved.Grows() },
		},
	}
	if figure.Signal == "" {
		return slots
	}
	return append(slots, slot{
		setting: "evictionHard", key: figure.Signal,
		in:    func(p *image.Profile) *image.Amounts { return &p.EvictionHard },
		grows: func(*image.Family) bool { return !hasRules }, // the disk's is a share
	})
}

// set gives a profile with the slot filled in.
func (s slot) set(p image.Profile, amount string) image.Profile {
	amounts := image.Amounts{}
	maps.Copy(amounts, *s.in(&p))
	amounts[s.key] = amount
	*s.in(&p) = amounts
	return p
}
