package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const refused = "launch-refused"

// launch runs cases whose machines and launch templates are given an instance profile.
func (c cases) launch(t *testing.T) {
	t.Helper()
	const profile = "iamInstanceProfile: nodes, "
	for name, test := range c {
		if input := test.input.String(); strings.Contains(input, "kind: AWSMachineTemplate\n") {
			test.input = with(test.input, "instanceType:", profile+"instanceType:")
		} else if strings.Contains(input, "kind: AWSMachinePool\n") {
			test.input = with(test.input, "awsLaunchTemplate: {", "awsLaunchTemplate: {"+profile)
		}
		c[name] = test
	}
	c.run(t, refused)
}

// asg is an AWSMachinePool, with some settings of its launch template and some of its own.
func asg(launch, spec string) group {
	return group{Pool: "AWSMachinePool", Machine: "awsLaunchTemplate: {instanceType: m5.large, " + launch + "}, " + spec}
}

func configured(g group, kind, spec string) group {
	g.BootstrapKind, g.Bootstrap = kind, spec
	return g
}

func onEKS(g group) group {
	g.EKS = "version: v1.32"
	return g
}

func TestAnImageLookupNeedsAVersion(t *testing.T) {
	unversioned := func(g group) group {
		g.Version = `""`
		return g
	}
	cases{
		"a version":             {inCluster(m5(""), ""), ""},
		"none":                  {unversioned(inCluster(m5(""), "")), "error version"},
		"a base for overlays":   {unversioned(m5("")), ""},
		"an image's id":         {unversioned(inCluster(m5("ami: {id: ami-1}"), "")), ""},
		"a pool that EKS boots": {unversioned(underEKS(managed(""), "", "")), ""},
		"a control plane":       {controlPlane(m5("")), ""},
	}.launch(t)
}

func TestAPoolStartsWithinItsAutoScalingGroupsBounds(t *testing.T) {
	const elsewhere, twoToThree = "cluster.x-k8s.io/replicas-managed-by: x", "minSize: 2, maxSize: 3"
	pool := func(sizes, replicas, annotations string) group {
		g := mixed(sizes, "m5.large")
		g.Spec, g.Annotations = replicas, annotations
		return g
	}
	eks := func(sizes, replicas, annotations string) group {
		g := managed("scaling: {" + sizes + "}")
		g.Spec, g.Annotations = replicas, annotations
		return g
	}
	cases{
		"at the lower bound":        {pool(twoToThree, "replicas: 2", ""), ""},
		"at the upper":              {pool(twoToThree, "replicas: 3", ""), ""},
		"above it":                  {pool(twoToThree, "replicas: 4", ""), "error replicas"},
		"the default of 1":          {pool(twoToThree, "", ""), "error replicas"},
		"the autoscaler's min size": {pool(twoToThree, "", bounds(`"2"`, `"3"`)), ""},
		"a min size alone":          {pool(twoToThree, "", minSize+`: "2"`), "error replicas"},
		"a placeholder":             {pool(twoToThree, "replicas: '${N}'", ""), ""},
		"one for a bound":           {pool("minSize: 2, maxSize: '${N}'", "", ""), ""},
		"one for the other":         {pool("minSize: '${N}', maxSize: 3", "replicas: 4", ""), ""},
		"managed elsewhere":         {pool(twoToThree, "replicas: 4", elsewhere), ""},
		"the default bounds":        {pool("", "", ""), ""},
		"which an overlay may set":  {pool("", "replicas: 2", ""), "warning replicas"},
		"the default minSize":       {pool("maxSize: 3", "replicas: 0", ""), "error replicas"},
		"crossed bounds":            {pool("minSize: 2", "", ""), "error minSize"},
		"EKS, with no bounds":       {eks("", "replicas: 4", ""), ""},
		"EKS, with crossed ones":    {eks("minSize: 3, maxSize: 2", "", ""), ""},
		"EKS, with equal ones":      {eks("minSize: 2, maxSize: 2", "", ""), "error replicas"},
		"EKS, managed elsewhere":    {eks(twoToThree, "replicas: 4", elsewhere), "error replicas"},
		"with replicas left to it":  {eks(twoToThree, "", elsewhere), "warning replicas"},
		"no pool":                   {group{Machine: "instanceType: m5.large", Spec: "replicas: 4"}, ""},
	}.launch(t)
}

