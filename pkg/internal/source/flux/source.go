package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// bootstrapSource is the source that flux bootstrap makes for the repository that it is run on.
var bootstrapSource = source.Reference{Group: SourceGroup, Kind: "GitRepository", Name: "flux-system"}

// ownershipOf judges the source that a sourceRef names, from an object in a namespace.
func ownershipOf(e source.Evidence, sourceRef manifest.Field, namespace string) source.Ownership {
	ref := source.Reference{
		Group:     bootstrapSource.Group,
		Kind:      e.Fill(sourceRef.Get("kind").Text()),
		Namespace: e.Fill(cmp.Or(sourceRef.Get("namespace").Text(), namespace)),
		Name:      e.Fill(sourceRef.Get("name").Text()),
	}
	name := ref.Kind + " " + strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/")
	switch {
	case ref.Kind == "" || ref.Name == "":
		const objection = "it is not built, since it has no sourceRef with a kind and a name, which Flux requires"
		return source.Ownership{Objection: objection, IsUnknown: true}
	case ref.Kind != bootstrapSource.Kind && !manifest.IsPlaceholder(ref.Kind):
		return source.Another(name, "is no git repository")
	case manifest.IsPlaceholder(ref.Kind + ref.Name):
		return source.Unknown(name, "the sourceRef has a variable; give that with --var")
	}
	definitions := e.Likeliest(ref)
	switch {
	case slices.ContainsFunc(definitions, e.MayBePatched):
		return source.Unknown(name, "something that patches it does not build; mend that first")
	case definitions != nil:
		return agreedOwnership(e, name, definitions)
	case ref.Name == bootstrapSource.Name:
		return source.Ownership{}
	}
	return source.Unknown(name, "no file here defines it; add its manifest")
}

// agreedOwnership takes the definitions of one name, any of which may be the cluster's.
func agreedOwnership(e source.Evidence, name string, definitions []*manifest.Resource) source.Ownership {
	var all []source.Ownership
	for _, repository := range definitions {
		all = append(all, ownershipOfRepository(e, name, repository.Get("spec")))
	}
	differs := func(o source.Ownership) bool { return o.IsOurs() != all[0].IsOurs() || o.IsUnknown != all[0].IsUnknown }
	if i := slices.IndexFunc(all, differs); i >= 0 {
		return disagreement(name, definitions[0], definitions[i])
	}
	servesOtherFiles := func(r *manifest.Resource) bool { return !sameFiles(r, definitions[0]) }
	if i := slices.IndexFunc(definitions, servesOtherFiles); i >= 0 && all[0].IsOurs() {
		return disagreement(name, definitions[0], definitions[i])
	}
	if all[0].IsOurs() {
		return source.Ownership{Source: definitions[0]}
	}
	return all[0]
}

func disagreement(name string, one, other *manifest.Resource) source.Ownership {
	files := slices.Compact([]string{one.File, other.File})
	const advice = "; keep this object nearer to its own cluster's"
	return source.Unknown(name, "clusters define it differently, from "+strings.Join(files, " and ")+advice)
}

func ownershipOfRepository(e source.Evidence, name string, spec manifest.Field) source.Ownership {
	byURL := e.OwnershipOf(name, spec.Get("url").Text(), BootstrapURLs(e))
	key, value := pinOf(e, spec.Get("ref"))
	switch {
	case key == "" || !byURL.IsOurs() && !byURL.IsUnknown:
		return byURL
	case manifest.IsPlaceholder(value):
		return source.Unknown(name, "its ref."+key+" has a variable; give that with --var")
	}
	return source.Another(name, "is pinned by its ref."+key)
}

// pinOf gives the field that keeps a source from following a branch, if one does.
// The order is that of Flux's git client, which takes a tag before a range though the API's docs say otherwise.
func pinOf(e source.Evidence, ref manifest.Field) (key, value string) {
	for _, key := range []string{"commit", "name", "tag", "semver"} {
		switch value := e.Fill(ref.Get(key).Text()); {
		case key == "name" && strings.HasPrefix(value, "refs/heads/"):
			return "", ""
		case value != "":
			return key, value
		}
	}
	return "", ""
}

// BootstrapURLs are those of the source flux-system. It leaves out one that is written with a variable, which may stand for a repository for each cluster.
func BootstrapURLs(e source.Evidence) (urls []string) {
	for _, repository := range e.All(bootstrapSource) {
		built := repository.Get("spec", "url").Text()
		written := repository.InFile().Get("spec", "url").Text()
		if !manifest.IsPlaceholder(built) && !manifest.IsPlaceholder(written) {
			urls = append(urls, built)
		}
	}
	return urls
}
