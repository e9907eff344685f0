package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// bootCodes are those of faults that show only on a node, or in Cluster API's own controllers.
var bootCodes = []string{
	"image-bootstrap-mismatch", "field-invalid", "kubelet-refused", "kubelet-label-forbidden", "allocatable-exhausted", "version-skew",
}

// knownLaunchMisses names each refusal that check is known to pass, as docs/check.md does. Any other fails the judge.
var knownLaunchMisses = []miss{
	// check has no rule for these.
	{name: "cluster's own network", reason: `^network: (no subnets specified|expected at least 1 p|expected the zone attributes)`},
	{name: "cluster's own network", reason: `^network: CAPA panics: .*index out of range`},
	{name: "Ignition that does not render", reason: `^bootstrap: building Ignition config`},
	{name: "empty id", reason: `an id is empty`, only: `""`},
	{name: "user data near the limit", reason: `the user data has 1[67]\d{3} bytes`},

	// With no cluster in the input, it warns of these at most.
	{name: "zone's name with no cluster", reason: `(availability zone|failure domain) "?(a|b|w|é| padded |a{300})[":]`, only: "warning: zone-outside-region"},
	{name: "version with no cluster", reason: `spec\.version must be defined`},
	{name: "image that is assumed", reason: `must be greater than or equal to snapshot size`, only: "warning: launch-refused"},

	// Only AWS or the cluster knows these.
	{name: "kind of an existing subnet", reason: noSubnet + `|is a private subnet`, only: "id: vpc-1"},
	{name: "subnet by id or filter", reason: `no subnets available matching criteria`},
	{name: "subnet by id or filter", reason: `unable to find subnet`, unless: "id: vpc-1"},
	{name: "subnet by id or filter", reason: `unable to find subnet|belongs to a secondary CIDR block|is a private subnet`, only: "filters:"},
	{name: "file from a Secret", reason: `^bootstrap: failed to resolve file source`},
}

const noSubnet = `no (public )?subnets available( in|$)|no subnets found for|placement not determined`

// launches judges the groups of one subject that admission lets through.
type launches struct {
	*management
	try   func(trial) outcome
	tally harness.Tally[string]
	// asked has, by namespace, what AWS was asked for; manifests has those groups.
	asked     map[string]*request
	manifests strings.Builder
}

func (l *launches) judge(t *testing.T, objects []object, findings []finding) {
	o := l.outcomeOf(t, objects)
	failures := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.Severity != "error" })
	claim := slices.IndexFunc(failures, func(f finding) bool { return !slices.Contains(bootCodes, f.Code) })
	switch {
	case o.Request != nil && claim >= 0:
		t.Errorf("CAPA launches what check fails with %v:\n%s", failures[claim], streamOf(t, objects))
	case o.Request != nil && len(failures) > 0:
		l.tally.Add("launched, and failed for what shows on the node")
	case o.Request != nil:
		l.tally.Add("launched")
		l.keep(t, objects, o.Request)
	case len(failures) == 0:
		manifests := streamOf(t, objects)
		for _, f := range findings {
			manifests += "# " + f.Severity + ": " + f.Code + "\n"
		}
		name := nameAmong(knownLaunchMisses, o.Refusal, manifests)
		if name == "" {
			t.Errorf("check passes what does not launch, with %s:\n%s", o.Refusal, manifests)
		}
		l.tally.Add("missed: " + name)
	case strings.Contains(o.Refusal, "StandIn"):
		l.tally.Add("failed, and refused by the stand-in")
	default:
		l.tally.Add("failed, and refused by CAPA")
	}
}

var quoted = regexp.MustCompile(`"(\\.|[^"])*"`)

// judgeWorkers is for a topology, whose groups only a controller makes. Of all that a launch reads, its seeds change
// only a worker's zone and type. So a sound group tries each such value that check fails.
func (l *launches) judgeWorkers(t *testing.T, findings []finding) {
	for _, f := range findings {
		objects := objectsIn(t, deployment.in("v1beta2"))
		value := cmp.Or(quoted.FindString(f.Message), `""`)
		switch {
		case f.Severity != "error" || slices.Contains(bootCodes, f.Code):
			continue
		case f.Code == "zone-outside-region":
			write(t, objects[0], "template.spec.failureDomain: "+value)
		case strings.HasPrefix(f.Code, "instance-type-"):
			write(t, objects[1], "template.spec.instanceType: "+value)
		}
		if l.refusal(t, objects) != nil {
			l.tally.Add("failed, and refused by admission once patched")
		} else {
			l.judge(t, objects, []finding{f})
		}
	}
}

func (l *launches) outcomeOf(t *testing.T, objects []object) outcome {
	one, err := l.trialOf(t, objects)
	if err != nil {
		return outcome{Refusal: "bootstrap: " + err.Error()}
	}
	return l.try(one)
}

func (l *launches) keep(t *testing.T, objects []object, asked *request) {
	namespace := fmt.Sprint("n", len(l.asked))
	l.asked[namespace] = asked
	for _, o := range objects {
		moved := inDefault(o)
		moved.SetNamespace(namespace)
		l.manifests.WriteString(streamOf(t, []object{moved.Object}))
	}
}

// compareNodes holds each node that the product predicts against CAPA's request. A node may leave a value open.
func (l *launches) compareNodes(t *testing.T) {
	type group struct {
		Namespace, Zone string
		InstanceTypes   []string
		Spot            bool
		Values          []struct{ Name, Capacity string }
	}
	disks := map[string]string{}
	for _, g := range decode[struct{ Groups []group }](t, pipe(t, l.manifests.String(), "explain", "-o", "json")).Groups {
		for _, value := range g.Values {
			if value.Name == "disk" {
				disks[g.Namespace] = strings.TrimSuffix(value.Capacity, "Gi")
			}
		}
	}
	report := decode[struct {
		Clusters []struct{ NodeGroups []group }
	}](t, pipe(t, l.manifests.String(), "report", "-o", "json"))
	for _, cluster := range report.Clusters {
		for _, g := range cluster.NodeGroups {
			l.compare(t, g.Namespace, request{g.InstanceTypes, []string{g.Zone}, disks[g.Namespace], g.Spot})
		}
	}
	if compared := l.tally.Of("nodes compared"); compared != len(l.asked) {
		t.Errorf("%d groups launched, and %d are reported", len(l.asked), compared)
	}
}

func (l *launches) compare(t *testing.T, namespace string, ours request) {
	asked := l.asked[namespace]
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	isSame := slices.Equal(set(ours.Types), set(asked.Types)) && ours.Spot == asked.Spot
	l.tally.Add("nodes compared")
	// A machine that is given its interfaces names no subnet.
	if ours.Zones[0] != "" && asked.Zones != nil {
		isSame = isSame && slices.Equal(ours.Zones, set(asked.Zones))
		l.tally.Add("nodes compared, with a zone")
	}
	if ours.RootGiB != "" {
		isSame = isSame && ours.RootGiB == asked.RootGiB
		l.tally.Add("nodes compared, with a disk")
	}
	if !isSame {
		documents := documentMarker.Split(l.manifests.String(), -1)
		others := func(document string) bool { return !strings.Contains(document, "namespace: "+namespace+"\n") }
		t.Errorf("our node is %+v, and CAPA asks for %+v:\n%s", ours, *asked, strings.Join(slices.DeleteFunc(documents, others), "---\n"))
	}
}