func TestAPoolNamesNoTemplateAndADeploymentNothingElse(t *testing.T) {
	pool := configured(asg("", ""), "KubeadmConfig", "")
	deployment := configured(m5(""), "KubeadmConfig", "")
	const plain, template = "kind: KubeadmConfig,", "kind: KubeadmConfigTemplate,"
	cases{
		"a pool":                   {pool, ""},
		"its bootstrap template":   {with(pool, plain, template), "error configRef"},
		"beside a secret":          {with(pool, plain, template, "configRef:", "dataSecretName: a, configRef:"), "warning configRef"},
		"which EKS does not need":  {with(configured(managed(""), "KubeadmConfig", ""), plain, template), "warning configRef"},
		"a placeholder":            {with(pool, plain, "kind: '${K}Template',"), ""},
		"its machine template":     {with(pool, "kind: AWSMachinePool,", "kind: AWSMachineTemplate,"), "error infrastructureRef"},
		"a pool's template":        {with(pool, "kind: AWSMachinePool,", "kind: AWSMachinePoolTemplate,"), "error infrastructureRef"},
		"a deployment":             {deployment, ""},
		"its one machine":          {with(deployment, "kind: AWSMachineTemplate,", "kind: AWSMachine,"), "error infrastructureRef"},
		"its pool":                 {with(deployment, "kind: AWSMachineTemplate,", "kind: AWSMachinePool,"), "error infrastructureRef"},
		"its config, copied empty": {with(deployment, template, plain), "warning configRef"},
	}.launch(t)
}

func TestARootVolumeHoldsItsImage(t *testing.T) {
	const al2023 = "amiType: AL2023_x86_64_STANDARD, "
	cases{
		"as large":                    {onEKS(m5("rootVolume: {size: 20}")), ""},
		"smaller":                     {onEKS(m5("rootVolume: {size: 19}")), "error size"},
		"a pool's":                    {asg("ami: {eksLookupType: AmazonLinux2023}, rootVolume: {size: 19}", ""), "error size"},
		"a placeholder":               {onEKS(m5("rootVolume: {size: '${N}'}")), ""},
		"an image's id":               {onEKS(m5("ami: {id: ami-1}, rootVolume: {size: 8}")), ""},
		"CAPA's own image":            {inCluster(m5("rootVolume: {size: 8}"), ""), ""},
		"an image that is assumed":    {configured(m5("rootVolume: {size: 8}"), "EKSConfig", ""), "warning size"},
		"a managed pool's disk":       {managed(al2023 + "diskSize: 19"), "error diskSize"},
		"a smaller snapshot under it": {managed("diskSize: 10"), ""},
	}.launch(t)
}

func TestIgnitionNeedsABucketUnlessItsDataIsSentWhole(t *testing.T) {
	const block, inline = "ignition: {}", "ignition: {storageType: UnencryptedUserData}"
	ignited := func(g group) group { return configured(g, "KubeadmConfig", "format: ignition") }
	cases{
		"by the block":              {inCluster(m5(block), ""), "error storageType"},
		"by the format":             {inCluster(ignited(m5("")), ""), "error storageType"},
		"by RKE2's":                 {inCluster(configured(m5(""), "RKE2Config", "agentConfig: {format: ignition}"), ""), "error storageType"},
		"a bucket":                  {inCluster(ignited(m5(block)), "s3Bucket: {name: abc}"), ""},
		"sent whole":                {inCluster(ignited(m5(inline)), ""), ""},
		"a placeholder":             {inCluster(m5("ignition: {storageType: '${S}'}"), ""), ""},
		"no cluster":                {ignited(m5(block)), ""},
		"under EKS":                 {onEKS(m5(block)), "error storageType"},
		"a pool, by both":           {inCluster(ignited(asg("", block)), ""), "error storageType"},
		"a pool, by the format":     {inCluster(ignited(asg("", "")), ""), ""},
		"a pool, by the block only": {inCluster(asg("", block), ""), ""},
	}.launch(t)
}

