package annotation

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// inEKS is the group ng of the cluster demo.
func inEKS(g *declared.Group) {
	onEKS(g)
	g.EKSGroup.Name = "ng"
	g.Cluster.Network.EKS = true
	g.Cluster.Network.DefaultEKSName = "demo"
}

// unnamed is in a cluster that is not in the input, under a name that is yet to be filled in.
func unnamed(g *declared.Group) {
	onEKS(g)
	g.EKSGroup.Name = "${NAME}"
}

// namedByDefault has no namespace yet.
func namedByDefault(g *declared.Group) {
	onEKS(g)
	g.Cluster.Network.EKS = true
}

func TestNoTagHidesAManagedPool(t *testing.T) {
	for key, right := range map[string]string{"cluster-name": "demo", "nodegroup-name": "ng"} {
		other, same := nodeWith(label(key, "prod")), nodeWith(label(key, right))
		wrong := "label/" + key + "=prod"
		// A history starts outside EKS, where the label is tagged like any other.
		eachPoolHistory(t, writeTags, map[string]history{
			"outside EKS":              {nil, nil, other, wrong + "*", ""},
			"none is written":          {nil, all(inEKS), other, "", missing},
			"ours is taken back":       {other, all(inEKS), other, "", missing},
			"with the config unread":   {other, all(inEKS, unread), nil, "", ""},
			"EKS supplies the label":   {nil, all(inEKS, specLabel(key, "prod", false)), other, "", ""},
			"or its own name":          {nil, all(inEKS), same, "", ""},
			"ours does no harm":        {same, all(inEKS), same, "label/" + key + "=" + right + "*", ""},
			"the name is not known":    {other, all(unnamed), other, wrong + "*", tagDiffers},
			"and none is written":      {nil, all(onEKS), other, "", missing},
			"no default name is so":    {other, all(namedByDefault), other, "", missing},
			"but one may be so":        {nodeWith(label(key, "a_b")), all(namedByDefault), nil, "label/" + key + "=a_b*", tagDiffers},
			"theirs stays":             {nil, all(inEKS, tagged(wrong)), other, wrong, tagDiffers},
			"with no such label":       {nil, all(inEKS, tagged(wrong)), nil, wrong, tagDiffers},
			"or one in the spec":       {nil, all(inEKS, tagged(wrong), specLabel(key, "prod", false)), other, wrong, tagDiffers},
			"theirs is empty":          {nil, all(inEKS, tagged("label/"+key+"=")), nil, "label/" + key + "=", tagDiffers},
			"theirs is the right name": {nil, all(inEKS, tagged("label/"+key+"="+right)), nil, "label/" + key + "=" + right, ""},
			"the cluster's":            {nil, all(inEKS, clusterTagged(wrong)), nil, "", tagDiffers},
			"skipped":                  {other, all(inEKS, own("skip=label:"+key)), other, wrong + "*", ""},
			"under a prefix":           {nil, all(inEKS), nodeWith(label("a/"+key, "x")), "label/a/" + key + "=x*", ""},
		})
		eachPoolHistory(t, Options{TagDialect: true, Existing: Replace}, map[string]history{
			"theirs is replaced": {nil, all(inEKS, tagged(wrong)), nil, "", ""},
			"but not on a guess": {nil, all(unnamed, tagged(wrong)), nil, wrong, tagDiffers},
			"nor a variable":     {nil, all(inEKS, tagged("label/"+key+"=${A}")), nil, "label/" + key + "=${A}", ""},
		})
		eachPoolHistory(t, compareTags, map[string]history{
			"ours, without the dialect": {other, all(inEKS), other, wrong + "*", tagDiffers},
		})
	}
}

func TestASecondEffectThatRepelsIsWarnedOf(t *testing.T) {
	both := nodeWith(taint("a:NoExecute"), taint("a:NoSchedule"))
	eachPoolHistory(t, writeTags, map[string]history{
		"theirs has the other": {nil, all(tagged("taint/a=:NoExecute")), both, "taint/a=:NoExecute", missing},
		"EKS tells of one":     {nil, all(onEKS, specTaint("a:NoExecute")), both, "taint/a=:NoSchedule*", ""},
		"a preference":         {nil, nil, nodeWith(taint("a:NoExecute"), taint("a:PreferNoSchedule")), "taint/a=:NoExecute*", ""},
		"skipped":              {nil, all(own("skip=taint:a")), both, "", ""},
	})
}

func TestAnEdgeZoneNeedsTheRegion(t *testing.T) {
	const region = "topology.kubernetes.io/region"
	in := func(zones ...string) *node.Node {
		n := nodeWith(label(region, "us-east-1"))
		n.Region.Text = "us-east-1"
		for _, zone := range zones {
			n.Zones = append(n.Zones, declared.Value{Text: zone})
		}
		return n
	}
	const tag = "label/" + region + "=us-east-1*"
	eachPoolHistory(t, writeTags, map[string]history{
		"an Availability Zone": {is: in("us-east-1a")},
		"no known zone":        {is: in()},
		"a Local Zone":         {is: in("us-east-1-nyc-1a"), want: tag},
		"a Wavelength Zone":    {is: in("us-east-1-wl1-bos-wlz-1"), want: tag},
		"one among others":     {is: in("us-east-1a", "us-east-1-nyc-1a"), want: tag},
	})
	eachPoolHistory(t, compareTags, map[string]history{"a Local Zone": {is: in("us-east-1-nyc-1a"), codes: missing}})
}
