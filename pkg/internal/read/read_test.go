package read_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

type files = fleettest.Files

var (
	group = fleettest.Group{Machine: "instanceType: m5.large"}.String()
	demo  = clusterIn("demo", "us-east-1")
)

func clusterIn(name, region string) string {
	return fleettest.Document("", "Cluster", name, "infrastructureRef: {kind: AWSCluster, name: "+name+"}") +
		fleettest.Document("infrastructure", "AWSCluster", name, "region: "+region)
}

func resource(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n", apiVersion, kind, metadata, rest)
}

// roots makes a kustomization of each folder that a file is in.
func roots(repository files) files {
	kustomizations := files{}
	for name := range repository {
		if folder := path.Dir(name); folder != "." {
			kustomizations[folder+"/kustomization.yaml"] = "resources: [" + path.Base(name) + "]\n"
		}
	}
	return repository.With(kustomizations)
}

func inspect(t *testing.T, repository files) *fleet.Fleet {
	return repository.Run(t, config.Config{}, pipeline.Inspect).Fleet
}

func keysOf[T interface{ Key() fleet.Key }](items []T) string {
	var keys []string
	for _, item := range items {
		k := item.Key()
		keys = append(keys, strings.Join([]string{k.Unit, k.Kind, k.Namespace, k.Name, k.Cluster}, "|"))
	}
	return strings.Join(keys, ", ")
}

