package update

import (
	"cmp"
	"encoding/json"
	"strings"

	k8sjson "sigs.k8s.io/json"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/schema"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

type block = map[string]any

// asStored gives a resource with the defaults of its CRD, and those of its webhook that a rule compares.
// A version that is no longer served is read as the one that is. It is nil for a kind with no CRD here.
func asStored(r *manifest.Resource) (stored any) {
	crd := cmp.Or(schema.Of(r.APIVersion, r.Kind), schema.Of(r.Group+"/v1beta2", r.Kind))
	root, isMap := r.Root().Value().(block)
	if crd == nil || !isMap {
		return nil
	}
	crd.DropNulls(root)
	crd.DropUnknown(root)
	switch spec := blockAt(root, "spec"); r.Kind {
	case "AWSManagedMachinePool":
		defaultEKSName(spec, "eksNodegroupName", r)
	case "AWSManagedControlPlane":
		defaultEKSName(spec, "eksClusterName", r)
	case "AWSCluster":
		defaultCluster(spec)
	case "AWSClusterTemplate":
		defaultCluster(blockAt(blockAt(spec, "template"), "spec"))
	}
	// Through JSON, a default's number gets the type that a manifest's has.
	encoded, _ := json.Marshal(crd.WithDefaults(root))
	_ = k8sjson.UnmarshalCaseSensitivePreserveInts(encoded, &stored)
	return stored
}

// isStored reports whether a resource was read from a cluster.
func isStored(r *manifest.Resource) bool {
	metadata := r.Get("metadata")
	return metadata.Get("uid").Exists() || metadata.Get("resourceVersion").Exists()
}

// blockAt adds the block if it is absent. What is written into the one for a placeholder is lost.
func blockAt(parent block, key string) block {
	setDefault(parent, key, block{})
	if found, ok := parent[key].(block); ok {
		return found
	}
	return block{}
}

func setDefault(parent block, key string, value any) {
	if parent[key] == nil || parent[key] == "" {
		parent[key] = value
	}
}

// defaultEKSName leaves open a name that depends on where the resource is applied, or that may be hashed.
func defaultEKSName(spec block, key string, r *manifest.Resource) {
	const mayBeHashed = 64
	name := r.Namespace + "_" + strings.ReplaceAll(r.Name, ".", "_")
	if r.Namespace == "" || len(name) >= mayBeHashed {
		name = unknown
	}
	setDefault(spec, key, name)
}

func defaultCluster(spec block) {
	setDefault(spec, "identityRef", block{"kind": "AWSClusterControllerIdentity", "name": "default"})
	setDefault(spec, "controlPlaneLoadBalancer", block{})

	network := blockAt(spec, "network")
	setDefault(network, "vpc", block{})
	setDefault(network, "cni", block{"cniIngressRules": []any{
		block{"description": "bgp (calico)", "protocol": "tcp", "fromPort": 179, "toPort": 179},
		block{"description": "IP-in-IP (calico)", "protocol": "4", "fromPort": -1, "toPort": 65535},
	}})

	bastion := blockAt(spec, "bastion")
	allowed := bastion["allowedCIDRBlocks"]
	listed, _ := allowed.([]any)
	if len(listed) == 0 && !isUnknown(allowed) && isZero(bastion["disableIngressRules"]) {
		bastion["allowedCIDRBlocks"] = []any{"0.0.0.0/0", "::/0"}
	}
}
