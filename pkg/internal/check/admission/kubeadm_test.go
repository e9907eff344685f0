package admission_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

var configInV1beta1 = strings.Replace(fleettest.Document("bootstrap", "KubeadmConfig", "w", "%s"), "v1beta2", "v1beta1", 1)

func ofEveryKubeadmKind(t *testing.T, c cases) {
	t.Helper()
	c.of(t, "bootstrap", "KubeadmConfig")
	c.of(t, "bootstrap", "KubeadmConfigTemplate")
	c.within("kubeadmConfigSpec").of(t, "controlplane", "KubeadmControlPlane")
}

func TestAKubeadmConfigHasOneSourceForEachThing(t *testing.T) {
	const twice = "[{name: a}, {name: a}]"
	ofEveryKubeadmKind(t, cases{
		"files: [{path: a}, {path: b}, {path: '${P}'}, {path: '${P}'}]": "",
		"files: [{path: a}, {path: b}, {path: a}]":                      "files[2].path",
		"files: [{content: a, contentFrom: {}}]":                        "files[0].contentFrom",
		"files: [{content: '', contentFrom: {}}]":                       "",
		"users: [{passwd: a}, {passwdFrom: {}}]":                        "",
		"users: [{passwd: a, passwdFrom: {}}]":                          "users[0].passwdFrom",
	})
	for _, phase := range []string{"initConfiguration", "joinConfiguration"} {
		ofEveryKubeadmKind(t, cases{"kubeletExtraArgs: " + twice: "kubeletExtraArgs[1].name"}.within("nodeRegistration").within(phase))
	}
	repeated := cases{"extraArgs: " + twice: "extraArgs[1].name", "extraArgs: {a: b}": ""}
	for _, component := range []string{"apiServer", "controllerManager", "scheduler"} {
		ofEveryKubeadmKind(t, repeated.within(component).within("clusterConfiguration"))
	}
	ofEveryKubeadmKind(t, repeated.within("local").within("etcd").within("clusterConfiguration"))
	ofEveryKubeadmKind(t, cases{
		"file: {kubeConfig: {user: {exec: {}}}}":                   "",
		"file: {kubeConfig: {user: {exec: {}, authProvider: {}}}}": "file.kubeConfig.user.exec",
	}.within("discovery").within("joinConfiguration"))
}

func TestKubeadmsTokensAndDurationsMustDecode(t *testing.T) {
	ofEveryKubeadmKind(t, cases{
		"bootstrapTokens: [{token: abcdef.0123456789abcdef, ttl: 24h}, {token: '${T}'}, {}]": "",
		"bootstrapTokens: [{token: abcdef.0123456789abcde, ttl: 1d}]":                        "bootstrapTokens[0].ttl bootstrapTokens[0].token",
	}.within("initConfiguration"))
	ofEveryKubeadmKind(t, cases{
		"joinConfiguration: {discovery: {timeout: a}}":                   "joinConfiguration.discovery.timeout",
		"clusterConfiguration: {apiServer: {timeoutForControlPlane: a}}": "clusterConfiguration.apiServer.timeoutForControlPlane",
	})
}

func TestPartitionsHaveOneLayoutThatFitsTheDisk(t *testing.T) {
	const guid = "0FC63DAF-8483-4772-8E79-3D69D8477DE4"
	ofEveryKubeadmKind(t, cases{
		"partitions: [{layout: false}, '${P}']":                                             "",
		"partitions: [{}]":                                                                  "partitions[0]",
		"partitions: [{layout: true, diskLayout: []}]":                                      "partitions[0]",
		"partitions: [{diskLayout: [{percentage: 60}, {percentage: 40}]}]":                  "",
		"partitions: [{diskLayout: [{percentage: 60}, {percentage: 41}]}]":                  "partitions[0].diskLayout",
		"partitions: [{diskLayout: [{partitionType: LVM}, {partitionType: " + guid + "}]}]": "",
		"partitions: [{diskLayout: [{partitionType: ext4}]}]":                               "partitions[0].diskLayout[0].partitionType",
	}.within("diskSetup"))
	cases{"diskSetup: {partitions: [{layout: true, diskLayout: []}]}": ""}.run(t, configInV1beta1, "")
}

func TestIgnitionRefusesWhatOnlyCloudInitDoes(t *testing.T) {
	for spec, want := range (cases{
		"bootCommands: [a]":                            "bootCommands",
		"users: [{inactive: false}, {inactive: true}]": "users[1].inactive",
		"files: [{encoding: base64, permissions: '0'}, {encoding: gzip, permissions: '0'}]": "files[1].encoding",
		"files: [{encoding: gzip+base64, permissions: '0'}]":                                "files[0].encoding",
		"diskSetup: {partitions: [{layout: true}, {layout: true, tableType: gpt}]}":         "",
		"diskSetup: {partitions: [{layout: true, tableType: mbr}]}":                         "diskSetup.partitions[0].tableType",
		"diskSetup: {filesystems: [{device: a}]}":                                           "",
		"diskSetup: {filesystems: [{replaceFS: a, partition: auto}]}":                       "diskSetup.filesystems[0].replaceFS diskSetup.filesystems[0].partition",
	}) {
		ofEveryKubeadmKind(t, cases{"format: ignition, " + spec: want, spec: ""})
	}
}

func TestIgnitionNeedsEachFilesPermissions(t *testing.T) {
	cases{
		"format: ignition, files: [{path: a}]":                      "launch:files[0].permissions",
		"format: ignition, files: [{path: a, permissions: '0644'}]": "",
		"format: ignition, files: ['${FILE}']":                      "",
		"files: [{path: a}]":                                        "",
	}.of(t, "bootstrap", "KubeadmConfig")
}

const configuredIgnition = "ignition: {containerLinuxConfig: {additionalConfig: a}}"

func TestAnIgnitionBlockThatSaysAnythingNeedsItsFormat(t *testing.T) {
	const strict, lenient = "ignition: {containerLinuxConfig: {strict: true}}", "ignition: {containerLinuxConfig: {strict: false}}"
	ofEveryKubeadmKind(t, cases{
		"ignition: {containerLinuxConfig: {}}": "",
		lenient:                                "ignition",
		configuredIgnition:                     "ignition",
		configuredIgnition + ", format: cloud-config": "ignition",
		configuredIgnition + ", format: ignition":     "",
		configuredIgnition + ", format: '${FORMAT}'":  "",
	})
	cases{strict: "ignition", lenient: ""}.run(t, configInV1beta1, "spec.")
}

func TestAKubeadmTemplatePassesOnOnlyValidMetadata(t *testing.T) {
	const document = "{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, metadata: {name: w}, spec: {%s}}"
	metadataCases.within("template").run(t, document, "spec.")
}
