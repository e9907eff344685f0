package read

import (
	"cmp"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// owners tells which cluster a resource with no reference to one belongs to: a
// Node, a Karpenter NodePool, a Deployment.
type owners struct {
	all     []*fleet.Cluster
	named   map[string][]*fleet.Cluster
	inScope map[string][]*fleet.Cluster
}

func newOwners() *owners {
	return &owners{named: map[string][]*fleet.Cluster{}, inScope: map[string][]*fleet.Cluster{}}
}

func (o *owners) add(c *fleet.Cluster) {
	o.all = append(o.all, c)
	o.named[c.Resource.Name] = append(o.named[c.Resource.Name], c)
	if c.EKSName != "" && c.EKSName != c.Resource.Name {
		o.named[c.EKSName] = append(o.named[c.EKSName], c)
	}
	for _, scope := range manifest.Scopes(c.Resource.File) {
		o.inScope[scope] = append(o.inScope[scope], c)
	}
}

// mayOwn reports whether a resource could belong to one of these clusters.
func (o *owners) mayOwn(r *manifest.Resource) bool {
	if name := statedCluster(r); name != "" {
		return o.named[name] != nil
	}
	return o.all != nil
}

func statedCluster(r *manifest.Resource) string {
	labels := r.Get("metadata", "labels")
	labelled := cmp.Or(labels.Get(clusterv1.ClusterNameLabel).Text(), labels.Get("alpha.eksctl.io/cluster-name").Text())
	return cmp.Or(labelled, r.Annotation(clusterv1.ClusterNameAnnotation))
}

// of gives the cluster that a resource names, or else the only cluster in the
// nearest file or folder that has any. It is nil if the input cannot tell.
func (o *owners) of(r *manifest.Resource) *fleet.Cluster {
	if name := statedCluster(r); name != "" {
		return nearest(r, o.named[name])
	}
	// The discovery tag is the cluster's name by convention only.
	if tagged := o.named[discoveryTag(r)]; tagged != nil {
		return nearest(r, tagged)
	}
	for _, scope := range manifest.Scopes(r.File) {
		if near := o.inScope[scope]; near != nil {
			return only(near)
		}
	}
	return only(o.all)
}

func nearest(r *manifest.Resource, candidates []*fleet.Cluster) *fleet.Cluster {
	for _, scope := range manifest.Scopes(r.File) {
		outside := func(c *fleet.Cluster) bool { return !slices.Contains(manifest.Scopes(c.Resource.File), scope) }
		if near := slices.DeleteFunc(slices.Clone(candidates), outside); len(near) > 0 {
			return only(near)
		}
	}
	return only(candidates)
}

func only[T any](items []*T) *T {
	if len(items) != 1 {
		return nil
	}
	return items[0]
}

func discoveryTag(r *manifest.Resource) string {
	const key = "karpenter.sh/discovery"
	for _, term := range r.Get("spec", "subnetSelectorTerms").Items() {
		if tag := term.Get("tags", key).Text(); tag != "" {
			return tag
		}
	}
	return r.Get("spec", "subnetSelector", key).Text()
}
