package admission

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// The rules in this file are those of EKS's CreateNodegroup, on what a managed pool gives its nodes.

// longestEKSKey counts a key's domain too, which Kubernetes does not.
const longestEKSKey = 63

var domainsReservedByEKS = []string{"kubernetes.io", "k8s.io", "eks.amazonaws.com"}

func (j *judge) managedLabels(labels manifest.Field) {
	for key, value := range labels.Entries() {
		switch domain, _, hasDomain := strings.Cut(key, "/"); {
		case hasDomain && slices.Contains(domainsReservedByEKS, domain):
			j.refuseLaunch(value, "EKS refuses a group's labels under %s/; remove it, or use a domain of your own", domain)
		case value.IsString() && value.Text() == "":
			j.refuseLaunch(value, `EKS refuses a label with an empty value; write one, such as "true"`)
		default:
			j.managedPair(value, "label", key, value.Text())
		}
	}
}

func (j *judge) managedTaints(taints manifest.Field) {
	for _, taint := range taints.Items() {
		if key := taint.Get("key"); key.Exists() {
			j.managedPair(taint, "taint", key.Text(), taint.Get("value").Text())
		}
	}
}

func (j *judge) managedPair(at manifest.Field, what, key, value string) {
	const format = "EKS refuses the %s's %s, %.70q; write at most 63 letters, digits and . _ -, with a letter or digit at each end"
	switch {
	case manifest.IsPlaceholder(key):
	case len(key) > longestEKSKey:
		j.refuseLaunch(at, "the %s's key has %d characters, and EKS takes %d with its domain; shorten it", what, len(key), longestEKSKey)
	case len(validation.IsQualifiedName(key)) > 0:
		j.refuseLaunch(at, format, what, "key", key)
	case !manifest.IsPlaceholder(value) && len(validation.IsValidLabelValue(value)) > 0:
		j.refuseLaunch(at, format, what, "value", value)
	}
}
