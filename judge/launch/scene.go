package main

import (
	"cmp"
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	clienttesting "k8s.io/client-go/testing"
	infrav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	eksbootstrapv1 "sigs.k8s.io/cluster-api-provider-aws/v2/bootstrap/eks/api/v1beta2"
	eksv1 "sigs.k8s.io/cluster-api-provider-aws/v2/controlplane/eks/api/v1beta2"
	poolv1 "sigs.k8s.io/cluster-api-provider-aws/v2/exp/api/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

var scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(
		corev1.AddToScheme, clusterv1.AddToScheme, infrav1.AddToScheme, poolv1.AddToScheme, eksv1.AddToScheme, eksbootstrapv1.AddToScheme,
	)
	must(kinds.AddToScheme(s))
	return s
}()

var decoder = serializer.NewCodecFactory(scheme).UniversalDeserializer()

// scene is a trial as CAPA's controllers meet it, with what Cluster API's would add.
type scene struct {
	client.Client
	cluster                      *clusterv1.Cluster
	network, machines, eksConfig client.Object
	failureDomain                string
}

// kubeconfig is where a NodeadmConfig gets the cluster's certificate. Nothing connects with it.
const kubeconfig = `{clusters: [{name: demo, cluster: {server: "https://127.0.0.1:1", certificate-authority-data: Y2E=}}]}`

func sceneOf(t trial, namespace string) scene {
	s := scene{cluster: clusterOf(t), network: typed(t.Network), machines: typed(t.Machines)}
	owner, kind := ownerOf(t.Group)
	if machine, ok := owner.(*clusterv1.Machine); ok {
		s.failureDomain = machine.Spec.FailureDomain
	}
	owners := []metav1.OwnerReference{{APIVersion: clusterv1.GroupVersion.String(), Kind: kind, Name: owner.GetName()}}
	s.machines.SetOwnerReferences(owners)
	withStatus := []client.Object{s.network, s.machines}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "w"}, Data: map[string][]byte{"value": t.UserData, "format": []byte(t.Format)}}
	if t.EKSConfig != nil {
		s.eksConfig = typed(t.EKSConfig)
		s.eksConfig.SetOwnerReferences(owners)
		withStatus = append(withStatus, s.eksConfig)
		secret.Name, secret.Data["value"] = "demo-kubeconfig", []byte(kubeconfig)
	}
	stored := append([]client.Object{s.cluster, owner, secret}, withStatus...)
	for _, o := range stored {
		o.SetNamespace(namespace)
		o.SetManagedFields(nil)
	}
	// The default tracker follows who owns each field, which is slow.
	builder := fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(clienttesting.NewObjectTracker(scheme, decoder))
	s.Client = builder.WithObjects(stored...).WithStatusSubresource(withStatus...).Build()
	return s
}

// Get names the kind, as a manager's cache does. CAPA tells EKS by it.
func (s scene) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	if err := s.Client.Get(ctx, key, o, options...); err != nil {
		return err
	}
	kind, err := s.GroupVersionKindFor(o)
	o.GetObjectKind().SetGroupVersionKind(kind)
	return err
}

func clusterOf(t trial) *clusterv1.Cluster {
	c := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "demo"}}
	c.Spec.InfrastructureRef.Name = "demo"
	c.Spec.ControlPlaneEndpoint.Host = "api.invalid"
	c.Status.Initialization.InfrastructureProvisioned = new(true)
	c.Status.Initialization.ControlPlaneInitialized = new(true)
	if t.Network["kind"] == eksv1.AWSManagedControlPlaneKind {
		c.Spec.ControlPlaneRef = clusterv1.ContractVersionedObjectReference{Kind: eksv1.AWSManagedControlPlaneKind, Name: "demo"}
	}
	return c
}

// ownerOf gives a MachinePool, or a Machine of another group. It reads what both API versions spell alike.
func ownerOf(group object) (owner client.Object, kind string) {
	var spec struct {
		Replicas       *int32
		FailureDomains []string
		Template       struct {
			Spec struct{ Version, FailureDomain string }
		}
	}
	must(json.Unmarshal(jsonOf(group["spec"]), &spec))
	metadata := metav1.ObjectMeta{Name: "w", Labels: map[string]string{clusterv1.ClusterNameLabel: "demo"}}
	machine := clusterv1.MachineSpec{ClusterName: "demo", Version: spec.Template.Spec.Version, FailureDomain: spec.Template.Spec.FailureDomain}
	machine.Bootstrap.DataSecretName = new("w")
	if group["kind"] != "MachinePool" {
		return &clusterv1.Machine{ObjectMeta: metadata, Spec: machine}, "Machine"
	}
	pool := clusterv1.MachinePoolSpec{ClusterName: "demo", Replicas: spec.Replicas, FailureDomains: spec.FailureDomains}
	pool.Template.Spec = machine
	return &clusterv1.MachinePool{ObjectMeta: metadata, Spec: pool}, "MachinePool"
}

func jsonOf(value any) []byte {
	data, err := json.Marshal(value)
	must(err)
	return data
}

func typed(o object) client.Object {
	decoded, _, err := decoder.Decode(jsonOf(o), nil, nil)
	must(err)
	return decoded.(client.Object)
}

// listedSubnets are those that exist before CAPA runs.
func (s scene) listedSubnets() infrav1.Subnets {
	var listed infrav1.NetworkSpec
	switch o := s.network.(type) {
	case *infrav1.AWSCluster:
		listed = o.Spec.NetworkSpec
	case *eksv1.AWSManagedControlPlane:
		listed = o.Spec.NetworkSpec
	}
	if listed.VPC.ID == "" {
		return nil
	}
	return listed.Subnets
}

// namedSubnets are the ids that the group names.
func (s scene) namedSubnets() (ids []string) {
	var references []infrav1.AWSResourceReference
	switch o := s.machines.(type) {
	case *infrav1.AWSMachine:
		references = append(references, *cmp.Or(o.Spec.Subnet, &infrav1.AWSResourceReference{}))
	case *poolv1.AWSMachinePool:
		references = o.Spec.Subnets
	case *poolv1.AWSManagedMachinePool:
		ids = o.Spec.SubnetIDs
	}
	for _, reference := range references {
		if reference.ID != nil {
			ids = append(ids, *reference.ID)
		}
	}
	return ids
}
