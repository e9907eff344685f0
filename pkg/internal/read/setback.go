package read

import (
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// condition is one of any version of Cluster API's.
type condition struct {
	kind, reason, message string
	isFalse, isError      bool
}

// statusesOf has the status, and that of the other API version, which it carries along.
func statusesOf(r *manifest.Resource) []manifest.Field {
	status := r.Get("status")
	return []manifest.Field{status, status.Get("deprecated", "v1beta1"), status.Get("v1beta2")}
}

func conditionsOf(r *manifest.Resource) (conditions []condition) {
	for _, status := range statusesOf(r) {
		for _, c := range status.Get("conditions").Items() {
			isTrue, isKnown := c.Get("status").Bool()
			conditions = append(conditions, condition{
				kind: c.Get("type").Text(), reason: c.Get("reason").Text(), message: c.Get("message").Text(),
				isFalse: isKnown && !isTrue, isError: c.Get("severity").Text() == "Error",
			})
		}
	}
	return conditions
}

// tellsOfFailure leaves out the conditions that only repeat another, as most of Cluster API's own do of machines that are there already.
func (c condition) tellsOfFailure(r *manifest.Resource) bool {
	if c.kind == clusterv1.ScalingUpCondition {
		return strings.Contains(c.message, "blocked because")
	}
	isCause := c.kind == "MachinesCreated" || r.Group != nodegroup.CoreGroup && c.kind != clusterv1.ReadyCondition
	return isCause && c.isFalse && c.isError
}

// waits words the reasons for which CAPA has not asked EC2 yet.
var waits = map[string]string{
	"WaitingForClusterInfrastructure": "it waits for the cluster's infrastructure",
	"WaitingForBootstrapData":         "it waits for its bootstrap data",
	"WaitingForEKSControlPlane":       "it waits for the EKS control plane",
}

func setbackOf(r *manifest.Resource) (fleet.Setback, bool) {
	if !r.Get("status").Exists() || isLeaving(r) {
		return fleet.Setback{}, false
	}
	if message := failureOf(r); message != "" {
		return fleet.Setback{Resource: &r.Resource, Message: message, IsFailure: true}, true
	}
	message := waitOf(r)
	return fleet.Setback{Resource: &r.Resource, Message: message}, message != ""
}

func failureOf(r *manifest.Resource) string {
	for _, c := range conditionsOf(r) {
		if c.tellsOfFailure(r) {
			return strings.TrimSuffix(c.reason+": "+c.message, ": ")
		}
	}
	for _, status := range statusesOf(r) {
		if message := status.Get("failureMessage").Or(status.Get("errorMessage")).Text(); message != "" {
			return message
		}
	}
	// OpenShift tries again after an error that may pass, and tells of it here alone.
	for _, c := range r.Get("status", "providerStatus", "conditions").Items() {
		if c.Get("reason").Text() == "MachineCreationFailed" {
			return c.Get("message").Text()
		}
	}
	return ""
}

func waitOf(r *manifest.Resource) string {
	if r.Kind == "Machine" && r.Get("status", "phase").Text() == "Provisioned" {
		return "its instance runs, and no Node has joined yet"
	}
	for _, c := range conditionsOf(r) {
		if wait := waits[c.reason]; wait != "" && c.isFalse && r.Group != nodegroup.CoreGroup {
			return wait
		}
	}
	return ""
}

func isLeaving(r *manifest.Resource) bool { return r.Get("metadata", "deletionTimestamp").Exists() }

// isPastLaunch reports whether a Machine, which may be nil, has had its Node or is going away.
func isPastLaunch(machine *manifest.Resource) bool {
	return machine != nil && (machine.Get("status", "nodeRef").Exists() || isLeaving(machine))
}

// addOwnSetbacks takes those on a group itself, and on its pool.
func addOwnSetbacks(g *fleet.Group) {
	for _, r := range g.Declared.Running().Sources {
		if r.Kind == "Cluster" || isPart(r) {
			continue
		}
		if setback, ok := setbackOf(r); ok {
			g.Setbacks = append(g.Setbacks, setback)
		}
	}
}
