package explain_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/explain"
)

// explained takes Karpenter's 7.5% for the kernel, so that the figures are those of its reference.
func explained(t *testing.T, manifests string) explain.Explanation {
	t.Helper()
	return explain.Groups(fleettest.Run(t, manifests, config.Config{MemoryOverheadPercent: new(7.5)}, pipeline.Inspect).Fleet)
}

var wantPage = fleettest.WantPage

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got, err := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

var gpuGroup = fleettest.Group{
	Machine:       "instanceType: g5.xlarge, ami: {eksLookupType: AmazonLinux2023GPU}, rootVolume: {size: 20}",
	BootstrapKind: "NodeadmConfig",
	Bootstrap:     `kubelet: {flags: ["--register-with-taints=gpu=yes:NoSchedule,node.cilium.io/agent-not-ready:NoExecute"]}`,
	EKS:           "version: v1.32.0",
}

func TestEveryValueIsShownWithItsSource(t *testing.T) {
	wantPage(t, explained(t, gpuGroup.String()), `
### MachineDeployment w (in.yaml:2)
- Image: al2023
- Memory that the kernel never sees: by the option memoryOverheadPercent
| VALUE | CAPACITY | ALLOCATABLE | SOURCE |
| cpu | 4 | 3920m | g5.xlarge in the snapshot of DATE |
|  |  |  | allocatable: 4000m - 80 kube-reserved |
| memory | 16384Mi | 14162Mi | g5.xlarge in the snapshot of DATE |
|  |  |  | allocatable: 16384Mi - 1229 kernel - 893 kube-reserved - 100 eviction |
| disk | 20Gi | 17338Mi | AWSMachineTemplate w spec.template.spec.rootVolume.size (in.yaml:10) |
|  |  |  | allocatable: 20480Mi - 77 file system - 1024 kube-reserved - 2041 eviction |
| nvidia.com/gpu | 1 |  | g5.xlarge in the snapshot of DATE |
| maxPods | 58 |  | 4 interfaces x (15 addresses - 1) + 2 |
| ebsVolumes | 24 |  | 25 attachments - 1 for volumes - 0 for extra interfaces |
| LABEL | SOURCE |
| kubernetes.io/arch=amd64 | g5.xlarge in the snapshot of DATE |
| kubernetes.io/os=linux | the image is not a custom one |
| node.kubernetes.io/instance-type=g5.xlarge | AWSMachineTemplate w spec.template.spec.instanceType (in.yaml:10) |
| topology.kubernetes.io/region=us-east-1 | AWSManagedControlPlane demo spec.region (in.yaml:25) |
| TAINT | SOURCE |
| gpu=yes:NoSchedule | NodeadmConfigTemplate w spec.template.spec.kubelet.flags[0] (in.yaml:15) |
| NOT DETERMINED | WHY |
| the zone | no failure domain or listed subnet pins the group to one |
| ASSUMED |
| the taint node.cilium.io/agent-not-ready is gone once the node is ready |
`)
}

func TestJSONGivesASourceInParts(t *testing.T) {
	g := explained(t, gpuGroup.String()).Groups[0]
	const template = `"resource":"AWSMachineTemplate w","field":"spec.template.spec.`
	wantJSON(t, g.Values[2], `{"name":"disk","capacity":"20Gi","source":{`+template+`rootVolume.size","file":"in.yaml","line":10},`+
		`"allocatable":"17338Mi","allocatableSource":{"note":"20480Mi - 77 file system - 1024 kube-reserved - 2041 eviction"}}`)
	wantJSON(t, g.Values[4], `{"name":"maxPods","capacity":"58","source":{"note":"4 interfaces x (15 addresses - 1) + 2"},`+
		`"allocatable":null,"allocatableSource":null}`)
	wantJSON(t, g.Labels[1], `{"key":"kubernetes.io/os","value":"linux","source":{"note":"the image is not a custom one"}}`)
	wantJSON(t, g.Taints, `[{"key":"gpu","value":"yes","effect":"NoSchedule","source":{"resource":"NodeadmConfigTemplate w",`+
		`"field":"spec.template.spec.kubelet.flags[0]","file":"in.yaml","line":15}}]`)
}

func TestAGroupWithNoNodeSaysWhy(t *testing.T) {
	manifests := strings.ReplaceAll(fleettest.Group{Machine: "instanceType: m5.lrage"}.String(), "metadata: {name: w", "metadata: {namespace: ns, name: w")
	e := explained(t, manifests)
	const why = `AWSMachineTemplate ns/w: instance type "m5.lrage" does not exist; did you mean "m5.large"? (spec.template.spec.instanceType)`
	wantPage(t, e, "\n### MachineDeployment ns/w (in.yaml:2)\n| NOT DETERMINED | WHY |\n| the node | "+why+" |\n")
	e.Groups[0].Undetermined[0].Reason = "why"
	wantJSON(t, e, `{"groups":[{"kind":"MachineDeployment","name":"w","namespace":"ns","cluster":"demo","file":"in.yaml","line":2,`+
		`"image":"","memoryModel":"","values":[],"labels":[],"taints":[],"undetermined":[{"value":"the node","reason":"why"}],"assumptions":[]}]}`)
}

func TestWhatIsNotKnownIsNoValue(t *testing.T) {
	g := explained(t, fleettest.Group{
		Machine: "instanceType: m5.large, ami: {id: ami-1}", BootstrapKind: "KubeadmConfig",
		Bootstrap: `preKubeadmCommands: ["yq -i .maxPods=9 /var/lib/kubelet/config.yaml"]`,
	}.String()).Groups[0]
	var names []string
	for _, v := range g.Values {
		names = append(names, v.Name)
	}
	if got := strings.Join(names, " "); got != "cpu memory ebsVolumes" || g.Image != "unknown" {
		t.Errorf("got %s, on the image %s", got, g.Image)
	}
	if len(g.Assumptions) != 2 || !strings.Contains(g.Assumptions[1], "is not followed") {
		t.Errorf("it assumes %q", g.Assumptions)
	}
}

func TestAnInputWithNoGroupsSaysSo(t *testing.T) {
	e := explained(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	wantPage(t, e, "\n### The input has no node groups on AWS.\n")
	wantJSON(t, e, `{"groups":[]}`)
}
