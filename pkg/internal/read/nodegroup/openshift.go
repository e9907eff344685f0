package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const (
	openShiftMinSize = "machine.openshift.io/cluster-api-autoscaler-node-group-min-size"
	openShiftMaxSize = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
)

func (r *Reader) openShiftMachineSet(resource *manifest.Resource) Contents {
	template := resource.Get("spec", "template")
	provider := template.Get("spec", "providerSpec", "value")
	// The kind is the same under both of its API groups.
	if provider.Get("kind").Text() != "AWSMachineProviderConfig" {
		return Contents{}
	}
	b := r.begin(resource.Kind, resource.Root(), nil)
	b.Manager = declared.OpenShift
	b.Machine.Known = true
	clusterName := resource.Get("metadata", "labels", "machine.openshift.io/cluster-api-cluster").Text()
	b.Cluster = &declared.Cluster{Name: clusterName, Namespace: resource.Namespace}
	b.Scaling = declared.Scaling{
		Min:           b.Annotation(openShiftMinSize),
		Max:           b.Annotation(openShiftMaxSize),
		InAnnotations: true,
	}
	if autoscaler := r.machineAutoscalers()[resource]; autoscaler != nil {
		b.Scaling = declared.Scaling{
			Min: valueOf(autoscaler.Get("spec", "minReplicas")),
			Max: valueOf(autoscaler.Get("spec", "maxReplicas")),
		}
	}
	b.Scaling.Replicas = valueOf(resource.Get("spec", "replicas"))
	b.TemplateAnnotations = annotationsOf(template.Get("metadata"))
	b.Labels = b.labels(template.Get("spec", "metadata", "labels"), false)
	b.Taints = b.taints(template.Get("spec", "taints"))
	os := valueOf(template.Get("metadata", "labels", "machine.openshift.io/os-id"))
	if strings.EqualFold(os.Text, "windows") {
		b.Machine.Image.Windows = os
	}
	b.readProviderConfig(provider)
	r.readSizing(b, provider)
	return b.contents()
}

func (b *builder) readProviderConfig(provider manifest.Field) {
	b.setType(provider.Get("instanceType"))
	m := &b.Machine
	m.Image.ID = valueOf(provider.Get("ami", "id"))
	placement := b.object(provider.Get("placement"))
	m.Region = b.value(placement.Get("region"))
	m.Tenancy = b.value(placement.Get("tenancy"))
	m.Zones = b.one(placement.Get("availabilityZone"))
	m.FailureDomain = true
	m.Market = b.value(provider.Get("marketType")).Or(presence(provider.Get("spotMarketOptions"), declared.Spot))
	m.PlacementGroup = b.value(provider.Get("placementGroupName"))
	m.PlacementPartition = b.value(provider.Get("placementGroupPartition"))
	m.InterfaceType = b.value(provider.Get("networkInterfaceType"))
	for _, device := range b.list(provider.Get("blockDevices")) {
		if device.Get("deviceName").Text() == "" {
			m.RootVolumeGiB = b.value(device.Get("ebs", "volumeSize"))
		} else if device.Get("ebs").Exists() {
			m.OtherVolumes = append(m.OtherVolumes, declared.Volume{Device: device.Get("deviceName").Text()})
		}
	}
}
