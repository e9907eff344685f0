package flux

import (
	"regexp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// checkIgnoreRules finds a rule under which Flux no longer updates what a node, or its figures, are made from.
func (o *Object) checkIgnoreRules(built *source.Output) {
	for _, rule := range o.Spec().Get("ignore").Items() {
		for _, path := range rule.Get("paths").Items() {
			isAtStake := func(r *manifest.Resource) bool {
				return source.IsOfNodes(r) && maySelect(rule.Get("target"), r) && source.MustFollow(r, path.Text())
			}
			if slices.ContainsFunc(built.Resources, isAtStake) {
				const stale = "Flux does not update %q, so the cluster may have another node or other figures"
				built.Lack(source.ChangesNodes, source.Shared(path.Place(), stale, path.Text()))
			}
		}
	}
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