func TestUserDataFitsIn16KiB(t *testing.T) {
	const plain, limit = "cloudInit: {insecureSkipSecretsManager: true}, ", 16384
	file := func(content, more string) string {
		return fmt.Sprintf("files: [{path: /a, permissions: '0644', content: %q, %s}]", content, more)
	}
	filled := func(g group, n int) group { return configured(g, "KubeadmConfig", file(strings.Repeat("a", n), "")) }
	pool := func(kind, spec string) group { return configured(asg("", ""), kind, spec) }
	large := strings.Repeat("a", limit+1)
	var noise strings.Builder
	for dice := rand.New(rand.NewPCG(1, 1)); noise.Len() < 40000; {
		fmt.Fprintf(&noise, "%x", dice.Uint64())
	}
	const zipped, ignition = plain + "uncompressedUserData: false", "format: ignition, "
	cases{
		"at the limit":                {filled(m5(plain), limit), ""},
		"above it":                    {filled(m5(plain), limit+1), "error spec"},
		"in a secret":                 {filled(m5(""), limit+1), ""},
		"compressed":                  {filled(m5(zipped), limit+1), ""},
		"perhaps compressed":          {filled(m5(plain+"uncompressedUserData: '${U}'"), limit+1), ""},
		"too large even so":           {configured(m5(zipped), "KubeadmConfig", file(noise.String(), "")), "error spec"},
		"Ignition is never zipped":    {filled(m5("ignition: {storageType: UnencryptedUserData}, uncompressedUserData: false"), limit+1), "error spec"},
		"a pool's":                    {filled(asg("", ""), limit+1), "error spec"},
		"a pool's, in a bucket":       {configured(asg("", "ignition: {}"), "KubeadmConfig", ignition+file(large, "")), ""},
		"by its indentation":          {pool("KubeadmConfig", file(strings.Repeat("a\n", 2100), "")), "error spec"},
		"which Ignition lacks":        {pool("KubeadmConfig", ignition+file(strings.Repeat("a\n", 2100), "")), ""},
		"which escapes spaces":        {pool("KubeadmConfig", ignition+file(strings.Repeat("a ", 4200), "")), "error spec"},
		"and signs":                   {pool("KubeadmConfig", ignition+file(strings.Repeat("a:", 4200), "")), "error spec"},
		"which decodes base64":        {pool("KubeadmConfig", ignition+file(strings.Repeat("YWFh", 5000), "encoding: base64")), ""},
		"a line with a variable":      {pool("KubeadmConfig", file("${A:-"+large+"}", "")), ""},
		"the other lines":             {pool("KubeadmConfig", file("${A}\n"+large, "")), "error spec"},
		"a template":                  {pool("KubeadmConfig", file(large, "contentFormat: Template")), ""},
		"commands":                    {pool("NodeadmConfig", "preNodeadmCommands: ["+large+"]"), "error spec"},
		"a provider that is not read": {pool("RKE2Config", file(large, "")), ""},
	}.launch(t)
}

func TestAMissingInstanceProfileIsANote(t *testing.T) {
	const plain = "cloudInit: {insecureSkipSecretsManager: true}"
	cases{
		"to fetch the secret": {m5(""), "info iamInstanceProfile"},
		"no secret":           {m5(plain), ""},
		"to join EKS":         {onEKS(m5(plain)), "info iamInstanceProfile"},
		"one that is named":   {onEKS(m5("iamInstanceProfile: '${P}'")), ""},
		"a pool":              {asg("", ""), ""},
		"a pool for EKS":      {configured(asg("", ""), "EKSConfig", ""), "info iamInstanceProfile"},
		"a managed pool":      {onEKS(managed("amiType: CUSTOM, awsLaunchTemplate: {}")), ""},
	}.run(t, refused)
}

func TestWhatIsEKSsNeedsItsControlPlane(t *testing.T) {
	under := func(g group, kind string) text { return with(onEKS(g), "AWSManagedControlPlane", kind) }
	cases{
		"a managed pool":       {under(managed(""), "KubeadmControlPlane"), "error"},
		"an EKSConfig":         {under(configured(m5(""), "EKSConfig", ""), "KubeadmControlPlane"), "error configRef"},
		"under EKS":            {onEKS(configured(m5(""), "EKSConfig", "")), ""},
		"a kind not yet known": {under(managed(""), "'${KIND}'"), ""},
	}.launch(t)
}

func TestAHostNeedsASubnetAndAnIPv6AddressAVPCThatHasThem(t *testing.T) {
	const host, address = "tenancy: host, hostAffinity: host, dynamicHostAllocation: {}, ", "assignPrimaryIPv6: enabled"
	cases{
		"with an empty subnet": {m5(host + "subnet: {}"), ""},
		"a host":               {m5(host), "error dynamicHostAllocation"},
		"and its subnet":       {m5(host + "subnet: {id: a}"), ""},
		"an address":           {inCluster(m5(address), ""), "error assignPrimaryIPv6"},
		"and its VPC":          {inCluster(m5(address), "network: {vpc: {ipv6: {}}}"), ""},
		"its own interface":    {inCluster(m5(address+", networkInterfaces: [eni-1]"), ""), ""},
		"a VPC not known":      {inCluster(m5(address), "network: {vpc: '${VPC}'}"), ""},
	}.launch(t)
}

func TestAManagedPoolWithALaunchTemplateNeedsBootstrapData(t *testing.T) {
	pool := func(spec string) group { return group{Pool: "AWSManagedMachinePool", Machine: spec} }
	const template, secret, none = "awsLaunchTemplate: {ami: {id: ami-1}}", "dataSecretName: w", "dataSecretName: ''"
	cases{
		"a secret":           {pool(template), ""},
		"none":               {with(pool(template), secret, none), "warning dataSecretName"},
		"EKS writes its own": {with(pool(""), secret, none), ""},
	}.run(t, "launch-refused")
}
