package fit

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// noProvisioner marks a class whose volumes are all made by hand.
const noProvisioner = "kubernetes.io/no-provisioner"

// readNewClaim is for a claim that has no volume yet. It takes a free one that allows the node, or else has one made.
func (g *given) readNewClaim(w *workload, name string, claim manifest.Field) error {
	class := g.defaults["StorageClass"]
	if className := classNameOf(claim); className.Exists() {
		class = g.object("StorageClass", "", className.Text())
	}
	waitsForPod := class != nil && class.Get("volumeBindingMode").Text() == "WaitForFirstConsumer"
	if !waitsForPod {
		w.cannotSeeVolume() // it is made at once, in a zone that cannot be known
	}
	if class == nil {
		return nil
	}
	isByHand := waitsForPod && class.Get("provisioner").Text() == noProvisioner
	var places reach
	if !isByHand {
		places.addClass(class)
	}
	if waitsForPod && !places.isAnywhere {
		if err := places.addFree(g.freeVolumes[class.Name], claim.Get("spec")); err != nil {
			return err
		}
	}
	change := "keep a group to a zone that " + class.String() + " allows"
	if isByHand {
		change = "add a volume of " + class.String() + " that a new node can use, or claim from a class with a provisioner"
	}
	switch {
	case places.isAnywhere:
		return nil
	case places.terms == nil:
		reason := "claim " + name + ": " + class.String() + " makes no volume, and none of those given is free for a new node"
		w.blocks = append(w.blocks, obstacle{reason: reason, change: change})
		return nil
	}
	terms := &corev1.NodeSelector{NodeSelectorTerms: places.terms}
	return w.require(terms, class.Get("allowedTopologies"), "claim "+name, change)
}

// classNameOf takes a claim or a volume. The older annotation wins.
func classNameOf(holder manifest.Field) manifest.Field {
	return holder.Get("metadata", "annotations", corev1.BetaStorageClassAnnotation).Or(holder.Get("spec", "storageClassName"))
}

// reach is the new nodes on which a claim can get a volume.
type reach struct {
	isAnywhere bool
	terms      []corev1.NodeSelectorTerm
}

func (r *reach) addClass(class *manifest.Resource) {
	for _, topology := range class.Get("allowedTopologies").Items() {
		var term corev1.NodeSelectorTerm
		for _, e := range topology.Get("matchLabelExpressions").Items() {
			term.MatchExpressions = append(term.MatchExpressions, corev1.NodeSelectorRequirement{
				Key: e.Get("key").Text(), Operator: corev1.NodeSelectorOpIn, Values: e.Get("values").Texts(),
			})
		}
		r.terms = append(r.terms, term)
	}
	r.isAnywhere = r.terms == nil
}

func (r *reach) addFree(volumes []*manifest.Resource, claim manifest.Field) error {
	selector, err := selectorOfClaim(claim.Get("selector"))
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, volume := range volumes {
		if err := checkSizes(volume.Get("spec", "capacity", "storage"), claim.Get("resources", "requests", "storage")); err != nil {
			return err
		}
		if !suits(volume.Spec(), claim) || !selector.Matches(labels.Set(volume.Get("metadata", "labels").TextMap())) {
			continue
		}
		affinity, err := affinityOfVolume(volume)
		if err != nil {
			return err
		}
		if affinity == nil {
			r.isAnywhere = true
			return nil
		}
		for _, term := range affinity.NodeSelectorTerms {
			if key := term.String(); !seen[key] && allowsNewNodes(term) {
				seen[key] = true
				r.terms = append(r.terms, term)
			}
		}
	}
	return nil
}

func checkSizes(sizes ...manifest.Field) error {
	for _, size := range sizes {
		if _, ok := node.ParseQuantity(size.Text()); !ok && size.Exists() && !manifest.IsPlaceholder(size.Text()) {
			return fmt.Errorf("%s: %q is not a quantity, such as 10Gi", size.Place(), size.Text())
		}
	}
	return nil
}

func selectorOfClaim(field manifest.Field) (labels.Selector, error) {
	var written metav1.LabelSelector
	err := field.Decode(&written)
	selector, parseErr := metav1.LabelSelectorAsSelector(&written)
	if err := cmp.Or(err, parseErr); err != nil {
		return nil, fmt.Errorf("%s: %w", field.Place(), err)
	}
	return selector, nil
}

// isFree is true of a volume in git, which has no status.
func isFree(volume *manifest.Resource) bool {
	isAvailable := cmp.Or(volume.Get("status", "phase").Text(), "Available") == "Available"
	return isAvailable && !volume.Get("spec", "claimRef").Exists() && !volume.Get("metadata", "deletionTimestamp").Exists()
}

// suits compares what the scheduler does. Its own function would bring a Kubernetes client.
func suits(volume, claim manifest.Field) bool {
	size, hasSize := node.ParseQuantity(volume.Get("capacity", "storage").Text())
	wanted, _ := node.ParseQuantity(claim.Get("resources", "requests", "storage").Text())
	same := func(key, byDefault string) bool {
		return cmp.Or(volume.Get(key).Text(), byDefault) == cmp.Or(claim.Get(key).Text(), byDefault)
	}
	modes := volume.Get("accessModes").Texts()
	lacksMode := slices.ContainsFunc(claim.Get("accessModes").Texts(), func(mode string) bool { return !slices.Contains(modes, mode) })
	isTooSmall := hasSize && size.Cmp(wanted) < 0
	return !isTooSmall && !lacksMode && same("volumeMode", "Filesystem") && same("volumeAttributesClassName", "")
}

// allowsNewNodes is false of a term that names hosts, which are already there.
func allowsNewNodes(term corev1.NodeSelectorTerm) bool {
	return !slices.ContainsFunc(term.MatchExpressions, func(e corev1.NodeSelectorRequirement) bool {
		return e.Key == corev1.LabelHostname && e.Operator == corev1.NodeSelectorOpIn
	})
}
