package flux

import (
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// keptUp starts the paths that must follow the repository, for a group's figures to describe its node.
var keptUp = []string{
	"/metadata/annotations/capacity.", "/metadata/annotations/machine.openshift.io", "/spec/additionalTags",
	"/spec/template/spec/infrastructureRef", "/spec/template/spec/bootstrap", "/spec/template/spec/providerSpec",
	"/spec/template/spec/instanceType", "/spec/instanceType", "/spec/awsLaunchTemplate",
	"/spec/topology/class", "/spec/topology/variables", "/spec/topology/workers", "/spec/workers", "/spec/patches",
}

// checkIgnoreRules finds a rule under which Flux no longer updates what a node, or its figures, are made from.
func (o *Object) checkIgnoreRules(built *source.Output) {
	for _, rule := range o.Spec().Get("ignore").Items() {
		isAimedAt := func(r *manifest.Resource) bool { return source.IsOfNodes(r) && maySelect(rule.Get("target"), r) }
		for _, path := range rule.Get("paths").Items() {
			if coversKeptUp(path.Text()) && slices.ContainsFunc(built.Resources, isAimedAt) {
				const stale = "Flux does not update %q, so the cluster may have another node or other figures"
				built.Lack(source.ChangesNodes, source.Shared(path.Place(), stale, path.Text()))
			}
		}
	}
}

func coversKeptUp(pointer string) bool {
	overlaps := func(kept string) bool {
		return strings.HasPrefix(kept, pointer+"/") || strings.HasPrefix(pointer, kept)
	}
	return !strings.HasSuffix(pointer, "/replicas") && slices.ContainsFunc(keptUp, overlaps)
}

// maySelect takes a selector of labels or annotations to match.
func maySelect(target manifest.Field, r *manifest.Resource) bool {
	matches := func(key, value string) bool {
		pattern := target.Get(key).Text()
		isMatch, err := regexp.MatchString("^(?:"+pattern+")$", value)
		return pattern == "" || isMatch || err != nil
	}
	return matches("group", r.Group) && matches("kind", r.Kind) && matches("name", r.Name) && matches("namespace", r.Namespace)
}
