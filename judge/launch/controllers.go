package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"k8s.io/client-go/tools/record"
	infrav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	eksbootstrapv1 "sigs.k8s.io/cluster-api-provider-aws/v2/bootstrap/eks/api/v1beta2"
	eksbootstrap "sigs.k8s.io/cluster-api-provider-aws/v2/bootstrap/eks/controllers"
	machines "sigs.k8s.io/cluster-api-provider-aws/v2/controllers"
	eksv1 "sigs.k8s.io/cluster-api-provider-aws/v2/controlplane/eks/api/v1beta2"
	poolv1 "sigs.k8s.io/cluster-api-provider-aws/v2/exp/api/v1beta2"
	pools "sigs.k8s.io/cluster-api-provider-aws/v2/exp/controllers"
	"sigs.k8s.io/cluster-api-provider-aws/v2/pkg/cloud/scope"
	"sigs.k8s.io/cluster-api-provider-aws/v2/pkg/cloud/services/network"
	"sigs.k8s.io/cluster-api/util/deprecated/v1beta1/conditions" //nolint:staticcheck // CAPA's own
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// launch takes a scene through the network, the bootstrap data and the machines, as far as it gets.
func (c *cloud) launch(s scene) outcome {
	defer c.server.CloseClientConnections() // CAPA keeps each trial's clients for good
	c.with(func(a *account) {
		*a = account{}
		for _, listed := range s.listedSubnets() {
			a.provide(listed.GetResourceID(), listed.AvailabilityZone, listed.Tags)
		}
	})
	if err := guarded(func() error { return s.reconcileNetwork(c.server.URL) }); err != nil {
		return outcome{Refusal: "network: " + err.Error()}
	}
	if err := guarded(func() error { return s.reconcile(s.eksConfig) }); err != nil {
		return outcome{Refusal: "bootstrap: " + err.Error()}
	}
	c.with(func(a *account) {
		for _, id := range s.namedSubnets() {
			a.provide(id, s.failureDomain, nil)
		}
	})
	err := guarded(func() error { return s.reconcile(s.machines) })
	var o outcome
	c.with(func(a *account) { o.Request = a.request })
	if o.Request == nil {
		o.Refusal = cmp.Or(err, errors.New("CAPA asks for nothing")).Error()
	}
	return o
}

// guarded takes a panic for a refusal. A manager recovers from it, and the group never launches.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("CAPA panics: %v", cause)
		}
	}()
	return run()
}

// reconcileNetwork has CAPA make or find the VPC and its subnets.
func (s scene) reconcileNetwork(standIn string) (err error) {
	var cluster interface {
		scope.NetworkScope
		Close() error
	}
	switch o := s.network.(type) {
	case *infrav1.AWSCluster:
		cluster, err = scope.NewClusterScope(scope.ClusterScopeParams{Client: s, Cluster: s.cluster, AWSCluster: o})
	case *eksv1.AWSManagedControlPlane:
		cluster, err = scope.NewManagedControlPlaneScope(scope.ManagedControlPlaneScopeParams{Client: s, Cluster: s.cluster, ControlPlane: o})
		o.Status.Ready = true
		conditions.MarkTrue(o, eksv1.EKSControlPlaneReadyCondition)
	}
	if err != nil {
		return err
	}
	if endpoint := cluster.Session().BaseEndpoint; endpoint == nil || *endpoint != standIn {
		log.Fatal("CAPA's clients would not call the stand-in")
	}
	// CAPA learns that a subnet is at the edge only when it finds it again.
	passes := 1
	if cluster.VPC().ID == "" {
		passes = 2
	}
	for range passes {
		if err := network.NewService(cluster).ReconcileNetwork(); err != nil && !strings.Contains(err.Error(), errEnough.Error()) {
			return err
		}
	}
	// The rest of the cluster's controller would make these.
	cluster.Network().APIServerELB.DNSName = s.cluster.Spec.ControlPlaneEndpoint.Host
	cluster.Network().SecurityGroups = map[infrav1.SecurityGroupRole]infrav1.SecurityGroup{}
	for _, role := range []infrav1.SecurityGroupRole{
		infrav1.SecurityGroupNode, infrav1.SecurityGroupLB, infrav1.SecurityGroupEKSNodeAdditional, eksv1.SecurityGroupCluster,
	} {
		cluster.Network().SecurityGroups[role] = infrav1.SecurityGroup{ID: "sg-1"}
	}
	must(cluster.Close())
	return nil
}

// reconcile runs an object's controller, if there is an object.
func (s scene) reconcile(o client.Object) error {
	events := &record.FakeRecorder{}
	var controller reconcile.Reconciler
	switch o.(type) {
	case *eksbootstrapv1.EKSConfig: //nolint:staticcheck // the CRDs still serve it
		controller = &eksbootstrap.EKSConfigReconciler{Client: s, Scheme: scheme}
	case *eksbootstrapv1.NodeadmConfig:
		controller = &eksbootstrap.NodeadmConfigReconciler{Client: s, Scheme: scheme}
	case *infrav1.AWSMachine:
		controller = &machines.AWSMachineReconciler{Client: s, Recorder: events}
	case *poolv1.AWSMachinePool:
		controller = &pools.AWSMachinePoolReconciler{Client: s, Recorder: events}
	case *poolv1.AWSManagedMachinePool:
		controller = &pools.AWSManagedMachinePoolReconciler{Client: s, Recorder: events}
	default:
		return nil
	}
	// The first pass may only set a condition.
	for range 2 {
		if _, err := controller.Reconcile(context.Background(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(o)}); err != nil {
			return err
		}
	}
	return nil
}
