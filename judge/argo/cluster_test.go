package argo

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// argoModule is downloaded for its CRDs, and never compiled. The Makefile installs the same version.
const argoModule = "github.com/argoproj/argo-cd/v3@v3.4.3"

func crdPath(t *testing.T, name string) string {
	download := parsed("%s", succeed(t, t.TempDir(), "go", "mod", "download", "-json", argoModule))
	return filepath.Join(textAt(download, "Dir"), "manifests", "crds", name+"-crd.yaml")
}

// cluster is a kube-apiserver on loopback with Argo CD's CRDs and settings. No controller runs in it.
type cluster struct {
	client.Client
	kubeconfig string
}

func startCluster(t *testing.T) cluster {
	log.SetLogger(logr.Discard())
	env := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute}
	env.ControlPlane.Etcd = &envtest.Etcd{Path: harness.Need(t, "etcd")}
	server := env.ControlPlane.GetAPIServer()
	server.Path = harness.Need(t, "kube-apiserver")
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	env.CRDInstallOptions.MaxTime = time.Minute
	env.CRDDirectoryPaths = []string{crdPath(t, "application"), crdPath(t, "applicationset"), crdPath(t, "appproject")}
	config, err := env.Start()
	harness.Must(t, err)
	t.Cleanup(func() {
		// envtest kills a server that is slow to end, which says nothing of what it judged.
		if err := env.Stop(); err != nil {
			t.Log(err)
		}
	})
	config.QPS = -1
	c := cluster{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	harness.Must(t, os.WriteFile(c.kubeconfig, env.KubeConfig, 0o600))
	c.Client, err = client.New(config, client.Options{FieldValidation: "Strict"})
	harness.Must(t, err)
	for _, o := range settings(config) {
		harness.Must(t, c.Create(t.Context(), &unstructured.Unstructured{Object: o}))
	}
	return c
}

// settings registers the cluster under its loopback address, and turns off Argo CD's default one.
func settings(config *rest.Config) []object {
	const labelled = "namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}"
	access := object{"tlsClientConfig": object{"caData": config.CAData, "certData": config.CertData, "keyData": config.KeyData}}
	return []object{
		parsed("{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}"),
		parsed("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, %s}, data: {cluster.inClusterEnabled: 'false'}}", labelled),
		parsed("{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret, %s}}", labelled),
		parsed(`{apiVersion: v1, kind: Secret, stringData: {name: management, server: %q, config: %q},
  metadata: {name: management, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}}`, config.Host, jsonOf(access)),
		parsed(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default, namespace: argocd},
  spec: {sourceRepos: ['*'], destinations: [{name: '*', namespace: '*'}]}}`),
	}
}
