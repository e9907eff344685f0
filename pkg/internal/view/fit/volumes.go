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
		err = cmp.Or(err, g.readReplicasClaim(w, template))
	}
	for _, volume := range w.at.Get("volumes").Items() {
		if template := volume.Get("ephemeral", "volumeClaimTemplate"); template.Exists() {
			err = cmp.Or(err, g.readEphemeralClaim(w, volume.Get("name").Text(), template))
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

// readEphemeralClaim knows the claim's name only for a Pod, since it is made from the pod's.
func (g *given) readEphemeralClaim(w *workload, name string, template manifest.Field) error {
	if !w.resource.Is("", "Pod") {
		return g.readNewClaim(w, name, template)
	}
	return g.readClaimOrTemplate(w, w.resource.Name+"-"+name, name, template)
}

// readReplicasClaim goes by a StatefulSet's last pod, which is the one that a scale-up adds.
func (g *given) readReplicasClaim(w *workload, template manifest.Field) error {
	name := template.Get("metadata", "name").Text()
	claimOf := func(ordinal int) string { return fmt.Sprintf("%s-%s-%d", name, w.resource.Name, ordinal) }
	first, _ := w.resource.Get("spec", "ordinals", "start").Int()
	replicas, _ := w.resource.Get("spec", "replicas").Int()
	last := first + max(replicas, 1) - 1
	for ordinal := first; ordinal < min(last, first+len(g.objects)); ordinal++ { // there are no more claims than that
		if g.hasClaim(w, claimOf(ordinal)) {
			w.cannotSee("the volumes of all but its last pod")
			break
		}
	}
	return g.readClaimOrTemplate(w, claimOf(last), name, template)
}

// readClaimOrTemplate takes the claim that was made from a template, if that was given.
func (g *given) readClaimOrTemplate(w *workload, claimName, templateName string, template manifest.Field) error {
	if g.hasClaim(w, claimName) {
		return g.readClaim(w, claimName)
	}
	return g.readNewClaim(w, templateName, template)
}

func (w *workload) cannotSeeVolume() { w.cannotSee("volumes") }

func (w *workload) cannotSee(what string) {
	if !slices.Contains(w.unseen, what) {
		w.unseen = append(w.unseen, what)
	}
}

func (g *given) hasClaim(w *workload, name string) bool {
	return g.object("PersistentVolumeClaim", w.resource.Namespace, name) != nil || g.object("volume of", w.resource.Namespace, name) != nil
}

func (g *given) readClaim(w *workload, name string) error {
	claim := g.object("PersistentVolumeClaim", w.resource.Namespace, name)
	volume := g.object("volume of", w.resource.Namespace, name)
	if claim != nil {
		if bound := claim.Get("spec", "volumeName").Text(); bound != "" {
			volume = g.object("PersistentVolume", "", bound)
		} else if volume == nil {
			return g.readNewClaim(w, name, claim.Root())
		}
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
	if len(affinity.NodeSelectorTerms) > 0 && !slices.ContainsFunc(affinity.NodeSelectorTerms, allowsNewNodes) {
		reason := "volume " + volume.Name + ": it is tied to one host, so no new node can use it"
		w.blocks = append(w.blocks, obstacle{reason: reason, change: "make room on the volume's host, or give the pod a new volume"})
		return nil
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
