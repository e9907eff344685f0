package check_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

func inZone(g group, zone string) group {
	g.MachineSpec = "failureDomain: " + zone
	return g
}

func inCluster(g group, spec string) group {
	g.AWSCluster = spec + " "
	return g
}

func awsCluster(spec string) text {
	return text(fleettest.Document("infrastructure", "AWSCluster", "demo", spec))
}

func openShift(placement string) text {
	return text("{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: w}, spec: {template: {spec: " +
		"{providerSpec: {value: {kind: AWSMachineProviderConfig, instanceType: m5.large, placement: {" + placement + "}}}}}}}")
}

const localZone = "us-east-1-nyc-1a"

func TestARegionIsAnErrorOnlyIfNoneCouldHaveItsName(t *testing.T) {
	cases{
		"known":              {awsCluster("region: eu-west-1"), ""},
		"a placeholder":      {awsCluster("region: '${REGION}'"), ""},
		"malformed":          {awsCluster("region: useast1"), "error region"},
		"perhaps new":        {awsCluster("region: eu-west-9"), "warning region"},
		"from a zone":        {inZone(m5(""), "eu-west-9a"), "warning failureDomain"},
		"beside a machine":   {openShift("region: useast1"), "error region"},
		"once for a cluster": {with(inCluster(m5(""), ""), "us-east-1", "useast1"), "error region"},
	}.run(t, "region-unknown")
	says(t, awsCluster("region: useast-1"), `did you mean "us-east-1"`)
}

func TestAZoneLiesInTheClustersRegion(t *testing.T) {
	subnet := func(region, zone string) text {
		return awsCluster("region: " + region + ", network: {subnets: [{id: a, availabilityZone: " + zone + "}]}")
	}
	cases{
		"inside":                    {inZone(inCluster(m5(""), ""), "us-east-1a"), ""},
		"outside":                   {inZone(inCluster(m5(""), ""), "us-east-2a"), "error failureDomain"},
		"no zone's name":            {inZone(m5(""), "first"), "warning failureDomain"},
		"nor the cluster's":         {inZone(inCluster(m5(""), ""), "first"), "error failureDomain"},
		"another cloud's":           {with(inZone(inCluster(m5(""), twoSubnets), "first"), "us-east-1a", "first"), "warning failureDomain, warning availabilityZone"},
		"a region's name":           {asg("", "availabilityZones: [us-east-1]"), "error availabilityZones[0]"},
		"one that subnets override": {inCluster(asg("", "availabilityZones: [us-east-2a], subnets: [{id: a}]"), ""), "warning availabilityZones[0]"},
		"a placeholder":             {inZone(m5(""), "'${ZONE}'"), ""},
		"a subnet's":                {subnet("us-east-1", "us-east-2a"), "error availabilityZone"},
		"an unknown region":         {subnet("'${REGION}'", "us-east-2a"), ""},
	}.run(t, "zone-outside-region")
}

const twoSubnets = "network: {subnets: [{id: a, availabilityZone: us-east-1a}, {id: b, availabilityZone: us-east-1b, isPublic: true}]}"

func TestAFailureDomainIsItsSubnetsZone(t *testing.T) {
	inA := inCluster(m5("subnet: {id: a}"), twoSubnets)
	filtered := func(zones string) group {
		return inZone(m5("subnet: {filters: [{name: availability-zone, values: ["+zones+"]}]}"), "us-east-1a")
	}
	cases{
		"a filter's":                {filtered("us-east-1b, us-east-1a"), ""},
		"none of a filter's":        {filtered("us-east-1b"), "error failureDomain"},
		"perhaps a filter's":        {filtered("'${ZONE}'"), ""},
		"the same":                  {inZone(inA, "us-east-1a"), ""},
		"another":                   {inZone(inA, "us-east-1b"), "error failureDomain"},
		"none":                      {inA, ""},
		"a placeholder":             {inZone(inA, "'${ZONE}'"), ""},
		"an unlisted subnet":        {inZone(inCluster(m5("subnet: {id: c}"), twoSubnets), "us-east-1b"), ""},
		"a pool, whose subnets win": {inCluster(mixed("subnets: [{id: a}], availabilityZones: [us-east-1b]", "m5.large"), twoSubnets), ""},
	}.run(t, "zone-subnet-mismatch")
}

