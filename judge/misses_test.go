package judge

import (
	"errors"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const inV1beta1 = "cluster.x-k8s.io/v1beta1"

// miss is a kind of refusal that check passes. It is known only where the manifests hold the text only, and not the text unless.
type miss struct{ name, reason, only, unless string }

// knownMisses names each refusal that check is known to pass, as docs/check.md does. Any other fails the judge.
var knownMisses = []miss{
	// check has no rule for these.
	{name: "load balancers", reason: `^AWSCluster: spec\.(secondaryC|c)ontrolPlaneLoadBalancer`},
	{name: "S3 bucket", reason: `^AWSCluster: spec\.s3Bucket`},
	{name: "EKS access", reason: `^AWSManagedControlPlane: spec\.(accessConfig|accessEntries|iamAuthenticatorConfig)`},
	{name: "variable's schema", reason: `^ClusterClass: spec\.variables\[.*\]\.schema`},
	{name: "variable's schema", reason: `Go struct field \w+\.spec\.variables\.schema`},
	{name: "list for a time", reason: `cannot unmarshal array into Go struct field \S+ of type string`},
	{name: "feature gate", reason: `only if the RuntimeSDK feature flag is enabled`},

	// It warns of these.
	{name: "possibly newer", reason: `strict decoding error: unknown field "[^"]*\.a"$`},
	{name: "possibly newer", reason: `Unsupported value: "text"`},
	{name: "worker's class", reason: `^Cluster: .*Class with name .* does not exist in ClusterClass`},

	// It expects an overlay or a defaulting webhook to mend these.
	{name: "absent block", reason: `\.(cidrBlocks|endpoints): Required value$`},
	{name: "absent field", reason: `^(EKSConfig|EKSConfigTemplate|KubeadmConfigTemplate): \S+: Required value$`},
	{name: "absent field", reason: `^AWSManagedControlPlane: spec\.oidcIdentityProviderConfig\.\w+: Required value$`},
	{name: "absent field", reason: `^Cluster: \S+Conditions\[\d+\]\.\w+: Required value$`, only: inV1beta1},
	{name: "empty under OnDelete", reason: `rollingUpdate in body should have at least 1 properties`, only: "type: OnDelete"},
	{name: "empty in v1beta1", reason: `should (be|have) at least 1 (chars|items|properties)`, only: inV1beta1},
	{name: "empty in v1beta1", reason: `one of definitions or external must be defined`, only: "definitions: []"},
}

// knownMiss is "" for a reason that has no name.
func knownMiss(reason, manifests string) string { return nameAmong(knownMisses, reason, manifests) }

func nameAmong(misses []miss, reason, manifests string) string {
	for _, miss := range misses {
		applies := strings.Contains(manifests, miss.only) && (miss.unless == "" || !strings.Contains(manifests, miss.unless))
		if applies && regexp.MustCompile(miss.reason).MatchString(reason) {
			return miss.name
		}
	}
	return ""
}

// reasonsOf splits a refusal into "kind: field: message", so that a known reason cannot hide another.
func reasonsOf(refusal error) []string {
	status, ok := errors.AsType[*apierrors.StatusError](refusal)
	if !ok || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return []string{refusal.Error()}
	}
	var reasons []string
	for _, cause := range status.ErrStatus.Details.Causes {
		if !strings.Contains(cause.Message, "some validation rules were not checked") { // it only follows another
			reasons = append(reasons, status.ErrStatus.Details.Kind+": "+cause.Field+": "+cause.Message)
		}
	}
	return reasons
}
