package admission_test

import (
	"strings"
	"testing"
)

func TestAMachinePoolFollowsItsWebhook(t *testing.T) {
	cases{
		"subnets: [{id: a}, {filters: []}]": "",
		"subnets: [{id: a, filters: []}]":   "subnets[0].filters",
		"mixedInstancesPolicy: {}":          "",
		"defaultInstanceWarmup: 5m":         "",
		"defaultInstanceWarmup: '300'":      "defaultInstanceWarmup",
		"defaultInstanceWarmup: '${WAIT}'":  "",
		"defaultCoolDown: soon":             "defaultCoolDown",
		"defaultCoolDown: -999ms":           "",
		"defaultCoolDown: -1s":              "defaultCoolDown",

		"awsLaunchTemplate: {additionalSecurityGroups: [{id: a, filters: []}]}": "awsLaunchTemplate.additionalSecurityGroups[0].filters",
		"awsLaunchTemplate: {spotMarketOptions: {}}, mixedInstancesPolicy: {}":  "awsLaunchTemplate.spotMarketOptions",
	}.of(t, "infrastructure", "AWSMachinePool")
	cases{
		"minHealthyPercentage: 50":                                "",
		"maxHealthyPercentage: 150":                               "maxHealthyPercentage",
		"maxHealthyPercentage: 150, minHealthyPercentage: 50":     "",
		"maxHealthyPercentage: 151, minHealthyPercentage: 50":     "maxHealthyPercentage",
		"maxHealthyPercentage: 151, minHealthyPercentage: '${N}'": "",
	}.within("refreshPreferences").of(t, "infrastructure", "AWSMachinePool")
}

func TestBothKindsOfPoolHaveTheRulesOnLifecycleHooks(t *testing.T) {
	hooks := cases{
		"lifecycleHooks: [{name: a}, '${HOOK}']":                            "",
		"lifecycleHooks: [{}]":                                              "lifecycleHooks[0].name",
		"lifecycleHooks: [{name: a, roleARN: r}]":                           "lifecycleHooks[0].roleARN",
		"lifecycleHooks: [{name: a, notificationTargetARN: t}]":             "lifecycleHooks[0].notificationTargetARN",
		"lifecycleHooks: [{name: a, notificationTargetARN: t, roleARN: r}]": "",
		"lifecycleHooks: [{name: a, heartbeatTimeout: 29s}]":                "lifecycleHooks[0].heartbeatTimeout",
		"lifecycleHooks: [{name: a, heartbeatTimeout: 30s}]":                "",
		"lifecycleHooks: [{name: a, heartbeatTimeout: 172800s}]":            "",
		"lifecycleHooks: [{name: a, heartbeatTimeout: 172801s}]":            "lifecycleHooks[0].heartbeatTimeout",
	}
	hooks.of(t, "infrastructure", "AWSMachinePool")
	hooks.of(t, "infrastructure", "AWSManagedMachinePool")
}

