package flux

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var apiGroups = map[string]string{
	"Kustomization": "kustomize.toolkit.fluxcd.io",
	"HelmRelease":   "helm.toolkit.fluxcd.io",
	"HelmChart":     "source.toolkit.fluxcd.io",
	"GitRepository": "source.toolkit.fluxcd.io",
}

// inertSettings should change nothing. What a version lacks is pruned with the rest.
var inertSettings = map[string]string{
	"Kustomization": `{retryInterval: 1m, timeout: 5m, suspend: false, prune: true, deletionPolicy: Orphan, force: true, wait: true,
		healthChecks: [{kind: Deployment, name: web}], serviceAccountName: deployer, buildMetadata: [originAnnotations],
		healthCheckExprs: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, current: "true"}], validation: none}`,
	"HelmRelease": `{timeout: 5m, suspend: false, maxHistory: 3, storageNamespace: storage, serviceAccountName: deployer,
		persistentClient: false, driftDetection: {mode: enabled}, waitStrategy: {name: legacy}, rollback: {force: true},
		uninstall: {keepHistory: true}, install: {createNamespace: true, crds: Skip, remediation: {retries: 3}},
		upgrade: {force: true, cleanupOnFail: true, disableWait: true}}`,
	"HelmChart":     `{version: 9.x, reconcileStrategy: Revision, suspend: false}`,
	"GitRepository": `{secretRef: {name: git}, provider: generic, timeout: 1m, proxySecretRef: {name: proxy}, gitImplementation: go-git}`,
}

// declared is one of Flux's objects.
type declared struct {
	version         version
	namespace, name string
	spec            object
}

func (g *generator) declare(kind, versionName, namespace, name string, spec object) {
	spec["interval"] = "10m"
	inert := parsed("%s", inertSettings[kind])
	for _, key := range slices.Sorted(maps.Keys(inert)) {
		if spec[key] == nil && g.dice.IntN(5) == 0 {
			spec[key] = inert[key]
		}
	}
	g.declared = append(g.declared, declared{versionOf(kind, versionName), namespace, name, spec})
}

func fileOf(namespace, name string) string { return "cluster/" + namespace + "." + name + ".yaml" }

func (g *generator) writeDeclared() {
	for _, d := range g.declared {
		kind := d.version.kind
		o := &unstructured.Unstructured{Object: parsed("%s", yamlOf(object{"spec": d.spec}))}
		o.SetAPIVersion(apiGroups[kind] + "/" + d.version.name)
		o.SetKind(kind)
		o.SetNamespace(d.namespace)
		o.SetName(d.name)
		prune(under(o.Object, "spec"), field{kind: kind}, d.version.leaves())
		g.objects = append(g.objects, o)
		g.files[fileOf(d.namespace, d.name)] += "---\n" + yamlOf(o.Object)
	}
}

// prune removes the fields that the object's version does not have, as the API server would.
func prune(o object, at field, leaves []field) {
	for key := range o {
		child := at.child(key)
		if slices.Contains(leaves, child) {
			continue
		}
		if !slices.ContainsFunc(leaves, child.covers) {
			delete(o, key)
		}
		for _, below := range mapsUnder([]object{o}, key) {
			prune(below, child, leaves)
		}
	}
}
