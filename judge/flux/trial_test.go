package flux

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	ssautil "github.com/fluxcd/pkg/ssa/utils"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// trial is one seed's repository on disk, and what Flux deploys from it before it is annotated.
type trial struct {
	*testing.T
	product    harness.Product
	repository *repository
	checkout   string
	worlds     [2]world
	piped      map[string][]controllers.Object
}

// world is one answer to all that git does not say: what the Secrets hold, whether a variable with no value
// fails the build, and whether a release is installed already. The two worlds of a trial differ in each.
type world struct {
	flux   controllers.Flux
	before controllers.Outcome
}

func newTrial(t *testing.T, p harness.Product, r *repository) *trial {
	trial := &trial{T: t, product: p, repository: r, checkout: t.TempDir(), piped: map[string][]controllers.Object{}}
	harness.Must(t, r.writeTo(trial.checkout))
	flux := controllers.Flux{Checkout: trial.checkout, Remote: ourRemote, Branch: r.branch, Scratch: t.TempDir(), Memory: controllers.Memory{}}
	for i := range trial.worlds {
		flux.Hidden = r.hidden[i]
		flux.Strict = i == 0
		flux.Upgrading = i == 0
		trial.worlds[i] = world{flux: flux, before: trial.deploy(flux)}
	}
	return trial
}

// deploy reads the checkout as it is now.
func (t *trial) deploy(flux controllers.Flux) controllers.Outcome {
	t.Helper()
	applied, err := t.repository.appliedByHand(t.checkout)
	harness.Must(t.T, err)
	flux.Applied = applied
	outcome, err := flux.Deploy()
	harness.Must(t.T, err)
	return outcome
}

func (t *trial) stream(objects []controllers.Object) string {
	stream, err := ssautil.ObjectsToYAML(objects)
	harness.Must(t.T, err)
	return stream
}

// annotated pipes the objects through the product, which then needs to know nothing of Flux.
func (t *trial) annotated(objects []controllers.Object) []controllers.Object {
	stream := t.stream(objects)
	if _, known := t.piped[stream]; known {
		return t.piped[stream]
	}
	answer := t.product.Run(t.T, t.worlds[0].flux.Scratch, stream)
	annotated, err := ssautil.ReadObjects(strings.NewReader(answer.Stdout))
	harness.Must(t.T, err)
	if !answer.Passed && answer.Stdout == "" {
		annotated = t.annotatedApart(objects)
	}
	t.piped[stream] = annotated
	return annotated
}

// annotatedApart pipes one group at a time, since one that cannot be annotated has the whole stream refused.
func (t *trial) annotatedApart(objects []controllers.Object) []controllers.Object {
	groups := groupsIn(objects)
	if len(groups) <= 1 {
		return objects
	}
	rest := slices.DeleteFunc(slices.Clone(objects), isGroup)
	all := slices.Clone(rest)
	for _, group := range groups {
		alone := append(slices.Clone(rest), group)
		all = append(all, groupsIn(t.annotated(alone))...)
	}
	return all
}

// summary is the same for two outcomes that give the autoscaler the same groups, for the same reasons.
func (t *trial) summary(outcome controllers.Outcome) string {
	lines := slices.Collect(maps.Keys(outcome.Refused))
	for _, deployer := range outcome.Foreign {
		lines = append(lines, "another tree: "+controllers.ID(deployer))
	}
	for _, group := range groupsIn(t.annotated(outcome.Deployed)) {
		lines = append(lines, fmt.Sprint(controllers.ID(group), group.GetLabels(), boundsOf(group), figuresOf(group)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
