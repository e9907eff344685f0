package nodegroup_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

const (
	byID   = "ami: {id: ami-1}, "
	isByID = "Origin=id; ID=ami-1; "
	anyEKS = "version: v1.32"
)

func TestTheImageIsTheOneThatCAPAPicks(t *testing.T) {
	const (
		al2023   = "ami: {eksLookupType: AmazonLinux2023}"
		isAL2023 = "Origin=EKS; EKSType=AmazonLinux2023; Family=al2023"
		isEKSs   = "Origin=EKS; EKSType=AmazonLinux (default); "
	)
	for _, c := range []struct{ name, machine, bootstrap, eks, awsCluster, want string }{
		{"CAPA's own", "", "KubeadmConfig", "", "", "Family=ubuntu"},
		{"nothing is known", "", "", "", "", "Family=unknown"},
		{"an id", byID, "KubeadmConfig", "", "", isByID + "Family=custom"},
		{"an id and no bootstrap config", byID, "", "", "", isByID + "Family=unknown"},
		{"an id wins over a lookup", byID + "imageLookupBaseOS: flatcar", "KubeadmConfig", anyEKS, "",
			isByID + "Family=custom"},
		{"an id under bootstrap.sh", byID, "EKSConfig", "", "", isByID + "Family=custom (assumed)"},
		{"an id under nodeadm", byID, "NodeadmConfig", "", "", isByID + "Family=al2023 (assumed)"},
		{"an id under Talos", byID, "TalosConfig", "", "", isByID + "Family=talos"},
		{"a placeholder for the block", "ami: '${A}'", "KubeadmConfig", "", "", "Origin=id; Family=custom"},
		{"an empty block", "ami: {}", "KubeadmConfig", "", "", "Family=ubuntu"},
		{"a lookup by system", "imageLookupBaseOS: flatcar-stable", "", "", "",
			"Origin=lookup; Named=flatcar-stable; Family=flatcar"},
		{"a lookup by format", "imageLookupFormat: ubuntu-x", "EKSConfig", anyEKS, "",
			"Origin=lookup; Named=ubuntu-x; Family=ubuntu (assumed)"},
		{"a lookup by owner", "imageLookupOrg: '1'", "KubeadmConfig", "", "", "Origin=lookup; Family=custom"},
		{"the cluster's lookup", "", "", "", "imageLookupBaseOS: flatcar", "Origin=lookup; Named=flatcar; Family=flatcar"},
		{"the machine's lookup wins", "imageLookupBaseOS: ubuntu", "", "", "imageLookupBaseOS: flatcar",
			"Origin=lookup; Named=ubuntu; Family=ubuntu"},
		{"under EKS", "", "", anyEKS, "", isEKSs + "Family=al2"},
		{"a lookup type under EKS", al2023, "", anyEKS, "", isAL2023},
		{"a lookup type shows EKS", al2023, "", "", "", isAL2023},
		{"so does bootstrap.sh", "", "EKSConfig", "", "", isEKSs + "Assumed; Family=al2"},
		{"nodeadm starts only on AL2023", "", "NodeadmConfig", anyEKS, "", isEKSs + "Family=al2023"},
		{"but a lookup type is believed", "ami: {eksLookupType: AmazonLinux}", "NodeadmConfig", "", "",
			"Origin=EKS; EKSType=AmazonLinux; Family=al2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := fleettest.Group{Machine: m5 + c.machine, BootstrapKind: c.bootstrap, EKS: c.eks, AWSCluster: c.awsCluster}
			wantFacts(t, read(t, g).Machine.Image, c.want)
		})
	}
}

func TestALookupTypeCountsForNothingUnderAnotherControlPlane(t *testing.T) {
	g := fleettest.Group{Machine: m5 + "ami: {eksLookupType: AmazonLinux2023}"}
	cluster := fleettest.Document("", "Cluster", "demo", "controlPlaneRef: {kind: KubeadmControlPlane, name: cp}")
	wantFacts(t, groupIn(t, g.String()+cluster).Machine.Image, "Family=ubuntu")
}

func TestEKSIgnoresTheBootstrapConfigOfAPoolWithNoLaunchTemplate(t *testing.T) {
	g := read(t, fleettest.Group{Pool: "AWSManagedMachinePool", BootstrapKind: "NodeadmConfig", Bootstrap: "kubelet: {config: {maxPods: 5}}"})
	wantFacts(t, g.Machine.Image, "Origin=EKS; EKSType=AL2_x86_64 (default); Family=al2")
	wantFacts(t, g.Kubelet, "ByService")
}

