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
	installed := chart.Release{Chart: r.packaged(), Name: r.name(), Namespace: r.namespace()}
	given := replacing(r.values(), func(unknown string) any { return r.Vars.Fill(unknown) }).(values)
	if r.Faults.Failure != nil {
		return nil
	}
	r.unknown = unknown{}.in(given)
	installed.Values, _ = json.Marshal(given) // they were parsed from YAML
	needs := installed.Chart.Needs(installed.Values)
	installed.Flags, _ = needs.APIFlags()
	rendered, err := r.install(&installed)
	ofValues := r.probesOfValues(installed, given)
	probes := slices.Concat(r.probesOfCluster(installed, needs), ofValues)
	switch {
	case err != nil && r.failsAnywhere(installed.Chart, err, ofValues):
		r.Faults.FailFor(source.Shared(r.chartPlace(), "%v", err))
	case err != nil:
		r.doubt("the chart fails, perhaps for what only its cluster has: %v", err)
		return r.Builder.Charts.FirstThatRenders(probes)
	case r.signs.Groups:
		if dependence := r.Builder.Charts.Dependence(probes, rendered); dependence != "" {
			r.doubt("%s", dependence)
		}
		r.checkCluster(needs, rendered)
		r.checkUnread(installed, rendered)
	}
	return rendered
}

// install tries again without what may fail only for us, and leaves the release as it was last tried.
func (r *release) install(installed *chart.Release) (*manifest.File, error) {
	rendered, err := r.Builder.Charts.RenderInsisting(installed)
	if refusals := chart.Refusals(err); refusals != nil && r.mayPassSchema(refusals, err) {
		installed.Chart = installed.Chart.WithoutSchemas()
		return r.Builder.Charts.RenderInsisting(installed)
	}
	return rendered, err
}

// mayPassSchema reports whether Flux may get past what the schema says of our values.
func (r *release) mayPassSchema(refusals []chart.Refusal, err error) bool {
	atFirst, _ := r.Spec().Get("install", "disableSchemaValidation").Bool()
	later, _ := r.Spec().Get("upgrade", "disableSchemaValidation").Bool()
	isOfKnown := func(refusal chart.Refusal) bool { return !r.isForUnknown(refusal) }
	if r.lacksParts() || !slices.ContainsFunc(refusals, isOfKnown) {
		return true
	}
	if atFirst != later {
		r.Faults.Lack(source.StopsOrSpoils, source.Shared(r.chartPlace(), "only one of install and upgrade gets past this: %v", err))
	}
	return atFirst || later
}

// lacksParts reports whether a whole file of values, or a dependency, is left out.
func (r *release) lacksParts() bool { return r.unread != nil || r.Faults.HidesResources() }

// failsAnywhere reports whether neither the cluster nor a value that we lack can be the cause of a failure.
func (r *release) failsAnywhere(c *chart.Chart, err error, ofValues []chart.Probe) bool {
	behind := c.NeedsBehind(err)
	failsOtherwise := func(p chart.Probe) bool {
		_, other := r.Builder.Charts.Render(p.Job())
		return other == nil || other.Error() != err.Error()
	}
	mayBeForValues := func() bool {
		return r.chosenBy(behind) != nil || slices.ContainsFunc(ofValues, failsOtherwise)
	}
	return !r.lacksParts() && !behind.AsksBeyondAPIs() && (chart.Refusals(err) != nil || !mayBeForValues())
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

// doubt keeps the first reason alone, since one cause may show in several ways.
func (r *release) doubt(format string, args ...any) {
	if r.Faults.GapOf(source.ChangesNodes) == nil {
		problem := source.Shared(r.chartPlace(), format, args...)
		r.Faults.Add(source.Gap{Problem: problem, Effect: source.ChangesNodes, MayHoldGroups: r.signs.Groups})
	}
}

// checkCluster finds where the cluster has a say in a node.
func (r *release) checkCluster(needs chart.Needs, rendered *manifest.File) {
	if needs.Lookup != "" {
		r.doubt("the node groups of the chart %s may depend on what %s looks up in the cluster", r.chart.Title, needs.Lookup)
	}
	if value := r.chosenBy(needs); value != nil {
		r.doubt("the node groups of the chart %s may depend on its value %v", r.chart.Title, value)
	}
	isHook := func(resource *manifest.Resource) bool { return resource.Annotation("helm.sh/hook") != "" }
	if i := slices.IndexFunc(chart.OfNodes(rendered), isHook); i >= 0 {
		r.doubt("a %s of the chart %s is a Helm hook, which Flux may not patch or keep", chart.OfNodes(rendered)[i].Kind, r.chart.Title)
	}
	preserve := r.Spec().Get("upgrade", "preserveValues")
	if preserves, _ := preserve.Bool(); preserves {
		r.Faults.Lack(source.ChangesNodes, source.At(preserve.Place(), "values of an earlier release stay in the cluster, and may change a node"))
	}
}
