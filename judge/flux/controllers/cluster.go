package controllers

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Object is a resource of any kind.
type Object = *unstructured.Unstructured

// ID tells an object from every other in its cluster.
func ID(o Object) string {
	return o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName()
}

// IsFlux says whether the object is of one of Flux's own kinds.
func IsFlux(o Object) bool {
	return strings.HasSuffix(o.GroupVersionKind().Group, ".toolkit.fluxcd.io")
}

// Cluster is the objects that the controllers can read.
type Cluster []Object

// with gives the cluster after the objects are applied to it.
func (c Cluster) with(objects ...Object) Cluster {
	c = slices.Clone(c)
	for _, o := range objects {
		place := slices.IndexFunc(c, func(held Object) bool { return ID(held) == ID(o) })
		if place < 0 {
			c = append(c, o)
		} else {
			c[place] = o
		}
	}
	return c
}

func (c Cluster) get(kind, namespace, name string, into any) error {
	for _, o := range c {
		if o.GetKind() == kind && o.GetNamespace() == namespace && o.GetName() == name {
			return decode(o, into)
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, name)
}

func decode(o Object, into any) error {
	return runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, into)
}

// settingsClient has the one method that Flux's libraries call, to read a ConfigMap or a Secret.
type settingsClient struct {
	client.Client
	cluster Cluster
}

func (c settingsClient) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if _, isSecret := into.(*corev1.Secret); isSecret {
		return c.cluster.get("Secret", key.Namespace, key.Name, into)
	}
	return c.cluster.get("ConfigMap", key.Namespace, key.Name, into)
}
