package declared

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Kubelet is what the bootstrap config says of the node.
type Kubelet struct {
	// Unread says why the bootstrap config was not read.
	Unread string
	// Unfollowed names each script or secret that may change the kubelet.
	Unfollowed []Value
	// ByService says that EKS or ROSA configures the kubelet, and no bootstrap config applies.
	ByService bool
	// OwnCommand says that the user's own command runs in place of the image's bootstrap.
	OwnCommand bool
	// ExpandsAtBoot says that the node itself fills in the config's variables.
	ExpandsAtBoot bool
	// ShowsWindows is for what only Windows has, and HintsAtWindows for what Linux can have too.
	ShowsWindows, HintsAtWindows bool

	Start

	Labels []Label
	Taints []Taint

	MaxPods, PodsPerCore Value
	// WithoutImagePods says that the image's pod limit is turned off.
	WithoutImagePods                           bool
	KubeReserved, SystemReserved, EvictionHard Settings
	ReservedCPUs                               Value

	// FolderDevice is the device that the kubelet's folder is mounted from, if not the image's own.
	FolderDevice Value
	// FolderMoved is set where the folder may be moved in a way that cannot be followed.
	FolderMoved Value
}

// ReadInFull reports whether nothing else configures the kubelet.
func (k Kubelet) ReadInFull() bool { return k.Unread == "" && k.Unfollowed == nil }

// LastLabels leaves out each label that a later one replaces, which the kubelet never judges.
func (k Kubelet) LastLabels() (labels []Label) {
	last := make(map[string]int, len(k.Labels))
	for i, label := range k.Labels {
		last[label.Key] = i
	}
	for i, label := range k.Labels {
		if last[label.Key] == i {
			labels = append(labels, label)
		}
	}
	return labels
}

// Start is what the kubelet is started with, as it is written.
type Start struct {
	// Rewritten says that a boot command may edit the kubelet's flags or config, and Markers are the texts that it may fill in.
	Rewritten bool
	Markers   []string

	// Words are the user's part of the kubelet's command line, and Configs the documents that it merges, in order.
	Words   []Value
	Configs []manifest.Field
	// Files are those of Configs that the kubelet reads as they are.
	Files []manifest.Field
	// OwnConfig says that the user's file takes the place of the image's, and HidesConfig that a flag names one that is not at hand.
	OwnConfig, HidesConfig bool
	// Version is set where the bootstrap config chooses the kubelet's, and NodeName where it has kubeadm name the node.
	Version, NodeName Value
}

// FillsIn reports whether a text of the bootstrap config may be another by the time that the kubelet reads it.
func (k Kubelet) FillsIn(text string) bool {
	isIn := func(marker string) bool { return strings.Contains(text, marker) }
	return manifest.IsPlaceholder(text) || isIn("{%") || k.ExpandsAtBoot && isIn("$") || slices.ContainsFunc(k.Markers, isIn)
}

// Settings is a kubelet setting that holds a value for each resource or signal.
type Settings struct {
	Values map[string]Value
	// Replaces says that the image's defaults are dropped whole, and not merged with these.
	Replaces bool
	// Unknown is an entry that is a placeholder, and so may set anything.
	Unknown Value
}