func TestEachThingHasTheKeyOfItsUnit(t *testing.T) {
	f := inspect(t, files{
		"base/all.yaml":           group + demo,
		"base/kustomization.yaml": "resources: [all.yaml]",
		"prod/kustomization.yaml": "resources: [../base]\nnamespace: ns",
		"flux/sync.yaml":          fleettest.Flux("pools", "pools", ""),
		"pools/w.yaml":            group,
		"plain.yaml":              group,
	})
	const pools = "flux: Kustomization flux-system/pools"
	for got, want := range map[string]string{
		keysOf(f.Groups):   "|MachineDeployment||w|demo, prod|MachineDeployment|ns|w|demo, " + pools + "|MachineDeployment||w|demo",
		keysOf(f.Clusters): "prod||ns|demo|",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, g := range f.Groups {
		if g.Declared.Cluster.Resource != f.Clusters[0].Resource {
			t.Errorf("%v has another cluster", g.Key())
		}
	}
}

func TestWhatAFolderOnlyGathersIsNotCountedAgain(t *testing.T) {
	unread := fleettest.Document("", "MachinePool", "u", "template: {spec: {infrastructureRef: {kind: OtherPool, name: u}}}")
	repository := files{
		"flux.yaml":                fleettest.Flux("a", "all/a", ""),
		"all/kustomization.yaml":   "resources: [a]",
		"all/a/kustomization.yaml": "resources: [w.yaml]",
		"all/a/w.yaml":             group + demo + unread + resource("v1", "Node", "name: n1", ""),
	}
	counts := func(f *fleet.Fleet) [6]int {
		return [6]int{len(f.Groups), len(f.Repeats), len(f.Clusters), len(f.Objects), len(f.Nodes), len(f.Compute)}
	}
	if got := counts(inspect(t, repository)); got != [6]int{1, 1, 1, 5, 1, 1} {
		t.Errorf("got %v", got)
	}
	// Its own group keeps the cluster that it joins.
	extra := files{"all/kustomization.yaml": "resources: [a, v.yaml]", "all/v.yaml": strings.ReplaceAll(group, "name: w", "name: v")}
	if got := counts(inspect(t, repository.With(extra))); got != [6]int{2, 1, 2, 7, 1, 1} {
		t.Errorf("with a group of its own: got %v", got)
	}
}

func TestComputeWithNoReferenceJoinsTheClusterThatItMustMean(t *testing.T) {
	class := func(metadata, spec string) string {
		return resource("karpenter.k8s.aws/v1", "EC2NodeClass", "name: c, "+metadata, "spec: {"+spec+"}")
	}
	plain := class("", "")
	labelled := class("labels: {cluster.x-k8s.io/cluster-name: demo}", "")
	west, other := clusterIn("demo", "us-west-2"), clusterIn("other", "eu-west-1")
	eks := fleettest.Group{EKS: "eksClusterName: in-eks", Machine: "instanceType: m5.large"}.String()
	for name, c := range map[string]struct {
		repository files
		want       string
	}{
		"the only one":             {files{"a/c.yaml": plain, "b/c.yaml": demo}, "us-east-1"},
		"neither of two":           {files{"c.yaml": plain + demo + other}, ""},
		"that of its own file":     {files{"a.yaml": demo, "c.yaml": plain + other}, "eu-west-1"},
		"that of the next folder":  {files{"x/a/c.yaml": demo, "y/a/c.yaml": other, "y/b/c.yaml": plain}, "eu-west-1"},
		"none beside two":          {files{"a/c.yaml": plain + demo + other, "b/c.yaml": west}, ""},
		"by its label":             {files{"c.yaml": labelled + other + demo}, "us-east-1"},
		"by eksctl's label":        {files{"c.yaml": class("labels: {alpha.eksctl.io/cluster-name: other}", "") + other + demo}, "eu-west-1"},
		"by its annotation":        {files{"c.yaml": class("annotations: {cluster.x-k8s.io/cluster-name: other}", "") + other + demo}, "eu-west-1"},
		"no other than it names":   {files{"c.yaml": labelled + other}, ""},
		"named, in another root":   {files{"a/c.yaml": labelled + other, "b/c.yaml": demo}, "us-east-1"},
		"the nearer of namesakes":  {files{"a.yaml": demo, "c.yaml": labelled + west}, "us-west-2"},
		"neither of two namesakes": {files{"a.yaml": demo, "b.yaml": west, "c.yaml": labelled}, ""},
		"by a discovery tag":       {files{"c.yaml": class("", "subnetSelectorTerms: [{id: s}, {tags: {karpenter.sh/discovery: other}}]") + other + demo}, "eu-west-1"},
		"by the older selector":    {files{"c.yaml": class("", "subnetSelector: {karpenter.sh/discovery: other}") + other + demo}, "eu-west-1"},
		"by its name in EKS":       {files{"c.yaml": class("", "subnetSelector: {karpenter.sh/discovery: in-eks}") + other + eks}, "us-east-1"},
		"despite a foreign tag":    {files{"c.yaml": class("", "subnetSelector: {karpenter.sh/discovery: shared}") + other}, "eu-west-1"},
	} {
		t.Run(name, func(t *testing.T) {
			got := inspect(t, roots(c.repository)).Compute[0]
			if got.Region.Text != c.want || (got.Cluster == nil) != (c.want == "") {
				t.Errorf("got %v in %q", got.Cluster, got.Region.Text)
			}
		})
	}
}

func TestEachOverlaysComputeJoinsItsOwnCluster(t *testing.T) {
	f := inspect(t, files{
		"base/c.yaml":             demo + resource("v1", "Node", "name: n1", ""),
		"base/kustomization.yaml": "resources: [c.yaml]",
		"dev/kustomization.yaml":  "resources: [../base]",
		"prod/kustomization.yaml": "resources: [../base]",
	})
	if len(f.Nodes) != 2 || f.Nodes[0].Cluster != f.Clusters[0].Resource || f.Nodes[1].Cluster != f.Clusters[1].Resource {
		t.Errorf("got %+v", f.Nodes)
	}
}

func TestOnlyNamespaceLeavesTheOthersOut(t *testing.T) {
	beside := fleettest.Document("infrastructure", "AWSFargateProfile", "p", "clusterName: demo") +
		resource("v1", "Node", "name: n1", "") + resource("karpenter.sh/v1", "NodePool", "name: p", "")
	for namespace, want := range map[string][4]int{"ours": {1, 1, 1, 2}, "": {1, 1, 1, 2}, "theirs": {}} {
		manifests := strings.ReplaceAll(group+demo+beside, "metadata: {name", "metadata: {namespace: '"+namespace+"', name")
		f := fleettest.Run(t, manifests, config.Config{OnlyNamespace: "ours"}, pipeline.Inspect).Fleet
		if got := [4]int{len(f.Groups), len(f.Clusters), len(f.Nodes), len(f.Compute)}; got != want {
			t.Errorf("%q: got %v", namespace, got)
		}
	}
}

func TestAClusterHasWhatItsNetworkSays(t *testing.T) {
	for _, c := range []struct{ manifests, want string }{
		{demo, `["us-east-1",false]`},
		{fleettest.Group{AWSCluster: "network: {vpc: {ipv6: {}}}"}.String(), `["us-east-1",true]`},
		{fleettest.Document("", "Cluster", "c", ""), `["",null]`},
		{fleettest.Document("", "Cluster", "c", "infrastructureRef: {kind: AzureCluster, name: c}"), ""},
	} {
		got := ""
		for _, cluster := range fleettest.Inspect(t, c.manifests).Clusters {
			got += jsonOf([]any{cluster.Region.Text, cluster.IPv6})
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func class(infrastructure string) string {
	ref := "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: " + infrastructure + ", name: t}"
	return fleettest.Document("", "ClusterClass", "c", "workers: {machineDeployments: [{class: d, infrastructure: {templateRef: "+ref+"}}]}")
}

var ofClass = fleettest.Document("", "Cluster", "demo", "topology: {classRef: {name: c}, workers: {machineDeployments: [{class: d, name: a}]}}")

func TestAWorkerAndTheGroupGeneratedForItAreOne(t *testing.T) {
	generated := func(worker string) string {
		return strings.Replace(group, "annotations: {}", "labels: {topology.cluster.x-k8s.io/deployment-name: "+worker+"}", 1)
	}
	whole := ofClass + class("AWSMachineTemplate") + fleettest.Document("infrastructure", "AWSMachineTemplate", "t", "instanceType: m5.large")
	for name, c := range map[string]struct{ manifests, want string }{
		"the worker stays":              {whole + generated("a"), "a runs as w;"},
		"unless only the group is read": {ofClass + generated("a"), "w runs as w;"},
		"if neither is":                 {ofClass + strings.Replace(generated("a"), "kind: AWSMachineTemplate\n", "kind: Gone\n", 1), "a runs as w;"},
		"another worker's":              {whole + generated("b"), "a runs as a;w runs as w;"},
		"a plain group is no worker":    {demo + generated("v") + strings.ReplaceAll(group, "name: w", "name: v"), "w runs as w;v runs as v;"},
	} {
		got := ""
		for _, g := range fleettest.Inspect(t, c.manifests).Groups {
			got += g.Declared.Name + " runs as " + g.Declared.Running().Name + ";"
		}
		if got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAGroupThatSeveralRootsBuildCountsOnceForEachPlaceThatItRuns(t *testing.T) {
	base := files{"all/base/w.yaml": group + resource("v1", "ConfigMap", "name: c", ""), "all/base/kustomization.yaml": "resources: [w.yaml]"}
	large := fleettest.TypePatch("m5.4xlarge")
	flux := func(name, spec string) string { return fleettest.Flux(name, "all/base", spec) }
	over := func(fluxSpec, settings string) files {
		return files{"flux.yaml": flux("a", fluxSpec), "lab/kustomization.yaml": "resources: [../all/base]\n" + settings}
	}
	for name, c := range map[string]struct {
		repository files
		want       int
	}{
		"gathered, though Flux patches it":  {over(large, ""), 1},
		"though Flux renames it":            {over("namePrefix: a-, targetNamespace: a", ""), 1},
		"beside a patch of something else":  {over("", "patches: [{target: {kind: ConfigMap}, patch: '- {op: add, path: /spec, value: b}'}]"), 1},
		"an overlay with another type":      {over("", large), 2},
		"with another name":                 {over("", "namePrefix: lab-"), 2},
		"with another namespace":            {over("", "namespace: lab"), 2},
		"with the namespace that Flux sets": {over("targetNamespace: a", "namespace: a"), 1},
		"with a template of its own": {over("", "").With(files{
			"all/base/w.yaml": "---" + strings.Split(group, "---")[1], "lab/t.yaml": strings.Split(group, "---")[2],
			"lab/kustomization.yaml": "resources: [../all/base, t.yaml]",
		}), 2},
		"names that are not filled in": {files{
			"flux.yaml": flux("a", "") + flux("b", ""), "all/base/w.yaml": strings.ReplaceAll(group, "name: w", "name: '${W}'"),
		}, 2},
		"two objects on one path":  {files{"flux.yaml": flux("a", "") + flux("b", "")}, 1},
		"on nested paths":          {files{"flux.yaml": flux("a", "") + fleettest.Flux("b", "all", "")}, 1},
		"that differ on the type":  {files{"flux.yaml": flux("a", "") + flux("b", large)}, 2},
		"on the namespace":         {files{"flux.yaml": flux("a", "") + flux("b", "targetNamespace: b")}, 2},
		"on the cluster":           {files{"flux.yaml": flux("a", "") + flux("b", "kubeConfig: {secretRef: {name: b}}")}, 2},
		"in two clusters' folders": {files{"a/flux.yaml": flux("a", ""), "b/flux.yaml": flux("b", "")}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			if f := inspect(t, base.With(c.repository)); len(f.Groups) != c.want || len(f.Groups)+len(f.Repeats) != 2 {
				t.Errorf("got %s, and as repeats %s", keysOf(f.Groups), keysOf(f.Repeats))
			}
		})
	}
}

func TestAVariableReachesAGroupThroughARootThatIsBuiltAgain(t *testing.T) {
	from := func(name string) string {
		return "postBuild: {substituteFrom: [{kind: ConfigMap, name: " + name + "}]}"
	}
	f := inspect(t, files{
		"f.yaml":                  fleettest.Flux("vars", "vars", "") + fleettest.Flux("mid", "mid", from("one")),
		"vars/kustomization.yaml": "configMapGenerator: [{name: one, literals: [A=c5.large], options: {disableNameSuffixHash: true}}]",
		"mid/all.yaml":            resource("v1", "ConfigMap", "name: two", "data: {B: '${A}'}") + fleettest.Flux("leaf", "app", from("two")),
		"app/w.yaml":              strings.Replace(group, "m5.large", "'${B}'", 1),
	})
	if got := f.Groups[0].Declared.Types[0].Text; got != "c5.large" {
		t.Errorf("got %s", got)
	}
}

func TestACopyOfABootstrapInItsOwnFolderIsNoSecondRoot(t *testing.T) {
	sync := fleettest.Flux("f", "app", "")
	if f := inspect(t, files{"f.yaml": sync, "app/f.yaml": sync, "app/w.yaml": group}); len(f.Groups) != 1 {
		t.Errorf("got %s", keysOf(f.Groups))
	}
}
