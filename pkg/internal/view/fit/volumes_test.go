package fit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

const inZoneA = "labels: topology.kubernetes.io/zone=us-east-1a"

func claimingData() string {
	return pod(idle + ", volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]")
}

func verdictOn(t *testing.T, workloads, groups string, options fit.Options) fit.Verdict {
	t.Helper()
	return answerTo(t, workloads, groups, options).Workloads[0].Groups[0].Verdict
}

// The conditions are those of FindMatchingVolume, in k8s.io/component-helpers.
func TestAClaimTakesOnlyAFreeVolumeThatSuitsIt(t *testing.T) {
	const affinity = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}"
	inZone := func(zone string) string { return fmt.Sprintf(affinity, "topology.kubernetes.io/zone", zone) }
	volume := resource("v1", "PersistentVolume", "name: pv, labels: {tier: fast}",
		"spec: {storageClassName: s, capacity: {storage: 10Gi}, accessModes: [ReadWriteOnce], "+inZone("us-east-1a")+"}, status: {phase: Available}")
	claim := resource("v1", "PersistentVolumeClaim", "name: data",
		"spec: {storageClassName: s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}, selector: {matchLabels: {tier: fast}}}")
	const byHand = "provisioner: kubernetes.io/no-provisioner"
	class := resource("storage.k8s.io/v1", "StorageClass", "name: s", byHand+", volumeBindingMode: WaitForFirstConsumer")
	const onlyInB = "provisioner: ebs.csi.aws.com, allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [us-east-1b]}]}]"
	for name, c := range map[string]struct {
		edits []string
		want  fit.Verdict
	}{
		"it suits":                    {nil, fit.Yes},
		"on any node":                 {[]string{inZone("us-east-1a"), ""}, fit.Yes},
		"as git has it":               {[]string{"status: {phase: Available}", ""}, fit.Yes},
		"in another zone":             {[]string{"[us-east-1a]", "[us-east-1b]"}, fit.No},
		"on a host":                   {[]string{inZone("us-east-1a"), fmt.Sprintf(affinity, "kubernetes.io/hostname", "a")}, fit.No},
		"too small":                   {[]string{"10Gi", "4Gi"}, fit.No},
		"of another class":            {[]string{"s, capacity", "t, capacity"}, fit.No},
		"released":                    {[]string{"Available", "Released"}, fit.No},
		"held for another claim":      {[]string{"capacity:", "claimRef: {name: other}, capacity:"}, fit.No},
		"being deleted":               {[]string{"name: pv", "name: pv, deletionTimestamp: '2026-01-01T00:00:00Z'"}, fit.No},
		"a block device":              {[]string{"capacity:", "volumeMode: Block, capacity:"}, fit.No},
		"another access mode":         {[]string{"[ReadWriteOnce], resources", "[ReadWriteMany], resources"}, fit.No},
		"other labels":                {[]string{"labels: {tier: fast}", "labels: {tier: slow}"}, fit.No},
		"where the class makes none":  {[]string{byHand, onlyInB}, fit.Yes},
		"and it does not suit either": {[]string{byHand, onlyInB, "10Gi", "4Gi"}, fit.No},
	} {
		given := strings.NewReplacer(c.edits...).Replace(claimingData() + claim + volume + class)
		if got := verdictOn(t, given, m5(sized+", "+capacity+inZoneA).String(), asIs); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAVolumesLabelsAreHeldAgainstTheNode(t *testing.T) {
	labelled := func(labels string) string {
		return claimingData() + resource("v1", "PersistentVolume", "name: pv, labels: {"+labels+"}", "spec: {claimRef: {name: data}}")
	}
	const zone, unconfirmed = "topology.kubernetes.io/zone", "yes | unconfirmed: the node may start where the volume pv is not"
	pinned := m5(sized + ", " + capacity + inZoneA)
	pinned.MachineSpec = "failureDomain: us-east-1a"
	eachQuestion(t, asIs, map[string]question{
		"either of two": {labelled(zone + ": us-east-1b__us-east-1a"), pinned.String(), "yes"},
		"an empty part": {labelled(zone + ": us-east-1b__"), pinned.String(), "yes"},
		"another zone": {labelled(zone + ": us-east-1b"), pinned.String(), `no | volume pv: needs ` + zone + `=us-east-1b, has "us-east-1a"` +
			" => keep a group to the zone of the volume pv, with the label that it asks for"},
		"a node with no place": {labelled(zone + ": us-east-1b"), m5(sized).String(), unconfirmed},
	})
}

func TestABadSelectorOfAClaimNamesItsPlace(t *testing.T) {
	given := claimingData() +
		resource("v1", "PersistentVolumeClaim", "name: data", "spec: {storageClassName: s, selector: {matchExpressions: [{key: a, operator: Like}]}}") +
		resource("storage.k8s.io/v1", "StorageClass", "name: s", "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer")
	_, err := try(t, given, fleettest.Group{Machine: "instanceType: m5.large"}.String(), asIs)
	if err == nil || !strings.Contains(err.Error(), "spec.selector") || !strings.Contains(err.Error(), "Like") {
		t.Errorf("got %v", err)
	}
}

func TestAClaimThatWasMadeFromATemplateIsUsed(t *testing.T) {
	const affinity = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}"
	volumeOf := func(claim, key, value, phase string) string {
		spec := "claimRef: {name: " + claim + "}, " + fmt.Sprintf(affinity, key, value)
		return resource("v1", "PersistentVolume", "name: "+claim, "spec: {"+spec+"}, status: {phase: "+phase+"}")
	}
	in := func(claim, zone string) string { return volumeOf(claim, "topology.kubernetes.io/zone", zone, "Bound") }
	class := func(provisioner string) string {
		return resource("storage.k8s.io/v1", "StorageClass", "name: s", "provisioner: "+provisioner+", volumeBindingMode: WaitForFirstConsumer")
	}
	byHand, onDemand := class("kubernetes.io/no-provisioner"), class("ebs.csi.aws.com")
	set := func(settings string) string {
		const templates = "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: s}}]"
		return resource("apps/v1", "StatefulSet", "name: db", "spec: {"+settings+templates+", template: {spec: {"+idle+"}}}")
	}
	const scratch = "volumes: [{name: e, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: s}}}}]"
	ephemeral := resource("v1", "Pod", "name: p", "spec: {"+idle+", "+scratch+"}")
	boundClaim := resource("v1", "PersistentVolumeClaim", "name: data-db-0", "spec: {volumeName: other}")
	byAnnotation := resource("v1", "PersistentVolume", "name: old, annotations: {volume.beta.kubernetes.io/storage-class: s}", "spec: {}")
	for name, c := range map[string]struct {
		given string
		want  fit.Verdict
	}{
		"a bound one":                {set("") + byHand + in("data-db-0", "us-east-1a"), fit.Yes},
		"in another zone":            {set("") + onDemand + in("data-db-0", "us-east-1c"), fit.No},
		"the next pod has none":      {set("replicas: 2, ") + byHand + in("data-db-0", "us-east-1a"), fit.No},
		"ordinals from 5":            {set("replicas: 2, ordinals: {start: 5}, ") + byHand + in("data-db-6", "us-east-1a"), fit.Yes},
		"a released one":             {set("") + byHand + volumeOf("data-db-0", "topology.kubernetes.io/zone", "us-east-1a", "Released"), fit.No},
		"one on a host":              {set("") + onDemand + volumeOf("data-db-0", "kubernetes.io/hostname", "a", "Bound"), fit.No},
		"a class by annotation":      {set("") + byHand + byAnnotation, fit.Yes},
		"an ephemeral one":           {ephemeral + onDemand + in("p-e", "us-east-1b"), fit.No},
		"whose pod has another name": {strings.Replace(set(""), "template: {spec: {", "template: {spec: {"+scratch+", ", 1) + onDemand + in("db-e", "us-east-1b"), fit.Yes},
		"the claim's own word wins":  {set("") + onDemand + boundClaim + in("other", "us-east-1a") + in("data-db-0", "us-east-1c"), fit.Yes},
		"that is yet to be made":     {ephemeral + onDemand, fit.Yes},
	} {
		if got := verdictOn(t, c.given, m5(sized+", "+capacity+inZoneA).String(), asIs); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
