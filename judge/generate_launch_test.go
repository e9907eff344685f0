package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

const zoneA, zoneB, localZone = "us-east-1a", "us-east-1b", "us-east-1-nyc-1a"

// launching gives a whole cluster: a group, its AWS resource, its bootstrap config, its Cluster and that one's network.
// A walk of the schemas seldom makes these agree, so it draws from what users write.
func (g generator) launching(t *testing.T) []object {
	group := pick(g.dice, deployment, deployment, deployment, deployment, pool, pool, managedPool, managedWithTemplate)
	isEKS := g.IntN(3) == 0 || group.infrastructure == managedPool.infrastructure
	field, apiGroup, networkKind, configKind := "infrastructureRef", "infrastructure", "AWSCluster", "KubeadmConfig"
	if isEKS {
		field, apiGroup, networkKind = "controlPlaneRef", "controlplane", "AWSManagedControlPlane"
		configKind = pick(g.dice, "EKSConfig", "NodeadmConfig")
	}
	config := g.bootstrapSpec(configKind)
	settings := slices.Concat(g.placing(group), g.launchSettings(group, configKind))
	domains := "failureDomains: " + g.zones()
	if group == deployment {
		domains = "template.spec.failureDomain: " + g.zone()
		configKind, config = configKind+"Template", "{template: {spec: "+config+"}}"
	}
	reference := fmt.Sprintf("configRef: {%s, kind: %s, name: w}", groupField("v1beta2", "bootstrap"), configKind)
	objects := objectsIn(t, strings.Replace(group.in("v1beta2"), "dataSecretName: w", reference, 1)+
		fmt.Sprintf(soundConfig, "v1beta2", configKind, config)+
		fmt.Sprintf(soundCluster, "v1beta2", field, groupField("v1beta2", apiGroup), apiGroup, networkKind))

	write(t, objects[0], g.some(2, "", domains)...)
	write(t, objects[1], settings...)
	write(t, objects[4], g.network()...)
	if !isEKS && g.IntN(2) == 0 {
		write(t, objects[4], bucket)
	}
	return objects
}

// write sets fields under spec, each given as "dotted.path: value".
func write(t *testing.T, o object, settings ...string) {
	for _, setting := range settings {
		path, text, _ := strings.Cut(setting, ": ")
		value := objectsIn(t, "value: "+text)[0]["value"]
		harness.Must(t, unstructured.SetNestedField(o, value, strings.Split("spec."+path, ".")...))
	}
}

// some keeps each setting with a chance of one in n, and puts it below a path.
func (g generator) some(n int, path string, settings ...string) (kept []string) {
	for _, setting := range settings {
		if g.IntN(n) == 0 {
			kept = append(kept, path+setting)
		}
	}
	return kept
}

func (g generator) zone() string {
	if g.IntN(6) == 0 {
		return pick(g.dice, "us-east-1c", "us-east-1d", "us-east-1d", localZone, localZone, "us-east-1", "us-west-2a")
	}
	return pick(g.dice, zoneA, zoneB)
}

func (g generator) zones() string {
	return pick(g.dice, "["+g.zone()+"]", "["+g.zone()+", "+g.zone()+"]")
}

// subnetID says in which zone the subnet is, and whether AWS has it for public.
func subnetID(kind, zone string) string { return "subnet-" + kind + "-" + zone }

func (g generator) network() []string {
	if g.IntN(3) == 0 {
		return g.some(3, "network.vpc.", "availabilityZoneUsageLimit: "+pick(g.dice, "1", "2", "4"))
	}
	exists := g.IntN(2) == 0
	var subnets []string
	for i, zone := range []string{zoneA, zoneA, zoneB, zoneB, localZone, localZone} {
		kind := []string{"public", "private"}[i%2]
		id, isPublic := subnetID(kind, zone), kind == "public"
		if !exists {
			id = strings.TrimPrefix(id, "subnet-")
		} else if g.IntN(3) == 0 { // nothing holds the user to the truth
			isPublic = !isPublic
		}
		tags := strings.Join(g.some(8, "", "sigs.k8s.io/cluster-api-provider-aws/association: secondary"), "")
		const format = "{id: %s, availabilityZone: %s, cidrBlock: 10.0.%d.0/24, isPublic: %t, tags: {%s}}"
		// CAPA makes no VPC without a public subnet.
		if g.IntN(4) > 0 || i == 0 && !exists {
			subnets = append(subnets, fmt.Sprintf(format, id, zone, i, isPublic, tags))
		}
	}
	settings := []string{"network.subnets: [" + strings.Join(subnets, ", ") + "]"}
	if exists {
		settings = append(settings, "network.vpc.id: vpc-1")
	}
	return settings
}

