package kustomize

import (
	"cmp"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// selector names a resource so that, once it is gone or renamed, a patch matches nothing.
func (s stage) selector(resource *manifest.Resource, claims map[identity]int) source.Selector {
	target := source.Selector{
		Group:     resource.Group,
		Kind:      resource.Kind,
		Name:      regexp.QuoteMeta(s.Name),
		Namespace: regexp.QuoteMeta(cmp.Or(s.Namespace, "default")),
	}
	isOfChart := s.Annotations[konfig.HelmGeneratedAnnotation] != ""
	switch {
	case isOfChart && claims[identity{kind: resource.Kind, name: s.Name}] == 1:
		target.Namespace = "" // it depends on what includes the chart, and on kustomize's version
	case claims[s.identity(resource.Kind)] <= 1:
	case !strings.Contains(s.Annotations[manifest.PreviousNames], ","):
		// The stage's own entry is the only one, so the others that answer to this name were renamed, and it was not.
		target.AnnotationSelector = "!" + manifest.PreviousNames
	default:
		target.AnnotationSelector = s.affixSelector()
	}
	return target
}

func (s stage) affixSelector() string {
	var terms []string
	for _, key := range []string{manifest.Prefixes, manifest.Suffixes} {
		if s.Annotations[key] == "" {
			terms = append(terms, "!"+key)
		}
	}
	return strings.Join(terms, ",")
}

// identity has no namespace where it stands for a name in any.
type identity struct{ kind, namespace, name string }

func (s stage) identity(kind string) identity {
	return identity{kind: kind, namespace: cmp.Or(s.Namespace, "default"), name: s.Name}
}

// claims counts the resources that answer to each identity, since a target matches the first name and namespace too.
func (s *Stack) claims(resources []*manifest.Resource) map[identity]int {
	claims := map[identity]int{}
	for _, resource := range resources {
		at := s.stages[resource]
		firstName, _, _ := strings.Cut(at.Annotations[manifest.PreviousNames], ",")
		firstNamespace, _, _ := strings.Cut(at.Annotations[manifest.PreviousNamespaces], ",")
		own := map[identity]bool{}
		for _, name := range []string{firstName, at.Name} {
			own[identity{kind: resource.Kind, name: name}] = true
			for _, namespace := range []string{firstNamespace, at.Namespace} {
				own[stage{Name: name, Namespace: namespace}.identity(resource.Kind)] = true
			}
		}
		for id := range own {
			claims[id]++
		}
	}
	return claims
}
