//go:build integration

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

// apiServer is a real kube-apiserver and its etcd, on loopback.
type apiServer struct {
	url, kubeconfig string
	client          *http.Client
}

const adminToken = "test-token"

func startAPIServer(t *testing.T) *apiServer {
	testserver.Need(t, "etcd", "kube-apiserver")
	dir := t.TempDir()
	etcd := testserver.FreeAddress(t)
	peer := testserver.FreeAddress(t)
	address := testserver.FreeAddress(t)
	testserver.Start(t, etcd, exec.Command("etcd", "--data-dir", dir+"/etcd", "--listen-client-urls", "http://"+etcd, "--advertise-client-urls", "http://"+etcd,
		"--listen-peer-urls", "http://"+peer, "--initial-advertise-peer-urls", "http://"+peer, "--initial-cluster", "default=http://"+peer))

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	must(t, err)
	write(t, dir+"/key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded})))
	write(t, dir+"/tokens.csv", adminToken+",admin,1,system:masters\n")
	_, port, _ := strings.Cut(address, ":")
	testserver.Start(t, address, exec.Command("kube-apiserver", "--etcd-servers=http://"+etcd, "--cert-dir="+dir,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+port, "--endpoint-reconciler-type=none",
		"--token-auth-file="+dir+"/tokens.csv", "--service-cluster-ip-range=10.0.0.0/24", "--service-account-issuer=test",
		"--service-account-key-file="+dir+"/key.pem", "--service-account-signing-key-file="+dir+"/key.pem",
		// No controller runs to make service accounts, or to take the not-ready taint off.
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"))

	authority := x509.NewCertPool()
	authority.AppendCertsFromPEM([]byte(read(t, dir, "apiserver.crt")))
	s := &apiServer{"https://" + address, dir + "/kubeconfig", &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority}}}}
	write(t, s.kubeconfig, fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: %q, certificate-authority: apiserver.crt}}], users: [{name: u, user: {token: %s}}]}`, s.url, adminToken))
	s.await(t, "/readyz")
	return s
}

func (s *apiServer) request(t *testing.T, method, path, body string) (int, []byte) {
	t.Helper()
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	must(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/yaml"}}
	response, err := s.client.Do(request)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, answer
}

func (s *apiServer) await(t *testing.T, path string) {
	testserver.Await(t, path, func() bool {
		status, _ := s.request(t, http.MethodGet, path, "")
		return status == http.StatusOK
	})
}

// create gives the object as it was stored.
func (s *apiServer) create(t *testing.T, path, manifest string) string {
	t.Helper()
	status, answer := s.request(t, http.MethodPost, path+"?fieldValidation=Strict", manifest)
	if status != http.StatusCreated {
		t.Fatalf("%s: %s\n%.3000s", path, answer, manifest)
	}
	return string(answer)
}

// clusterAPICRDs fetches the release whose types go.mod has.
func clusterAPICRDs(t *testing.T) string {
	version := strings.TrimSpace(succeed(t, "", "", "go", "list", "-m", "-f", "{{.Version}}", "sigs.k8s.io/cluster-api/api"))
	var module struct{ Dir string }
	must(t, json.Unmarshal([]byte(succeed(t, t.TempDir(), "", "go", "mod", "download", "-json", "sigs.k8s.io/cluster-api@"+version)), &module))
	return filepath.Join(module.Dir, "core", "config", "crd", "bases")
}

func TestIntegrationClusterAPIAcceptsOurOutput(t *testing.T) {
	withKustomize(t)
	s, crds := startAPIServer(t), clusterAPICRDs(t)
	plurals := map[string]string{"Cluster": "clusters", "ClusterClass": "clusterclasses", "MachineDeployment": "machinedeployments", "MachineSet": "machinesets", "MachinePool": "machinepools"}
	for _, plural := range plurals {
		s.create(t, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", read(t, crds, "cluster.x-k8s.io_"+plural+".yaml"))
		s.await(t, "/apis/cluster.x-k8s.io/v1beta2/"+plural)
	}
	s.create(t, "/api/v1/namespaces", "metadata: {name: prod}")
	output := succeed(t, inRepository(), "", kustomizeBuild("kustomization-example")...) + "---\n" +
		annotate(t, read(t, inRepository("testdata/integration/fleet.yaml")), "--ebs-csi")
	annotated := 0
	for manifest := range strings.SplitSeq(output, "---\n") {
		o := documents[object](t, manifest)[0]
		if plurals[o.Kind] == "" {
			continue
		}
		apiVersion := documents[map[string]any](t, manifest)[0]["apiVersion"]
		stored := s.create(t, fmt.Sprintf("/apis/%s/namespaces/prod/%s", apiVersion, plurals[o.Kind]), manifest)
		if strings.Contains(stored, `"`+prefix+`cpu":"`) {
			annotated++
		}
	}
	if annotated != 7 { // the example's two groups, and the fleet's five
		t.Errorf("%d stored objects have our annotations", annotated)
	}
}