func TestAManagedPoolFollowsItsWebhookAndEKS(t *testing.T) {
	const custom = "amiType: CUSTOM, "
	cases{
		"scaling: {minSize: 0, maxSize: 1}":      "",
		"scaling: {minSize: 2, maxSize: 2}":      "",
		"scaling: {minSize: 2}":                  "",
		"scaling: {minSize: -1}":                 "scaling.minSize",
		"scaling: {maxSize: -1}":                 "scaling.maxSize",
		"scaling: {minSize: 2, maxSize: 1}":      "scaling.maxSize",
		"scaling: {minSize: 0, maxSize: 0}":      "launch:scaling.maxSize",
		"scaling: {maxSize: 1}":                  "launch:scaling.maxSize",
		"scaling: {minSize: '${N}', maxSize: 1}": "",

		"remoteAccess: {public: true, sourceSecurityGroups: [a]}":  "remoteAccess.sourceSecurityGroups",
		"remoteAccess: {public: true, sourceSecurityGroups: []}":   "",
		"remoteAccess: {public: false, sourceSecurityGroups: [a]}": "",

		"updateConfig: {}":                                               "updateConfig",
		"updateConfig: {maxUnavailable: 1}":                              "",
		"updateConfig: {maxUnavailablePercentage: 1}":                    "",
		"updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 1}": "updateConfig",

		"instanceType: a, diskSize: 20":                                 "",
		custom + "instanceType: a, diskSize: 20, awsLaunchTemplate: {}": "instanceType diskSize",
		custom + "awsLaunchTemplate: {iamInstanceProfile: a}":           "awsLaunchTemplate.iamInstanceProfile",
		custom + "awsLaunchTemplate: {iamInstanceProfile: ''}":          "",

		custom:                  "launch:amiType",
		"awsLaunchTemplate: {}": "launch:awsLaunchTemplate",
		"amiType: AL2023_x86_64_STANDARD, awsLaunchTemplate: {}": "launch:amiType",
		"amiType: '${TYPE}', awsLaunchTemplate: {}":              "",
		"awsLaunchTemplate: {ami: {id: ami-1}}":                  "",
		"awsLaunchTemplate: {ami: '${AMI}'}":                     "",
		"awsLaunchTemplate: '${TEMPLATE}'":                       "",

		"labels: {a: b, node.kubernetes.io/a: b}": "",
		"labels: {kubernetes.io/a: b}":            "launch:labels[kubernetes.io/a]",
		"labels: {k8s.io/a: b}":                   "launch:labels[k8s.io/a]",
		"labels: {eks.amazonaws.com/a: b}":        "launch:labels[eks.amazonaws.com/a]",

		custom + "awsLaunchTemplate: {}, remoteAccess: {}":                                  "launch:remoteAccess",
		custom + "awsLaunchTemplate: {spotMarketOptions: {}}":                               "launch:awsLaunchTemplate.spotMarketOptions",
		custom + "awsLaunchTemplate: {marketType: Spot}":                                    "launch:awsLaunchTemplate.marketType",
		custom + "awsLaunchTemplate: {marketType: OnDemand, spotMarketOptions: {}}":         "",
		custom + "awsLaunchTemplate: {marketType: CapacityBlock}":                           "launch:awsLaunchTemplate.marketType",
		custom + "awsLaunchTemplate: {marketType: CapacityBlock, capacityReservationId: a}": "",
	}.of(t, "infrastructure", "AWSManagedMachinePool")
}

func TestEKSIsStricterThanKubernetesOnLabelsAndTaints(t *testing.T) {
	longest := "a.io/" + strings.Repeat("a", 58)
	cases{
		"labels: {a: ''}":                     "launch:labels.a",
		"labels: {a: 'b c'}":                  "launch:labels.a",
		"labels: {a: '${B}', '${C}': d}":      "",
		"labels: {k8s.io: b}":                 "",
		"labels: {" + longest + ": b}":        "",
		"labels: {" + longest + "a: b}":       "launch:labels[" + longest + "a]",
		"taints: [{key: a, value: ''}]":       "",
		"taints: [{key: k8s.io/a, value: b}]": "",
		"taints: [{key: 'a b', value: c}]":    "launch:taints[0]",
		"taints: [{key: a, value: -b}]":       "launch:taints[0]",
		"taints: [{key: " + longest + "a}]":   "launch:taints[0]",
	}.of(t, "infrastructure", "AWSManagedMachinePool")
}

func TestCAPAsPoolControllerRefusesMoreThanItsWebhook(t *testing.T) {
	const enclave = "awsLaunchTemplate: {enclaveOptions: {enabled: true}}, "
	cases{
		"awsLaunchTemplate: {marketType: Spot}":                        "launch:awsLaunchTemplate.marketType",
		"awsLaunchTemplate: {marketType: Spot, spotMarketOptions: {}}": "",
		enclave + "availabilityZones: [us-east-1a]":                    "",
		enclave + "availabilityZones: [us-east-1a, us-east-1-nyc-1a]":  "launch:awsLaunchTemplate.enclaveOptions.enabled",
	}.of(t, "infrastructure", "AWSMachinePool")
}