func (g generator) placing(group shape) []string {
	id := subnetID(pick(g.dice, "public", "private"), pick(g.dice, zoneA, zoneB, localZone))
	reference := pick(g.dice, "{id: "+id+"}", "{id: "+id+"}", "{filters: [{name: availability-zone, values: "+g.zones()+"}]}")
	if group == deployment {
		return g.some(3, "template.spec.", "publicIP: true", "subnet: "+reference)
	}
	named := "subnetIDs: [" + id + "]"
	if group == pool {
		named = "subnets: [" + reference + "]"
	}
	kind := "availabilityZoneSubnetType: " + pick(g.dice, "public", "private", "all")
	return append(g.some(2, "", "availabilityZones: "+g.zones(), kind), g.some(5, "", named)...)
}

func (g generator) launchSettings(group shape, configKind string) (settings []string) {
	size := pick(g.dice, "8", "19", "20", "20", "21", "100", "100")
	if group == managedPool {
		settings = []string{"amiType: " + pick(g.dice, "AL2_x86_64", "AL2023_x86_64_STANDARD", "AL2023_x86_64_STANDARD")}
		key := pick(g.dice, "team", "team", "example.com/team", "k8s.io/team", "example.com/"+strings.Repeat("a", 51+g.IntN(2)))
		value := pick(g.dice, "ml", "ml", "ml", `""`, "a b")
		taint := "taints: [{key: " + key + ", value: " + value + ", effect: no-schedule}]"
		return append(settings, g.some(3, "", "diskSize: "+size, "capacityType: spot", "labels: {"+key+": "+value+"}", taint)...)
	}
	path := "awsLaunchTemplate."
	ignition := "ignition: " + pick(g.dice, "{}", `{version: "3.4"}`, "{storageType: UnencryptedUserData}", "{storageType: UnencryptedUserData}")
	switch {
	case group == pool:
		policy := "mixedInstancesPolicy: {overrides: [{instanceType: c5.large}, {instanceType: " + pick(g.dice, "m5.large", "m6g.large") +
			"}], instancesDistribution: {onDemandPercentageAboveBaseCapacity: " + pick(g.dice, "0", "100") + "}}"
		settings = append(g.some(3, "", ignition), g.some(6, "", policy)...)
	case group == deployment && configKind != "NodeadmConfig" && g.IntN(4) == 0:
		path = "template.spec."
		settings = []string{path + ignition}
	case group == deployment:
		path = "template.spec."
		settings = g.some(2, path, "uncompressedUserData: "+pick(g.dice, "true", "false", "false"))
		if configKind == "NodeadmConfig" || g.IntN(2) == 0 {
			settings = append(settings, path+"cloudInit.insecureSkipSecretsManager: true")
		}
	}
	if configKind == "NodeadmConfig" {
		settings = append(settings, path+"ami.eksLookupType: AmazonLinux2023")
	}
	market := pick(g.dice, "marketType: Spot", "marketType: OnDemand", "spotMarketOptions: {}", "spotMarketOptions: {}")
	settings = append(settings, g.some(3, path, "rootVolume.size: "+size)...)
	return append(settings, g.some(6, path, market, "ami.id: ami-1", "instanceType: m6g.large")...)
}

// bootstrapSpec has a file on either side of EC2's limit, which gzip shrinks by much or by half.
func (g generator) bootstrapSpec(kind string) string {
	line := func() string { return "the same line, again" }
	if g.IntN(2) == 0 {
		line = func() string { return fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64()) }
	}
	var content strings.Builder
	for size := pick(g.dice, 10, 10, 10, 10, 10, 10, 10, 12000+g.IntN(5000), 12000+g.IntN(5000), 25000); content.Len() < size; {
		content.WriteString(line() + "\n")
	}
	// The schema takes 10 KiB in one file.
	var files []string
	permissions := pick(g.dice, `permissions: "0644"`, `permissions: "0644"`, `permissions: "0600"`, "owner: root")
	for part := range slices.Chunk([]byte(content.String()), 10000) {
		files = append(files, fmt.Sprintf("{path: /etc/f%d, content: %q, %s}", len(files), part, permissions))
	}
	format := ""
	if kind == "KubeadmConfig" && g.IntN(4) == 0 {
		format = "format: ignition, "
	}
	return "{" + format + "files: [" + strings.Join(files, ", ") + "]}"
}
