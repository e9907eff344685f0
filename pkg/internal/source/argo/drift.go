package argo

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// checkIgnoredDifferences finds a rule under which Argo CD no longer updates what a node, or its figures, are made from.
func (a *application) checkIgnoredDifferences(built *source.Output) {
	if !slices.Contains(a.spec().Get("syncPolicy", "syncOptions").Texts(), "RespectIgnoreDifferences=true") {
		return
	}
	for _, rule := range a.spec().Get("ignoreDifferences").Items() {
		for _, path := range slices.Concat(rule.Get("jsonPointers").Items(), rule.Get("jqPathExpressions").Items()) {
			isAtStake := func(r *manifest.Resource) bool {
				return source.IsOfNodes(r) && selects(rule, r) && source.MustFollow(r, pointerOf(path.Text()))
			}
			isOfReplicas := strings.HasSuffix(path.Text(), ".replicas") // however the expression gets there
			if !isOfReplicas && slices.ContainsFunc(built.Resources, isAtStake) {
				const stale = "Argo CD does not update %q, so the cluster may have another node or other figures"
				built.Lack(source.ChangesNodes, source.Shared(path.Place(), stale, path.Text()))
			}
		}
	}
}

func selects(rule manifest.Field, r *manifest.Resource) bool {
	isAnyOr := func(key, value string) bool { return rule.Get(key).Text() == "" || rule.Get(key).Text() == value }
	isOfKind := matches(rule.Get("group").Text(), r.Group) && matches(rule.Get("kind").Text(), r.Kind)
	return isOfKind && isAnyOr("name", r.Name) && isAnyOr("namespace", r.Namespace)
}

// jqKey matches one plain step at the start of a jq expression.
var jqKey = source.Pattern(`^(?:\.(\w+)|\.?\["([^"]*)"\]|\."([^"]*)")\??`)

// pointerOf takes a JSON pointer, or of a jq expression the keys that it starts with.
func pointerOf(path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	var steps []string
	for match := jqKey().FindStringSubmatch(path); match != nil; match = jqKey().FindStringSubmatch(path) {
		steps = append(steps, match[1]+match[2]+match[3])
		path = path[len(match[0]):]
	}
	return manifest.Pointer(steps...)
}
