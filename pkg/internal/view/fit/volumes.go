package fit

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// readVolumes adds where the pod's volumes let it run.
func (g *given) readVolumes(w *workload) error {
	var err error
	for _, template := range w.resource.Get("spec", "volumeClaimTemplates").Items() {
		err = cmp.Or(err, g.readNewClaim(w, template.Get("metadata", "name").Text(), template.Get("spec")))
	}
	for _, volume := range w.at.Get("volumes").Items() {
		if template := volume.Get("ephemeral", "volumeClaimTemplate", "spec"); template.Exists() {
			err = cmp.Or(err, g.readNewClaim(w, volume.Get("name").Text(), template))
		}
		if name := volume.Get("persistentVolumeClaim", "claimName").Text(); name != "" {
			err = cmp.Or(err, g.readClaim(w, name))
		}
		if volume.Get("awsElasticBlockStore").Exists() {
			w.cannotSeeVolume()
		}
	}
	return err
}

func (w *workload) cannotSeeVolume() {
	if !slices.Contains(w.unseen, "volumes") {
		w.unseen = append(w.unseen, "volumes")
	}
}

func (g *given) readClaim(w *workload, name string) error {
	claim := g.object("PersistentVolumeClaim", w.resource.Namespace, name)
	volume := g.object("volume of", w.resource.Namespace, name)
	if claim != nil && volume == nil {
		bound := claim.Get("spec", "volumeName").Text()
		if bound == "" {
			return g.readNewClaim(w, name, claim.Get("spec"))
		}
		volume = g.object("PersistentVolume", "", bound)
	}
	if volume == nil {
		w.cannotSeeVolume()
		return nil
	}
	w.volumeLabels = append(w.volumeLabels, labelsOfVolume(volume)...)
	affinity, err := affinityOfVolume(volume)
	if affinity == nil {
		return err
	}
	return w.require(affinity, volume.Get("spec", "nodeAffinity", "required"), "volume "+volume.Name, keepToVolume(volume.Name))
}

// affinityOfVolume is nil for a volume that any node can use.
func affinityOfVolume(volume *manifest.Resource) (*corev1.NodeSelector, error) {
	required := volume.Get("spec", "nodeAffinity", "required")
	var affinity *corev1.NodeSelector
	if err := required.Decode(&affinity); err != nil {
		return nil, fmt.Errorf("%s: %w", required.Place(), err)
	}
	return affinity, nil
}

func keepToVolume(name string) string {
	return "keep a group to the zone of the volume " + name + ", with the label that it asks for"
}
