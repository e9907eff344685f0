package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const (
	machineConfigGroup = "machineconfiguration.openshift.io"
	workerPoolLabel    = "pools.operator.machineconfiguration.openshift.io/worker"
	// sizedFrom is the first release whose new clusters size their workers' reservations.
	sizedFrom = "4.21"
	// sizingOptOut is the MachineConfig with which a cluster keeps its fixed reservations through an upgrade.
	sizingOptOut = "50-worker-auto-sizing-disabled"
)

// readSizing tells whether a MachineSet's nodes have automatic sizing, by its tags and by what is deployed with it.
func (r *Reader) readSizing(b *builder, provider manifest.Field) {
	beside := func(group, kind string) []*manifest.Resource {
		return r.bundle.Beside(provider.Resource(), group, kind)
	}
	sizing := &b.Machine.Image.Sizing
	for _, cluster := range beside("config.openshift.io", "ClusterVersion") {
		sizing.Release = releaseOf(cluster)
		if (declared.Value{Text: installedRelease(cluster)}).AtLeast(sizedFrom) {
			sizing.Reason = "that is the default of clusters installed from " + sizedFrom
		}
	}
	isOptOut := func(config *manifest.Resource) bool { return config.Name == sizingOptOut }
	if slices.ContainsFunc(beside(machineConfigGroup, "MachineConfig"), isOptOut) {
		sizing.Reason = ""
	}
	if slices.ContainsFunc(provider.Get("tags").Items(), isROSATag) {
		sizing.Reason = sizedByROSA
	}
	for _, config := range beside(machineConfigGroup, "KubeletConfig") {
		if selectsWorkers(config.Get("spec", "machineConfigPoolSelector")) {
			b.applySizingConfig(config)
		}
	}
}

func selectsWorkers(selector manifest.Field) bool {
	asksForLabel := func(e manifest.Field) bool {
		return e.Get("key").Text() == workerPoolLabel && slices.Contains([]string{"Exists", "In"}, e.Get("operator").Text())
	}
	_, isListed := selector.Get("matchLabels").TextMap()[workerPoolLabel]
	return isListed || slices.ContainsFunc(selector.Get("matchExpressions").Items(), asksForLabel)
}

const sizedByROSA = "ROSA runs the nodes"

func isROSATag(tag manifest.Field) bool {
	return tag.Get("name").Text() == "red-hat-clustertype" && tag.Get("value").Text() == "rosa"
}

// applySizingConfig follows machine-config-operator, for which any fixed figure turns the sizing off.
func (b *builder) applySizingConfig(config *manifest.Resource) {
	sizing := &b.Machine.Image.Sizing
	fixed := config.Get("spec", "kubeletConfig", "systemReserved")
	b.mergeSettings(&b.Kubelet.SystemReserved, fixed)
	switch isOn, isSet := config.Get("spec", "autoSizingReserved").Bool(); {
	case fixed.Len() > 0, isSet && !isOn:
		sizing.Reason = ""
	case isOn:
		sizing.Reason = "the KubeletConfig " + config.Name + " asks for it"
	}
}

// releaseOf reads a ClusterVersion, whose channel is named as stable-4.21 is.
func releaseOf(cluster *manifest.Resource) string {
	_, ofChannel, _ := strings.Cut(cluster.Get("spec", "channel").Text(), "-")
	exact := cluster.Get("status", "desired", "version").Or(cluster.Get("spec", "desiredUpdate", "version"))
	return cmp.Or(exact.Text(), ofChannel)
}

// installedRelease is the last in the history. With none it is the present one, which may reserve more.
func installedRelease(cluster *manifest.Resource) string {
	if history := cluster.Get("status", "history").Items(); len(history) > 0 {
		return history[len(history)-1].Get("version").Text()
	}
	return releaseOf(cluster)
}