// In the recorded offerings, us-east-1 has no hpc6a, and its zone e has no m5.
func TestATypeThatIsNotOfferedFailsOnlyAGroupWithNoOther(t *testing.T) {
	const code = "instance-type-not-offered"
	pool := func(zones string, types ...string) group {
		return inCluster(mixed("availabilityZones: ["+zones+"]", types...), "")
	}
	cases{
		"offered":            {pool("us-east-1a", "m5.large"), ""},
		"alone":              {pool("us-east-1a", "hpc6a.48xlarge"), "error instanceType"},
		"one of two":         {pool("", "hpc6a.48xlarge", "m5.large"), "warning instanceType"},
		"its only zone":      {pool("us-east-1e", "m5.large"), "error instanceType"},
		"one of two there":   {pool("us-east-1e", "t2.micro", "m5.large"), "warning instanceType"},
		"one zone":           {pool("us-east-1a, us-east-1e", "m5.large"), "warning instanceType"},
		"an unsurveyed zone": {pool(localZone, "m5.large"), ""},
		"no region":          {machine("hpc6a.48xlarge", ""), ""},
	}.under(t, ownSnapshot, code)
	cases{
		"a region, by another account's snapshot": {pool("", "hpc6a.48xlarge"), "warning instanceType"},
		"a zone": {pool("us-east-1e", "m5.large"), "warning instanceType"},
	}.run(t, code)
	assumed := ownSnapshot
	assumed.DefaultRegion = "us-east-1"
	cases{"an assumed region": {machine("hpc6a.48xlarge", ""), "warning instanceType"}}.under(t, assumed, code)
	says(t, pool("us-east-1e", "m5.large"), "may name zones differently; to confirm, use your own")
}

func TestAPlaceWithNoOfferingsIsNamedOnce(t *testing.T) {
	edge := inZone(m5(""), localZone)
	cases{
		"surveyed":       {inZone(m5(""), "us-east-1a"), ""},
		"nowhere":        {m5(""), ""},
		"a region":       {inZone(m5(""), "us-gov-west-1a"), "info instanceType"},
		"a Local Zone":   {edge, "info instanceType"},
		"for two groups": {with(edge) + with(edge, "name: w", "name: x"), "info instanceType"},
	}.run(t, "instance-type-unconfirmed")
}

func TestAGroupAtTheEdgeNeedsATaintThatRepels(t *testing.T) {
	edge := inZone(m5(""), localZone)
	annotated := kubeadm(edge, "")
	annotated.Annotations = "capacity.cluster-autoscaler.kubernetes.io/taints: 'a=b:NoSchedule'"
	cases{
		"none":              {kubeadm(edge, ""), "warning failureDomain"},
		"NoExecute":         {kubeadm(edge, "taints: [{key: a, effect: NoExecute}]"), ""},
		"a preference":      {kubeadm(edge, "taints: [{key: a, effect: PreferNoSchedule}]"), "warning failureDomain"},
		"in the annotation": {annotated, ""},
		"an unread config":  {edge, ""},
		"not at the edge":   {kubeadm(inZone(m5(""), "us-east-1a"), ""), ""},
		"two zones":         {kubeadm(mixed("availabilityZones: ["+localZone+", us-east-1-bos-1a]", "m5.large"), ""), "warning availabilityZones[0]"},
		"an unknown type":   {kubeadm(inZone(machine("'${TYPE}'", ""), localZone), ""), ""},
	}.run(t, "edge-untainted")
}
