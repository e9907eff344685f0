package judge

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// management is a management cluster on loopback: kube-apiserver and etcd, the
// CRDs of CAPA and Cluster API, their webhooks, and the topology controllers.
type management struct {
	client.Client
	crds map[string]*apiextensionsv1.CustomResourceDefinition
	// answers has each dry run's answer, by the object's JSON. Most seeded groups share a sound part.
	answers sync.Map
}

type answer struct {
	admitted *unstructured.Unstructured
	err      error
}

const capaModule, capiModule = "sigs.k8s.io/cluster-api-provider-aws/v2", "sigs.k8s.io/cluster-api"

func moduleFolder(t *testing.T, module string) string {
	return strings.TrimSpace(succeed(t, "", "go", "list", "-m", "-f", "{{.Dir}}", module))
}

func startManagement(t *testing.T) *management {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	capa, capi := moduleFolder(t, capaModule), moduleFolder(t, capiModule)
	env := &envtest.Environment{UseExistingCluster: new(false), Scheme: runtime.NewScheme()}
	env.ControlPlane.Etcd = &envtest.Etcd{Path: harness.Need(t, "etcd")}
	server := env.ControlPlane.GetAPIServer()
	server.Path = harness.Need(t, "kube-apiserver")
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	env.ControlPlaneStartTimeout = 2 * time.Minute
	env.WebhookInstallOptions.LocalServingHost = "127.0.0.1"
	configs := []string{capa, capi + "/core", capi + "/bootstrap/kubeadm", capi + "/controlplane/kubeadm"}
	for i, config := range configs {
		addWebhooks(t, &env.WebhookInstallOptions, config+"/config/webhook/manifests.yaml", i)
	}
	restConfig, err := env.Start()
	harness.Must(t, err)
	t.Cleanup(func() {
		// envtest kills a server that is slow to end, which says nothing of what it judged.
		if err := env.Stop(); err != nil {
			t.Log(err)
		}
	})
	restConfig.QPS = -1
	restConfig.WarningHandler = rest.NoWarnings{}

	hooks := env.WebhookInstallOptions
	m := &management{crds: map[string]*apiextensionsv1.CustomResourceDefinition{}}
	for _, config := range configs {
		m.readCRDs(t, config+"/config/crd/bases", hooks)
	}
	_, err = envtest.InstallCRDs(restConfig, envtest.CRDInstallOptions{
		CRDs: slices.Collect(maps.Values(m.crds)), Scheme: runtime.NewScheme(), MaxTime: time.Minute,
	})
	harness.Must(t, err)
	manager, err := ctrl.NewManager(restConfig, managerOptions(t, ctrl.Options{
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir}),
	}))
	harness.Must(t, err)
	addUpstream(t, manager)
	stopped := make(chan error, 1)
	go func() { stopped <- manager.Start(t.Context()) }()
	t.Cleanup(func() { harness.Must(t, <-stopped) })
	await(t, "the webhooks", func() bool { return manager.GetWebhookServer().StartedChecker()(nil) == nil })
	m.Client, err = client.New(restConfig, client.Options{Scheme: manager.GetScheme(), FieldValidation: "Strict"})
	harness.Must(t, err)
	return m
}

func addWebhooks(t *testing.T, options *envtest.WebhookInstallOptions, path string, number int) {
	for document := range strings.SplitSeq(read(t, path), "---\n") {
		name := fmt.Sprint("judge-", number)
		if strings.Contains(document, "kind: MutatingWebhookConfiguration") {
			configuration := decode[admissionv1.MutatingWebhookConfiguration](t, document)
			configuration.Name = name
			options.MutatingWebhooks = append(options.MutatingWebhooks, &configuration)
		} else if strings.Contains(document, "kind: ValidatingWebhookConfiguration") {
			configuration := decode[admissionv1.ValidatingWebhookConfiguration](t, document)
			configuration.Name = name
			options.ValidatingWebhooks = append(options.ValidatingWebhooks, &configuration)
		}
	}
}

// readCRDs adds what the projects' kustomizations add: the contract labels, and the conversion webhook.
func (m *management) readCRDs(t *testing.T, folder string, hooks envtest.WebhookInstallOptions) {
	paths, _ := filepath.Glob(folder + "/*.yaml")
	for _, path := range paths {
		crd := decode[apiextensionsv1.CustomResourceDefinition](t, read(t, path))
		crd.Labels = map[string]string{"cluster.x-k8s.io/v1beta1": "v1beta2"}
		if !strings.Contains(folder, "provider-aws") {
			crd.Labels = map[string]string{"cluster.x-k8s.io/v1beta1": "v1beta1", "cluster.x-k8s.io/v1beta2": "v1beta2"}
			crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
				Strategy: apiextensionsv1.WebhookConverter,
				Webhook: &apiextensionsv1.WebhookConversion{
					ConversionReviewVersions: []string{"v1"},
					ClientConfig: &apiextensionsv1.WebhookClientConfig{
						URL: new(fmt.Sprintf("https://127.0.0.1:%d/convert", hooks.LocalServingPort)), CABundle: hooks.LocalServingCAData,
					},
				},
			}
		}
		m.crds[crd.Spec.Names.Kind] = &crd
	}
}

func (m *management) namespace(t *testing.T, name string) {
	harness.Must(t, client.IgnoreAlreadyExists(m.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})))
}

// refusal gives the first reason that one of the objects is not admitted, or the machine that a template would give.
func (m *management) refusal(t *testing.T, objects []object) error {
	for _, o := range objects {
		if err := m.admits(t, o); err != nil {
			return err
		}
		if o["kind"] == "AWSMachineTemplate" {
			if err := m.admits(t, madeFrom(o)); err != nil {
				return err
			}
		}
	}
	return nil
}

// madeFrom gives what Cluster API copies out of a template, and any other object as it is.
func madeFrom(o object) object {
	kind, isTemplate := strings.CutSuffix(o["kind"].(string), "Template")
	if !isTemplate {
		return o
	}
	spec, _, _ := unstructured.NestedFieldCopy(o, "spec", "template", "spec")
	return object{"apiVersion": o["apiVersion"], "kind": kind, "metadata": object{"name": "w"}, "spec": spec}
}

// inDefault gives a copy, in the default namespace.
func inDefault(o object) *unstructured.Unstructured {
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	u.SetNamespace("default")
	return u
}

func (m *management) admits(t *testing.T, o object) error { return m.dryRun(t, o).err }

// defaulted gives an object that is admitted, as it would be stored.
func (m *management) defaulted(t *testing.T, o object) object {
	a := m.dryRun(t, o)
	harness.Must(t, a.err)
	return a.admitted.DeepCopy().Object
}

func (m *management) dryRun(t *testing.T, o object) answer {
	key, err := json.Marshal(o)
	harness.Must(t, err)
	// A Cluster's answer depends on the classes that are stored.
	if known, ok := m.answers.Load(string(key)); ok && o["kind"] != "Cluster" {
		return known.(answer)
	}
	a := answer{admitted: inDefault(o)}
	a.err = m.Create(t.Context(), a.admitted, client.DryRunAll)
	if a.err != nil && strings.Contains(a.err.Error(), "failed calling webhook") {
		t.Fatal(a.err)
	}
	m.answers.Store(string(key), a)
	return a
}
