package node

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

func inZones(zones ...string) edit {
	return func(s *scene) { s.Machine.Zones = each("zone", zones...) }
}

// The order is that of CAPA's subnet placement strategy.
func TestTheZonesThatAMachineMayStartIn(t *testing.T) {
	network := func(s *scene) {
		s.Cluster.Network.Subnets = []declared.Subnet{
			{ID: "a", Zone: at("", "us-east-1a")},
			{ID: "a2", Zone: at("", "us-east-1a")},
			{ID: "b", Zone: at("", "us-east-1b")},
			{ID: "public", Zone: at("", "us-east-1c"), Public: true},
			{ID: "local", Zone: at("", "us-east-1-nyc-1a")},
			{ID: "unfilled", Zone: at("", "${ZONE}"), Public: true},
		}
	}
	subnets := func(ids ...string) edit {
		return func(s *scene) { s.Machine.ChoosesSubnets, s.Machine.Subnets = true, each("subnet", ids...) }
	}
	filtered := func(zones ...string) edit {
		return func(s *scene) { s.Machine.ChoosesSubnets, s.Machine.FilteredZones = true, each("filter", zones...) }
	}
	secondary := func(s *scene) { s.Cluster.Network.Subnets[2].Secondary = true }
	existing := func(s *scene) { s.Cluster.Network.Subnets[3].KindUnknown = true }
	failureDomain := func(s *scene) { s.Machine.FailureDomain = true }
	for name, c := range map[string]prediction{
		"its zones":              {all(inZones("us-east-1f", "us-east-1d", "us-east-1f")), "f d"},
		"private subnets":        {all(inZones()), "a b"},
		"less those for pods":    {all(inZones(), secondary), "a"},
		"and those that may be":  {all(inZones(), existing), "a b c"},
		"with no cluster":        {all(inZones(), noCluster), ""},
		"subnets beat zones":     {all(subnets("b", "public")), "b c"},
		"and add to filters":     {all(subnets("b"), filtered("us-east-1d")), "b d"},
		"filters alone":          {all(filtered("us-east-1d")), "d"},
		"a filter on no zone":    {all(subnets("b"), filtered("")), ""},
		"an unlisted subnet":     {all(subnets("b", "other"), filtered("us-east-1d")), ""},
		"an unfilled zone":       {all(subnets("unfilled")), ""},
		"a failure domain stays": {all(failureDomain, subnets("other")), "a"},
		"beside its subnet's":    {all(failureDomain, subnets("b")), "a b"},
		"a Machine with neither": {all(failureDomain, inZones()), ""},
	} {
		var zones []string
		for _, zone := range Place(&sceneWith(append(all(network), c.edits...)...).Group, "").Zones {
			zones = append(zones, strings.TrimPrefix(zone.Text, "us-east-1"))
		}
		if got := strings.Join(zones, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheRegionComesFromTheFirstSourceThatTells(t *testing.T) {
	const region, unset = "topology.kubernetes.io/region=", ", and defaultRegion is not set"
	stated := func(text string) edit { return func(s *scene) { s.Cluster.Network.Region = at("region", text) } }
	beside := func(s *scene) { s.Machine.Region = at("placement", "eu-west-1") }
	option := func(s *scene) { s.DefaultRegion = "eu-west-2" }
	eachPrediction(t, "the region", labelsWith("/region"), map[string]prediction{
		"the cluster":     {all(beside, option), region + "us-east-1 (region)"},
		"the machine":     {all(noCluster, beside, option), region + "eu-west-1 (placement)"},
		"a zone":          {all(stated("${REGION}"), inZones("${ZONE}", "us-west-2-lax-1a"), option), region + "us-west-2 (the zone's name; zone)"},
		"the option":      {all(stated(""), inZones(), option), region + "eu-west-2 (the option defaultRegion)"},
		"only a variable": {all(stated("${REGION}"), inZones()), "placeholder at region"},
		"none stated":     {all(stated(""), inZones()), "the region: the cluster states none" + unset},
		"no cluster":      {all(noCluster, inZones()), "the region: the input has no AWSCluster or managed control plane for the cluster" + unset},
	})
}

func TestOnlyAGroupInOneZoneHasZoneLabels(t *testing.T) {
	const unpinned = "the zone: no failure domain or listed subnet pins the group to one"
	eachPrediction(t, "the zone", labelsWith("/zone"), map[string]prediction{
		"none":       {all(inZones()), unpinned},
		"two":        {all(inZones("us-east-1a", "us-east-1b")), unpinned},
		"a variable": {all(inZones("${ZONE}")), "placeholder at zone"},
	})
}
