package helm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// render gives nil if the chart has no output. The faults then say why.
func (r *release) render() *manifest.File {
	packaged := r.packaged()
	given := replacing(r.values(), func(unknown string) any { return r.Vars.Fill(unknown) }).(values)
	if r.Faults.Failure != nil {
		return nil
	}
	isSeenWhole := r.Faults.GapOf(source.HidesResources, source.ChangesNodes) == nil && r.unread == nil && !hasUnknown(given)
	if !isSeenWhole {
		packaged = packaged.WithoutSchemas()
	}
	installed := chart.Release{Chart: packaged, Name: r.name(), Namespace: r.namespace()}
	installed.Values, _ = json.Marshal(given) // they were parsed from YAML
	needs := packaged.Needs(installed.Values)
	installed.Flags, _ = servedAPIs(needs)
	rendered, err := r.Builder.Charts.Render(installed.Job())
	behind := packaged.NeedsBehind(err)
	if behind.APIs != nil { // a chart that insists on an API is installed only where that is served
		installed.Flags = slices.Concat(installed.Flags, slices.Concat(servedAPIs(behind)))
		rendered, err = r.Builder.Charts.Render(installed.Job())
		behind = packaged.NeedsBehind(err)
		behind.APIs = nil
	}
	probes := probesOf(installed, needs, given)
	switch {
	case err != nil && isSeenWhole && behind.IsEmpty():
		r.Faults.FailFor(source.Shared(r.chartPlace(), "%v", err))
	case err != nil:
		r.doubt("the chart fails, perhaps for what only its cluster has: %v", err)
		return r.firstThatRenders(probes)
	case r.signs.Groups:
		r.checkProbes(probes, rendered)
		r.checkCluster(needs, rendered)
	}
	return rendered
}

func (r *release) namespace() string {
	return cmp.Or(r.Spec().Get("targetNamespace").Text(), r.Resource.Namespace)
}

// name is cut to what Helm allows, and then ends in a hash of the whole.
func (r *release) name() string {
	const longest, hashed = 53, 12
	name := r.Resource.Name
	if target := r.Spec().Get("targetNamespace").Text(); target != "" {
		name = target + "-" + name
	}
	name = r.Vars.Fill(cmp.Or(r.Spec().Get("releaseName").Text(), name))
	if len(name) <= longest {
		return name
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	return name[:longest-hashed-1] + "-" + hash[:hashed]
}

func (r *release) doubt(format string, args ...any) {
	r.Faults.Lack(source.ChangesNodes, source.Shared(r.chartPlace(), format, args...))
}

// checkCluster finds where the cluster has a say in a node.
func (r *release) checkCluster(needs chart.Needs, rendered *manifest.File) {
	if needs.Lookup != "" {
		r.doubt("the node groups of the chart %s may depend on what %s looks up in the cluster", r.chart.Title, needs.Lookup)
	}
	isHook := func(resource *manifest.Resource) bool { return resource.Annotation("helm.sh/hook") != "" }
	if i := slices.IndexFunc(ofNodes(rendered), isHook); i >= 0 {
		r.doubt("a %s of the chart %s is a Helm hook, which Flux may not patch or keep", ofNodes(rendered)[i].Kind, r.chart.Title)
	}
	preserve := r.Spec().Get("upgrade", "preserveValues")
	if preserves, _ := preserve.Bool(); preserves {
		r.Faults.Lack(source.ChangesNodes, source.At(preserve.Place(), "values of an earlier release stay in the cluster, and may change a node"))
	}
}

var instanceType = source.Pattern(`^[a-z][a-z0-9-]*\.(nano|micro|small|medium|\d*x?large|metal[\w-]*)$`)

// checkUnread is for values that we cannot read. They may add any group, and replace any value that is not traced to a setter.
func (r *release) checkUnread(built *source.Output) {
	if r.unread == nil || !built.IsBuilt || !r.signs.Groups {
		return
	}
	hasGroups, hasDefaultType := false, false
	for _, resource := range built.Resources {
		if source.IsOfNodes(resource) {
			hasGroups = true
			resource.Get("spec").Leaves(nil, func(_ []string, leaf manifest.Field) {
				isFromChart := leaf.Place().Line == 0
				hasDefaultType = hasDefaultType || isFromChart && instanceType().MatchString(leaf.Text())
			})
		}
	}
	data := r.unread[0]
	switch {
	case hasDefaultType:
		const replaced = "%s may replace the instance type; set that in values, or give the entry a targetPath"
		built.Lack(source.ChangesNodes, source.Shared(data.Ref.Place(), replaced, data.Title))
	case !hasGroups:
		built.Lack(source.HidesResources, source.Shared(data.Ref.Place(), "the values of %s are not known, and may add node groups", data.Title))
	default:
		built.Lack(source.HidesValues, source.Shared(data.Ref.Place(), "the values of %s are not known", data.Title))
	}
}
