package read

import (
	"fmt"
	"maps"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func readNode(r *manifest.Resource, cluster *finding.Resource) *fleet.Node {
	status := r.Get("status")
	n := &fleet.Node{
		Name:             r.Name,
		Place:            r.Root().Place(),
		Cluster:          cluster,
		ClusterName:      statedCluster(r),
		ClusterNamespace: r.Annotation(clusterv1.ClusterNamespaceAnnotation),
		Labels:           r.Get("metadata", "labels").TextMap(),
		Capacity:         status.Get("capacity").TextMap(),
		Allocatable:      status.Get("allocatable").TextMap(),
		KubeletVersion:   status.Get("nodeInfo", "kubeletVersion").Text(),
		OS:               status.Get("nodeInfo", "operatingSystem").Text(),
		Image:            status.Get("nodeInfo", "osImage").Text(),
	}
	n.Cordoned, _ = r.Get("spec", "unschedulable").Bool()
	n.NotReady = slices.ContainsFunc(status.Get("conditions").Items(), func(condition manifest.Field) bool {
		isTrue, _ := condition.Get("status").Bool()
		return condition.Get("type").Text() == "Ready" && !isTrue
	})
	for _, item := range r.Get("spec", "taints").Items() {
		n.Taints = append(n.Taints, nodegroup.TaintAt(item))
	}
	return n
}

// whyUnreadable is empty for a Node whose figures can be used.
func whyUnreadable(n *fleet.Node) string {
	if len(n.Allocatable) == 0 {
		return "it has no status.allocatable"
	}
	for _, name := range slices.Sorted(maps.Keys(n.Allocatable)) {
		if _, ok := node.ParseQuantity(n.Allocatable[name]); !ok {
			return fmt.Sprintf("its allocatable %s, %q, is not a quantity", name, n.Allocatable[name])
		}
	}
	return ""
}