func TestTheImageAnnotationWinsAndTheDefaultImageComesLast(t *testing.T) {
	for _, c := range []struct{ machine, named, fallback, family, findings string }{
		{"", "flatcar", "", "flatcar", ""},
		{"", "debian", "", "ubuntu", "annotation-invalid"},
		{"", "${I}", "", "ubuntu", ""},
		{"", "", "flatcar", "ubuntu", ""},
		{byID, "", "flatcar", "flatcar", ""},
		{byID, "talos", "flatcar", "talos", ""},
		{"imageLookupBaseOS: ubuntu", "", "flatcar", "ubuntu", ""},
	} {
		g := kubeadm
		g.Machine += c.machine
		g.Annotations = declared.ImageAnnotation + ": '" + c.named + "'"
		result := fleettest.Run(t, g.String(), config.Config{DefaultImage: c.fallback}, pipeline.Inspect)
		got := factsOf(result.Fleet.Groups[0].Declared)
		if got["Machine.Image.Family"] != c.family || got["Findings"] != c.findings {
			t.Errorf("%+v: got %v", c, got.list())
		}
	}
}

func TestOnlyWhatLinuxCannotHaveShowsWindows(t *testing.T) {
	const isWindows = "ShowsWindows; Machine.Image.Windows=windows; Machine.Image.Family=windows; "
	custom := func(t *testing.T, spec string) *declared.Group {
		return read(t, fleettest.Group{Machine: m5 + byID, BootstrapKind: "KubeadmConfig", Bootstrap: spec})
	}
	wantChanges(t, "Kubelet.", custom, []row{
		{"a named pipe", "joinConfiguration: {nodeRegistration: {criSocket: 'npipe:////./pipe/c'}}", isWindows},
		{"a PowerShell block", "preKubeadmCommands: ['<PowerShell>']", isWindows + "HintsAtWindows"},
		{"cloudbase-init's header", files("/a", "#ps1"), isWindows},
		{"the label", "preKubeadmCommands: [echo kubernetes.io/os=windows]", isWindows},
		{"the word alone", "users: [{name: Windows}]", isWindows},
		{"the word among others", "preKubeadmCommands: [echo no windows]", ""},
		{"PowerShell runs on Linux too", "preKubeadmCommands: [apt install powershell]", "HintsAtWindows"},
		{"a drive", `preKubeadmCommands: ['echo C:\k']`, "HintsAtWindows"},
	})
	wantChanges(t, "", withBootstrap("KubeadmConfig"), []row{{"CAPA's own image is Linux", files("/a", "#ps1"), ""}})
}

func TestAProfileIsChosenByNameThenByIDThenAsTheDefault(t *testing.T) {
	images := []image.Profile{
		{Name: "listed", Family: "flatcar", AMIIDs: []string{"ami-1"}}, {Name: "named", Family: "talos"},
		{Name: "fallback", Family: "ubuntu"}, {Name: "bare", AMIIDs: []string{"ami-2"}},
	}
	for _, c := range []struct{ machine, annotation, fallback, want string }{
		{"ami: {id: ami-1}", "", "fallback", "listed flatcar"},
		{"ami: {id: ami-1}", "named", "", "named talos"},
		{"ami: {id: ami-1}", "al2023", "", "listed al2023"},
		{"ami: {id: ami-2}", "", "fallback", "bare ubuntu"},
		{"ami: {id: ami-2}", "", "flatcar", "bare flatcar"},
		{"ami: {id: ami-3}", "", "fallback", "fallback ubuntu"},
		{"ami: {id: ami-3}", "flatcar", "fallback", " flatcar"},
		{"imageLookupBaseOS: flatcar-stable", "", "fallback", " flatcar"},
		{"", "", "fallback", " ubuntu"},
	} {
		g := fleettest.Group{Machine: m5 + c.machine, BootstrapKind: "KubeadmConfig", Annotations: "capa-annotator.io/image: '" + c.annotation + "'"}
		result := fleettest.Run(t, g.String(), config.Config{Images: images, DefaultImage: c.fallback}, pipeline.Inspect)
		chosen := result.Fleet.Groups[0].Declared.Machine.Image
		got := cmp.Or(chosen.Profile, &image.Profile{}).Name + " " + chosen.Family.Name
		fleettest.Expect(t, fmt.Sprint(c), got+fleettest.Problems(result.Findings), c.want)
	}
}
