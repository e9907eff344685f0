package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/admission"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

// launchCases are judged alike in a machine and in a pool's launch template.
var launchCases = cases{
	"rootVolume: {type: io1}":                   "rootVolume.type",
	"rootVolume: {type: io2, iops: 0}":          "rootVolume.type",
	"rootVolume: {type: io2, iops: 100}":        "",
	"rootVolume: {type: gp2}":                   "",
	"rootVolume: {throughput: 125}":             "rootVolume.throughput",
	"rootVolume: {type: gp3, throughput: -1}":   "rootVolume.throughput",
	"rootVolume: {type: gp3, throughput: 0}":    "rootVolume.throughput",
	"rootVolume: {type: gp3, throughput: 124}":  "rootVolume.throughput",
	"rootVolume: {type: gp3, throughput: 125}":  "",
	"rootVolume: {type: gp3, throughput: 2000}": "",
	"rootVolume: {type: gp3, throughput: 2001}": "rootVolume.throughput",

	"nonRootVolumes: [{deviceName: a, type: gp3, throughput: 0}]":  "",
	"nonRootVolumes: [{deviceName: a, type: gp3, throughput: -1}]": "nonRootVolumes[0].throughput",
	"nonRootVolumes: [{deviceName: a, type: io1}, {size: 8}]":      "nonRootVolumes[0].type nonRootVolumes[1].deviceName",
	"nonRootVolumes: ['${VOLUME}']":                                "",

	"spotMarketOptions: {}, marketType: Spot":          "",
	"spotMarketOptions: {}, marketType: OnDemand":      "spotMarketOptions",
	"spotMarketOptions: {}, marketType: CapacityBlock": "spotMarketOptions marketType",
	"marketType: OnDemand":                             "",
	"marketType: CapacityBlock":                        "marketType",

	"capacityReservationId: r, marketType: CapacityBlock":                               "",
	"capacityReservationId: r, marketType: Spot, spotMarketOptions: {}":                 "capacityReservationId",
	"capacityReservationId: r, spotMarketOptions: {}":                                   "capacityReservationId",
	"capacityReservationId: r, capacityReservationPreference: None":                     "capacityReservationPreference",
	"capacityReservationId: r, capacityReservationPreference: CapacityReservationsOnly": "",
	"capacityReservationPreference: Open, spotMarketOptions: {}":                        "",

	"additionalSecurityGroups: [{id: a}, {filters: [{name: b}]}]": "",
	"additionalSecurityGroups: [{id: a, filters: [{name: b}]}]":   "additionalSecurityGroups[0].filters",
}

func manyTags(n int) string {
	tags := make([]string, n)
	for i := range tags {
		tags[i] = fmt.Sprintf("t%d: a", i)
	}
	return "additionalTags: {" + strings.Join(tags, ", ") + "}"
}

func TestMachinesAndLaunchTemplatesShareTheRulesOnVolumesAndMarkets(t *testing.T) {
	launchCases.of(t, "infrastructure", "AWSMachineTemplate")
	launchCases.within("awsLaunchTemplate").of(t, "infrastructure", "AWSMachinePool")
}

func TestEveryAWSResourceHasTheRulesOnTags(t *testing.T) {
	tags := cases{
		manyTags(50):                   "",
		manyTags(51):                   "additionalTags",
		"additionalTags: {'aws:a': b}": "additionalTags.aws:a",
		"additionalTags: {a: 'b,c'}":   "additionalTags.a",
		"additionalTags: {'${K}': a}":  "",
	}
	for _, kind := range []string{"AWSMachineTemplate", "AWSMachinePool", "AWSManagedMachinePool", "AWSCluster"} {
		tags.of(t, "infrastructure", kind)
	}
	tags.of(t, "controlplane", "AWSManagedControlPlane")
}

