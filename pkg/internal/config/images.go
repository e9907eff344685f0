package config

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/kubelet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
)

func (c *Config) knownImages() image.Known {
	return image.Known{Profiles: c.Images, Default: c.DefaultImage}
}

func (c *Config) validateImages() *problem {
	for i, profile := range c.Images {
		if p := validateProfile(profile, image.Known{Profiles: c.Images[:i]}); p != nil {
			return p.below("images", strconv.Itoa(i))
		}
	}
	return among("defaultImage", c.knownImages().Names(), c.DefaultImage)
}

func validateProfile(p image.Profile, earlier image.Known) *problem {
	switch {
	case p.Name == "" || node.LabelFault("name", p.Name) != "":
		return problemAt("name", "%q cannot be an image's name; use up to 63 letters, digits, '-', '_' and '.'", p.Name)
	case slices.Contains(earlier.Names(), p.Name):
		return problemAt("name", "%q is already the name of a family or of another image; choose another", p.Name)
	case p.MaxPods < 0:
		return problemAt("maxPods", "%d is negative", p.MaxPods)
	}
	for _, id := range p.AMIIDs {
		if !image.IsAMI(id) {
			return problemAt("amiIDs", "%q is not an AMI's id, such as ami-0123456789abcdef0", id)
		}
		if other := earlier.OfAMI(id); other != nil {
			return problemAt("amiIDs", "the image %s lists %s too; keep it in one", other.Name, id)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Labels)) {
		if fault := node.LabelFault(key, p.Labels[key]); fault != "" {
			return problemAt(key, "this label %s", fault).below("labels")
		}
	}
	for i, taint := range p.Taints {
		if fault := node.TaintFault(declared.TaintOf(taint)); fault != "" {
			return problemAt(strconv.Itoa(i), "this taint %s", fault).below("taints")
		}
	}
	return cmp.Or(
		oneOf("family", p.Family),
		validateAmounts("kubeReserved", p.KubeReserved, kubelet.Reservable),
		validateAmounts("systemReserved", p.SystemReserved, kubelet.Reservable),
		validateAmounts("evictionHard", p.EvictionHard, kubelet.Signals()),
	)
}

func validateAmounts(setting string, amounts image.Amounts, keys []string) *problem {
	for _, key := range slices.Sorted(maps.Keys(amounts)) {
		_, isQuantity := node.ParseQuantity(amounts[key])
		isShare := strings.Contains(key, ".") && node.IsShare(amounts[key])
		switch {
		case !slices.Contains(keys, key):
			return problemAt(key, "unknown key %q; %s", key, suggest.Hint(key, keys)).below(setting)
		case !isQuantity && !isShare:
			const format = "%q is not a quantity, such as 200m or 1Gi; only an eviction threshold can be a percentage"
			return problemAt(key, format, amounts[key]).below(setting)
		}
	}
	return nil
}
