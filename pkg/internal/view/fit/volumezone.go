package fit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// topologyLabels are those of a bound volume that the scheduler holds against a node, each with its stable name.
var topologyLabels = []struct{ key, stable string }{
	{corev1.LabelTopologyZone, corev1.LabelTopologyZone},
	{corev1.LabelTopologyRegion, corev1.LabelTopologyRegion},
	{corev1.LabelFailureDomainBetaZone, corev1.LabelTopologyZone},
	{corev1.LabelFailureDomainBetaRegion, corev1.LabelTopologyRegion},
}

// volumeLabel is one of those, on one volume.
type volumeLabel struct {
	volume, key, stable string
	values              []string
}

// labelsOfVolume reads a__b as either zone. The scheduler ignores a label with an empty part.
func labelsOfVolume(volume *manifest.Resource) (found []volumeLabel) {
	for _, label := range topologyLabels {
		values := strings.Split(volume.Get("metadata", "labels", label.key).Text(), "__")
		if !slices.Contains(values, "") {
			found = append(found, volumeLabel{volume: volume.Name, key: label.key, stable: label.stable, values: values})
		}
	}
	return found
}

// keyOn gives the label of a node that counts: an old name falls back on the stable one.
func (l volumeLabel) keyOn(c *candidate) string {
	if c.hasLabel(l.key) {
		return l.key
	}
	return l.stable
}

// outsideVolumes lets a node with none of the labels pass, as the scheduler does.
// A real node is in some zone, so one that we do not know is no obstacle.
func (c *candidate) outsideVolumes(w *workload) (obstacles []obstacle) {
	for _, label := range w.volumeLabels {
		key := label.keyOn(c)
		isUnplaced := !c.hasTopology() || c.isReal && !c.hasLabel(key)
		if !isUnplaced && !slices.Contains(label.values, c.node.Labels[key]) {
			wanted := key + "=" + strings.Join(label.values, " or ")
			obstacles = append(obstacles, obstacle{
				reason: "volume " + label.volume + ": needs " + wanted + ", has " + c.showLabel(key),
				change: keepToVolume(label.volume),
			})
		}
	}
	return obstacles
}

func (c *candidate) hasTopology() bool {
	for _, label := range topologyLabels {
		if c.hasLabel(label.key) {
			return true
		}
	}
	return false
}

// unconfirmedVolumes is for a real node whose place is not known.
func (c *candidate) unconfirmedVolumes(w *workload) (notes []string) {
	for _, label := range w.volumeLabels {
		if key := label.keyOn(c); !c.hasLabel(key) || slices.Contains(c.promised, key) {
			notes = append(notes, "unconfirmed: the node may start where the volume "+label.volume+" is not")
		}
	}
	return slices.Compact(notes)
}