func TestAMachineTemplateIsJudgedWithTheMachineThatItGives(t *testing.T) {
	cases{
		"providerID: ''": "providerID",
		"cloudInit: {secretPrefix: a, secretCount: 1}":  "cloudInit.secretPrefix cloudInit.secretCount",
		"cloudInit: {secretPrefix: '', secretCount: 0}": "",
		"cloudInit: {insecureSkipSecretsManager: true}": "",
		"ignition: {}":          "",
		"sshKeyName: ''":        "",
		"sshKeyName: 'a b~'":    "",
		"sshKeyName: 'a '":      "sshKeyName",
		"sshKeyName: é":         "sshKeyName",
		`sshKeyName: "a\tb"`:    "sshKeyName",
		"sshKeyName: '${KEY} '": "",

		"cloudInit: {insecureSkipSecretsManager: true, secureSecretsBackend: a}":  "cloudInit.secureSecretsBackend",
		"cloudInit: {insecureSkipSecretsManager: false, secureSecretsBackend: a}": "",
		"ignition: {}, cloudInit: {insecureSkipSecretsManager: true}":             "cloudInit",
		"ignition: {}, cloudInit: {secureSecretsBackend: a}":                      "cloudInit",
		"additionalSecurityGroups: [{id: a, filters: []}]":                        "",

		"capacityReservationPreference: CapacityReservationsOnly, marketType: Spot":      "capacityReservationPreference",
		"capacityReservationPreference: CapacityReservationsOnly, spotMarketOptions: {}": "capacityReservationPreference",
		"publicIP: true, elasticIpPool: {}":                                              "",
		"elasticIpPool: {}":                                                              "elasticIpPool",
	}.of(t, "infrastructure", "AWSMachineTemplate")
}

func TestAnElasticIPPoolNeedsItsIDAndItsOrder(t *testing.T) {
	pools := cases{
		"publicIpv4Pool: ipv4pool-ec2-1, publicIpv4PoolFallbackOrder: none": "",
		"publicIpv4Pool: '${POOL}', publicIpv4PoolFallbackOrder: none":      "",
		"publicIpv4Pool: pool-1, publicIpv4PoolFallbackOrder: none":         "publicIpv4Pool",
		"publicIpv4Pool: ipv4pool-ec2-1":                                    "publicIpv4Pool",
		"publicIpv4PoolFallbackOrder: none":                                 "publicIpv4PoolFallbackOrder",
	}.within("elasticIpPool")
	pools.run(t, fleettest.Document("infrastructure", "AWSMachineTemplate", "w", "publicIP: true, %s"), "spec.template.spec.")
	pools.within("vpc").within("network").of(t, "infrastructure", "AWSCluster")
}

func TestIgnitionTakesProxiesAndCertificatesFromVersion31(t *testing.T) {
	cases{
		"proxy: {}, tls: {}":                          "proxy tls",
		"version: '2.3', proxy: {}":                   "proxy",
		"version: '3.0', tls: {}":                     "tls",
		"version: '3.1', proxy: {}, tls: {}":          "",
		"storageType: UnencryptedUserData, proxy: {}": "",
		"storageType: ClusterObjectStore, proxy: {}":  "proxy",
	}.within("ignition").of(t, "infrastructure", "AWSMachineTemplate")
	cases{
		"proxy: {httpProxy: 'http://a:1', httpsProxy: '${URL}%zz'}":            "",
		"proxy: {httpProxy: '%zz', httpsProxy: '%zz'}":                         "proxy.httpProxy proxy.httpsProxy",
		"proxy: {noProxy: ['*', .a.b, a.b, '::1', 10.0.0.0/8, 'A:1', '${X}']}": "",
		"proxy: {noProxy: ['a b']}":                                            "proxy.noProxy[0]",

		"tls: {certificateAuthorities: ['http://a', 'https://a', 'tftp://a', 's3://a', 'arn:a', 'gs://a']}": "",
		"tls: {certificateAuthorities: ['data:,aGk=', '${CA}']}":                                            "",
		"tls: {certificateAuthorities: ['ftp://a']}":                                                        "tls.certificateAuthorities[0]",
		"tls: {certificateAuthorities: ['%zz']}":                                                            "tls.certificateAuthorities[0]",
		"tls: {certificateAuthorities: ['data:aGk=']}":                                                      "tls.certificateAuthorities[0]",
		"tls: {certificateAuthorities: ['data:,!']}":                                                        "tls.certificateAuthorities[0]",
	}.run(t, fleettest.Document("infrastructure", "AWSMachineTemplate", "w", "ignition: {version: '3.4', %s}"), "spec.template.spec.ignition.")
}

func TestAFaultThatShowsOnlyAtScaleUpSaysSo(t *testing.T) {
	const spec = "instanceType: m5.large, providerID: a, marketType: CapacityBlock"
	findings := admission.Check(resource(t, fleettest.Document("infrastructure", "AWSMachineTemplate", "w", spec)))
	if len(findings) != 2 || strings.Contains(findings[0].Message, "scale-up") || !strings.Contains(findings[1].Message, "scale-up") {
		t.Errorf("got %v", findings)
	}
}
