package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// A role, a CRD or a dashboard may name the kinds of node groups too. So each sort of text has signs of its own.

const (
	nodeKinds = `(Machine(Deployment|Pool|Set)|ClusterClass|(AWS|ROSA)\w*Machine\w*|(Kubeadm|EKS|Nodeadm)Config(Template)?)\b`
	nodeGroup = `(((infrastructure|bootstrap|controlplane)\.)?cluster\.x-k8s\.io|machine\.openshift\.io)`
	// assigned lies between a key and its value, in YAML or in JSON, which may itself be in a string.
	assigned    = `\\?"?: *\\?["']?`
	uncommented = `(?m)^ *([^# \n].*?)?`
	hasVersion  = `apiVersion` + assigned + nodeGroup + `/v`
	hasKind     = `kind` + assigned + nodeKinds
)

// TypeName is the expression for an instance type.
const TypeName = `[a-z][a-z0-9-]*\.(nano|micro|small|medium|\d*x?large|metal[\w-]*)`

// Pattern is a regular expression that costs nothing until a run needs it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	signInValues = Pattern(uncommented + hasVersion)
	signInText   = Pattern(uncommented + `(` + hasVersion + `|` + hasKind + `)`)
	signInPatch  = Pattern(hasVersion + `|` + hasKind + `|group` + assigned + nodeGroup + `|/spec/(template/spec/instanceType|topology/)`)
	ownKind      = Pattern(`(?m)^kind: *["']?(\w+)`)
	ownSign      = Pattern(`(?m)^(` + hasVersion + `|` + hasKind + `|kind: *["']?(List|\{\{))`)
	separator    = Pattern(`(?m)^---`)
)

// IsOfNodes reports whether a resource is a node group, or of a kind that one is read from.
func IsOfNodes(r *manifest.Resource) bool { return IsNodeKind(r.Group, r.Kind) }

// IsNodeKind is IsOfNodes for an API group and a kind.
func IsNodeKind(group, kind string) bool {
	provider, isClusterAPI := strings.CutSuffix(group, "cluster.x-k8s.io")
	isRead := slices.Contains([]string{"", "infrastructure.", "bootstrap.", "controlplane."}, provider)
	isBeside := strings.HasSuffix(kind, "Identity") || kind == "MachineHealthCheck"
	return (isClusterAPI && isRead || group == "machine.openshift.io") && !isBeside
}

// FileShowsGroups reports whether a file of resources shows signs of a node group.
func FileShowsGroups(file *manifest.File) bool {
	isInDoubt := file.Templated || len(file.Resources) < len(file.Parsed)
	return slices.ContainsFunc(file.Resources, IsOfNodes) || isInDoubt && TextShowsGroups(file.Text)
}

// TextShowsGroups is for manifests that cannot be parsed, such as a chart's templates.
func TextShowsGroups(text []byte) bool {
	if !mayShowGroups(text) {
		return false
	}
	return slices.ContainsFunc(separator().Split(string(text), -1), func(document string) bool {
		isAnotherKind := ownKind().MatchString(document) && !ownSign().MatchString(document)
		return !isAnotherKind && signInText().MatchString(document)
	})
}

// PatchShowsGroups is for a patch with its target, a replacement, or a plugin's config.
func PatchShowsGroups(text []byte) bool { return mayShowGroups(text) && signInPatch().Match(text) }

// ValuesShowGroups is for a chart's values, which may hold whole resources.
func ValuesShowGroups(text []byte) bool { return mayShowGroups(text) && signInValues().Match(text) }

// mayShowGroups spares most texts the expressions, which are slow.
func mayShowGroups(text []byte) bool {
	return HasAny(text, "cluster.x-k8s.io", "machine.openshift.io", "Machine", "ClusterClass", "admConfig", "EKSConfig", "instanceType", "topology/")
}

// HasAny reports whether a text has one of some words.
func HasAny(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// Wants reports whether a text with no node group may yet hold something that a run uses. Nil wants all.
type Wants func(text []byte) bool

// In calls it.
func (w Wants) In(text []byte) bool { return w == nil || w(text) }
