package check

import (
	"maps"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

func replicasWithBounds(p *pass, g *fleet.Group) {
	s := g.Declared.Scaling
	// Admission has no such rule for a pool.
	if g.Declared.Worker && g.Declared.Kind == "MachineDeployment" && s.Replicas.Text != "" && s.Min.Or(s.Max).Text != "" {
		p.report(s.Replicas.Place, "Cluster API rejects a worker with both replicas and a min or max size; remove replicas")
	}
}

func replicasInGit(p *pass, g *fleet.Group) {
	if s := g.Declared.Scaling; !g.Declared.Worker && s.Autoscaled() && s.Replicas.Text != "" && !g.Declared.Live {
		p.report(s.Replicas.Place, "each sync will undo the autoscaler's choice of replicas; remove the field")
	}
}

func replicasReset(p *pass, g *fleet.Group) {
	d := g.Declared
	isFixed := d.Scaling.PoolMin.Known() && d.Scaling.PoolMin.Text == d.Scaling.PoolMax.Text
	if d.Pool == nil || d.Scaling.ManagedBy.Text != "" || isFixed {
		return
	}
	tag := discoveryTag(d.Pool.Tags)
	// A cluster's tags may be meant for its other pools.
	if tag == "" && d.Cluster.Network != nil && !d.Scaling.Autoscaled() {
		tag = discoveryTag(d.Cluster.Network.Tags)
	}
	const cause = "the tag %s lets the autoscaler's aws provider size the pool, and CAPA will undo each change; "
	switch {
	case tag == "":
	case d.Scaling.Autoscaled():
		p.report(d.Place, cause+"remove the tag, or swap the size annotations for %s", tag, clusterv1.ReplicasManagedByAnnotation)
	default:
		p.report(d.Place, cause+"add the annotation %s: external-autoscaler", tag, clusterv1.ReplicasManagedByAnnotation)
	}
}

// discoveryTag gives a tag by which the aws provider finds groups: enabled, or the cluster's name.
func discoveryTag(tags map[string]declared.Value) string {
	const prefix = "k8s.io/cluster-autoscaler/"
	if enabled, isSet := tags[prefix+"enabled"]; isSet && enabled.Text != "false" {
		return prefix + "enabled"
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		name, isAutoscalers := strings.CutPrefix(key, prefix)
		if isAutoscalers && !strings.Contains(name, "/") && name != "enabled" {
			return key
		}
	}
	return ""
}
