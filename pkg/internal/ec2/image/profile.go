package image

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Profile is what a user knows of a custom image: its family, and what differs from that.
type Profile struct {
	Name   string   `json:"name" yaml:"name"`
	Family string   `json:"family,omitempty" yaml:"family,omitempty"`
	AMIIDs []string `json:"amiIDs,omitempty" yaml:"amiIDs,omitempty"`

	KubeReserved   Amounts           `json:"kubeReserved,omitempty" yaml:"kubeReserved,omitempty"`
	SystemReserved Amounts           `json:"systemReserved,omitempty" yaml:"systemReserved,omitempty"`
	EvictionHard   Amounts           `json:"evictionHard,omitempty" yaml:"evictionHard,omitempty"`
	MaxPods        int               `json:"maxPods,omitempty" yaml:"maxPods,omitempty"`
	Labels         map[string]string `json:"labels,omitempty" yaml:"labels,omitempty"`
	Taints         []Taint           `json:"taints,omitempty" yaml:"taints,omitempty"`
}

// Amounts has a quantity for each resource, or a threshold for each eviction signal.
type Amounts map[string]string

// Taint is one that an image puts on its nodes.
type Taint struct {
	Key    string `json:"key" yaml:"key"`
	Value  string `json:"value,omitempty" yaml:"value,omitempty"`
	Effect string `json:"effect" yaml:"effect"`
}

// Known is the images that a config knows of, beside the families.
type Known struct {
	Profiles []Profile
	// Default names the family or the profile of a custom image that nothing else names.
	Default string
}

// Names lists the families, and then the profiles.
func (k Known) Names() []string {
	names := Names()
	for _, p := range k.Profiles {
		names = append(names, p.Name)
	}
	return names
}

// Named gives the profile with a name, or nil.
func (k Known) Named(name string) *Profile {
	return k.find(func(p Profile) bool { return p.Name == name })
}

// OfAMI gives the profile that lists an id, or nil.
func (k Known) OfAMI(id string) *Profile {
	return k.find(func(p Profile) bool { return slices.Contains(p.AMIIDs, id) })
}

func (k Known) find(matches func(Profile) bool) *Profile {
	if i := slices.IndexFunc(k.Profiles, matches); i >= 0 {
		return &k.Profiles[i]
	}
	return nil
}

// FamilyOf gives nil for no profile, or for one that names no family.
func FamilyOf(p *Profile) *Family {
	if p == nil {
		return nil
	}
	return Named(p.Family)
}

var amiID = text.LazyRegexp(`^ami-[0-9a-z]+$`)

// IsAMI reports whether a text has the form of an image's id.
func IsAMI(id string) bool { return amiID().MatchString(id) }
