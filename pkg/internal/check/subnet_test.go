package check_test

import (
	"testing"
)

const (
	existing  = "network: {vpc: {id: vpc-1}, "
	secondary = "{id: a, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}, "
)

func TestCAPAFindsASubnetInTheZone(t *testing.T) {
	in := func(zone, spec string) group { return inZone(inCluster(m5(spec), twoSubnets), zone) }
	cases{
		"a private subnet":          {in("us-east-1a", ""), ""},
		"only a public one":         {in("us-east-1b", ""), "error failureDomain"},
		"which a public node takes": {in("us-east-1b", "publicIP: true"), ""},
		"and no other":              {in("us-east-1a", "publicIP: true"), "error failureDomain"},
		"a node that may be either": {in("us-east-1b", "publicIP: '${P}'"), ""},
		"none":                      {in("us-east-1c", "publicIP: true"), "error failureDomain"},
		"one for pods":              {with(in("us-east-1a", ""), "{id: a, ", secondary), "error failureDomain"},
		"an existing one":           {with(in("us-east-1a", "publicIP: true"), "network: {", existing), ""},
		"that is said to be public": {with(in("us-east-1b", ""), "network: {", existing), "warning failureDomain"},
		"a subnet of its own":       {in("us-east-1c", "subnet: {id: c}"), ""},
		"an empty reference":        {in("us-east-1c", "subnet: {}"), "error failureDomain"},
		"another region's zone":     {in("us-east-2a", ""), ""},
		"no zone's name":            {with(in("first", ""), "region: us-east-1,", ""), ""},
		"no region":                 {with(in("us-east-1c", ""), "region: us-east-1,", ""), "error failureDomain"},
		"a subnet of unknown zone":  {with(in("us-east-1c", ""), ", availabilityZone: us-east-1a", ""), ""},
		"a Local Zone":              {inZone(m5(""), localZone), "error failureDomain"},
		"a public node there":       {inZone(m5("publicIP: true"), localZone), "error failureDomain"},
		"OpenShift":                 {openShift("availabilityZone: " + localZone), ""},
	}.launch(t)
}

func TestAPoolsZonesGoByItsKindOfSubnet(t *testing.T) {
	in := func(zone, kind string) group {
		return inCluster(asg("", "availabilityZones: ["+zone+"], availabilityZoneSubnetType: "+kind), twoSubnets)
	}
	cases{
		"any":                    {in("us-east-1a, us-east-1b", "all"), ""},
		"public":                 {in("us-east-1a, us-east-1b", "public"), "error availabilityZones[0]"},
		"private":                {in("us-east-1a, us-east-1b", "private"), "error availabilityZones[1]"},
		"none":                   {in("us-east-1c", "all"), "error availabilityZones[0]"},
		"one that CAPA adds":     {with(in("us-east-1c", "all"), "network:", "secondaryCidrBlock: 100.64.0.0/16, network:"), ""},
		"a Local Zone's":         {with(in(localZone, "all"), "us-east-1b", localZone), "error availabilityZones[0]"},
		"which CAPA passes over": {with(in("us-east-1a, "+localZone, "all"), "us-east-1b", localZone), ""},
	}.launch(t)
}

func TestAGroupWithNoZoneNeedsASubnetSomewhere(t *testing.T) {
	const public, private = "network: {subnets: [{id: a, isPublic: true}]}", "network: {subnets: [{id: a}]}"
	cases{
		"a private one":         {inCluster(m5(""), private), ""},
		"none":                  {inCluster(m5(""), public), "error"},
		"no public one":         {inCluster(m5("publicIP: true"), private), "error publicIP"},
		"only at the edge":      {with(inCluster(m5(""), private), "{id: a", "{id: a, availabilityZone: "+localZone), "error"},
		"a pool, of any kind":   {inCluster(asg("", "availabilityZoneSubnetType: public"), public), "error"},
		"zones not yet known":   {inCluster(asg("", "availabilityZones: '${ZONES}'"), public), ""},
		"a kind not yet known":  {with(inCluster(m5("publicIP: true"), public), "isPublic: true", "isPublic: '${P}'"), ""},
		"those that CAPA makes": {inCluster(m5("publicIP: true"), ""), ""},
	}.launch(t)
}

func TestCAPAMakesSubnetsInTheFirstZones(t *testing.T) {
	in := func(zone, vpc string) group { return inZone(inCluster(m5(""), "network: {vpc: {"+vpc+"}}"), zone) }
	const one, managedBy = "availabilityZoneUsageLimit: 1", "AWSCluster\nmetadata: {annotations: {cluster.x-k8s.io/managed-by: a}, "
	cases{
		"the third":            {in("us-east-1c", ""), ""},
		"the fourth":           {in("us-east-1d", ""), "error failureDomain"},
		"a higher limit":       {in("us-east-1d", "availabilityZoneUsageLimit: 4"), ""},
		"a lower one":          {in("us-east-1b", one), "error failureDomain"},
		"a placeholder":        {in("us-east-1d", "availabilityZoneUsageLimit: '${N}'"), ""},
		"at random":            {in("us-east-1d", "availabilityZoneSelection: Random"), "warning failureDomain"},
		"a region with no c":   {with(in("us-east-1d", ""), "us-east-1", "ca-central-1"), ""},
		"letters that vary":    {with(in("us-east-1b", one), "us-east-1", "us-west-1"), "warning failureDomain"},
		"an existing VPC":      {in("us-east-1d", "id: vpc-1"), ""},
		"another's to manage":  {with(in("us-east-1d", ""), "AWSCluster\nmetadata: {", managedBy), ""},
		"a pool at their edge": {inCluster(asg("", "availabilityZones: [us-east-1a, "+localZone+"]"), ""), "error availabilityZones[1]"},
	}.launch(t)
}

func TestAMachinesOwnSubnetIsOfTheRightKind(t *testing.T) {
	const pods = "{id: subnet-a, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}, "
	withIDs := func(g group) text {
		return with(inCluster(g, twoSubnets), "{id: a,", "{id: subnet-a,", "{id: b,", "{id: subnet-b,")
	}
	public := func(id string) text { return withIDs(m5("publicIP: true, subnet: {id: " + id + "}")) }
	cases{
		"public":                 {public("subnet-b"), ""},
		"private":                {public("subnet-a"), "error id"},
		"for AWS to say":         {with(public("subnet-a"), "network: {", existing), ""},
		"one that CAPA made":     {public("subnet-c"), ""},
		"one that is not there":  {with(public("subnet-c"), "network: {", existing), "error id"},
		"one for pods":           {with(withIDs(m5("subnet: {id: subnet-a}")), "{id: subnet-a, ", pods), "error id"},
		"a pool's":               {with(withIDs(asg("", "subnets: [{id: subnet-a}]")), "{id: subnet-a, ", pods), ""},
		"the cluster's own name": {inCluster(m5("subnet: {id: a}"), twoSubnets), "warning id"},
	}.launch(t)
}
