package judge

import (
	"context"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgo "k8s.io/client-go/kubernetes/scheme"
	infrav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	eksbootstrapv1 "sigs.k8s.io/cluster-api-provider-aws/v2/bootstrap/eks/api/v1beta2"
	eksbootstraphooks "sigs.k8s.io/cluster-api-provider-aws/v2/bootstrap/eks/webhooks"
	eksv1 "sigs.k8s.io/cluster-api-provider-aws/v2/controlplane/eks/api/v1beta2"
	ekshooks "sigs.k8s.io/cluster-api-provider-aws/v2/controlplane/eks/webhooks"
	poolv1 "sigs.k8s.io/cluster-api-provider-aws/v2/exp/api/v1beta2"
	poolhooks "sigs.k8s.io/cluster-api-provider-aws/v2/exp/webhooks"
	capafeature "sigs.k8s.io/cluster-api-provider-aws/v2/feature"
	capahooks "sigs.k8s.io/cluster-api-provider-aws/v2/webhooks"
	bootstrapv1beta1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta1" //nolint:staticcheck // the CRDs still serve it
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	kcpv1beta1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta1" //nolint:staticcheck // the CRDs still serve it
	kcpv1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // the CRDs still serve it
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	runtimev1 "sigs.k8s.io/cluster-api/api/runtime/v1beta2"
	bootstraphooks "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	kcphooks "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/admission"
	kcpconversion "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/conversion"
	"sigs.k8s.io/cluster-api/core/reconcilers/clusterclass"
	topology "sigs.k8s.io/cluster-api/core/reconcilers/topology/cluster"
	"sigs.k8s.io/cluster-api/core/setup"
	corehooks "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/core/webhooks/conversion"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/cluster-api/util/index"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

func managerOptions(t *testing.T, options ctrl.Options) ctrl.Options {
	options.Scheme = runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(
		clientgo.AddToScheme, apiextensionsv1.AddToScheme, clusterv1.AddToScheme, clusterv1beta1.AddToScheme,
		bootstrapv1.AddToScheme, bootstrapv1beta1.AddToScheme, kcpv1.AddToScheme, kcpv1beta1.AddToScheme,
		infrav1.AddToScheme, poolv1.AddToScheme, eksv1.AddToScheme, eksbootstrapv1.AddToScheme, runtimev1.AddToScheme,
	)
	harness.Must(t, kinds.AddToScheme(options.Scheme))
	options.Client = setup.ManagerClientOptions()
	options.Controller.SkipNameValidation = new(true) // each test has a manager
	return options
}

// addUpstream sets up the webhooks and the topology controllers, with every gate on that a manifest may need.
func addUpstream(t *testing.T, manager ctrl.Manager) {
	harness.Must(t, feature.MutableGates.Set("ClusterTopology=true,MachineTaintPropagation=true,KubeadmBootstrapFormatIgnition=true"))
	harness.Must(t, capafeature.MutableGates.Set("BootstrapFormatIgnition=true"))
	latestVersion := func(_ context.Context, kind schema.GroupKind) (string, error) { return kind.Group + "/v1beta2", nil }
	conversion.SetAPIVersionGetter(latestVersion)
	kcpconversion.SetAPIVersionGetter(latestVersion)

	ctx, c := t.Context(), manager.GetClient()
	harness.Must(t, index.AddDefaultIndexes(ctx, manager))
	// No workload cluster exists, so this connects to none.
	workloads := clustercache.NewFakeEmptyClusterCache()
	for _, hook := range []interface{ SetupWebhookWithManager(ctrl.Manager) error }{
		&corehooks.ClusterClass{Client: c}, &corehooks.Cluster{Client: c, ClusterCacheReader: workloads},
		&corehooks.MachineSet{}, &corehooks.MachineDeployment{}, &corehooks.MachinePool{}, &corehooks.MachineHealthCheck{},
		&bootstraphooks.KubeadmConfig{}, &bootstraphooks.KubeadmConfigTemplate{},
		&kcphooks.KubeadmControlPlane{}, &kcphooks.KubeadmControlPlaneTemplate{},
		&capahooks.AWSMachine{}, &capahooks.AWSMachineTemplate{}, &capahooks.AWSCluster{}, &capahooks.AWSClusterTemplate{},
		&capahooks.AWSClusterControllerIdentity{}, &capahooks.AWSClusterRoleIdentity{}, &capahooks.AWSClusterStaticIdentity{},
		&poolhooks.AWSMachinePool{}, &poolhooks.AWSManagedMachinePool{}, &poolhooks.AWSFargateProfile{},
		&ekshooks.AWSManagedControlPlane{}, &ekshooks.AWSManagedControlPlaneTemplate{},
		&eksbootstraphooks.EKSConfig{}, &eksbootstraphooks.EKSConfigTemplate{},
	} {
		harness.Must(t, hook.SetupWebhookWithManager(manager))
	}
	options := controller.Options{MaxConcurrentReconciles: 4}
	harness.Must(t, (&clusterclass.Reconciler{Client: c}).SetupWithManager(ctx, manager, options))
	clusters := &topology.Reconciler{Client: c, APIReader: manager.GetAPIReader(), ClusterCache: workloads}
	harness.Must(t, clusters.SetupWithManager(ctx, manager, options))
}
