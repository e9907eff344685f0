package overlay

import (
	"regexp"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// apply gives the members as a patch leaves them, or nil if it changes none.
// A patch that fails is kustomize's to report.
func (t *Tree) apply(p patch, members []member) []member {
	file := t.files[p.path]
	if p.inline != "" {
		file, _ = manifest.Parse("", []byte(p.inline))
	}
	if file == nil {
		return nil
	}
	result, changed := slices.Clone(members), false
	for _, body := range file.Documents() {
		selects := selector(p.target, body)
		for i, m := range result {
			if !selects(m) {
				continue
			}
			if patched := applyTo(m.resource, body); patched != nil {
				result[i].resource = patched
				changed = true
			}
		}
	}
	if !changed {
		return nil
	}
	return result
}

func applyTo(r *manifest.Resource, body manifest.Field) *manifest.Resource {
	content, err := patchedJSON(r.Root().JSON(), body)
	if err != nil {
		return nil
	}
	patched, _ := r.Patched(content, nil)
	return patched
}

// patchedJSON takes a JSON patch or a merge patch, which is what a strategic one is to a custom resource.
func patchedJSON(content []byte, body manifest.Field) ([]byte, error) {
	if !body.IsList() {
		return jsonpatch.MergePatch(content, body.JSON())
	}
	operations, err := jsonpatch.DecodePatch(body.JSON())
	if err != nil {
		return nil, err
	}
	return operations.ApplyWithOptions(content, &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: 1 << 20})
}

// selector follows the entry's target, or with none the patch's own kind and name.
func selector(target, body manifest.Field) func(member) bool {
	kind := target.Get("kind").Text()
	group := target.Get("group").Text()
	name := target.Get("name").Text()
	namespace := target.Get("namespace").Text()
	if !target.Exists() {
		own := body.Resource()
		if own.Kind == "" {
			return func(member) bool { return false }
		}
		kind = own.Kind
		group = own.Group
		name = regexp.QuoteMeta(own.Name)
		namespace = regexp.QuoteMeta(own.Namespace)
	}
	isKind := matcher(kind)
	isGroup := matcher(group)
	isName := matcher(name)
	isNamespace := matcher(namespace)
	return func(m member) bool {
		r := m.resource
		return isKind(r.Kind) && isGroup(r.Group) && slices.ContainsFunc(m.names, isName) &&
			(m.moved || r.Namespace == "" || isNamespace(r.Namespace)) &&
			selectedBy(target.Get("labelSelector"), r.Get("metadata", "labels")) &&
			selectedBy(target.Get("annotationSelector"), r.Get("metadata", "annotations"))
	}
}

// matcher reads a target's field, which is an anchored regular expression.
func matcher(pattern string) func(string) bool {
	compiled, err := regexp.Compile("^(?:" + pattern + ")$")
	return func(value string) bool { return pattern == "" || err == nil && compiled.MatchString(value) }
}

func selectedBy(selector, entries manifest.Field) bool {
	parsed, err := labels.Parse(selector.Text())
	set := labels.Set{}
	for key, value := range entries.Entries() {
		set[key] = value.Text()
	}
	return err == nil && parsed.Matches(set)
}
