package annotator

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
)

// Config is the spec of a CapacityAnnotator. The zero value is the defaults.
type Config struct {
	// Dialects holds autoscaler, openshift or both, which is the default.
	Dialects []string `json:"dialects,omitempty" yaml:"dialects,omitempty"`
	// Resources is capacity, the default, or allocatable.
	Resources string `json:"resources,omitempty" yaml:"resources,omitempty"`
	// MemoryOverheadPercent is a flat share for the memory that the kernel never sees.
	MemoryOverheadPercent *float64 `json:"memoryOverheadPercent,omitempty" yaml:"memoryOverheadPercent,omitempty"`
	// Existing is keep, the default, replace or fail.
	Existing string `json:"existing,omitempty" yaml:"existing,omitempty"`
	// DefaultRegion is for groups whose region the manifests do not give.
	DefaultRegion string `json:"defaultRegion,omitempty" yaml:"defaultRegion,omitempty"`
	// DefaultImage is the family of custom images, such as al2023 or ubuntu, or a name in Images.
	DefaultImage string `json:"defaultImage,omitempty" yaml:"defaultImage,omitempty"`
	// OnlyNamespace leaves groups in other namespaces alone.
	OnlyNamespace string `json:"onlyNamespace,omitempty" yaml:"onlyNamespace,omitempty"`
	// EBSCSI writes the EBS volume limit.
	EBSCSI bool `json:"ebsCSI,omitempty" yaml:"ebsCSI,omitempty"`
	// StartupTaints has the keys of more taints that are gone once a node is ready.
	StartupTaints []string `json:"startupTaints,omitempty" yaml:"startupTaints,omitempty"`
	// SyncMachineLabels is Cluster API's --additional-sync-machine-labels.
	SyncMachineLabels []string `json:"syncMachineLabels,omitempty" yaml:"syncMachineLabels,omitempty"`
	// OpenShiftLabels writes every label on OpenShift MachineSets.
	OpenShiftLabels bool `json:"openshiftLabels,omitempty" yaml:"openshiftLabels,omitempty"`
	// Snapshot is the path of a snapshot to use instead of the embedded one.
	Snapshot string `json:"snapshot,omitempty" yaml:"snapshot,omitempty"`
	// InstanceTypes are added to the snapshot, or merged into its entries.
	InstanceTypes []InstanceType `json:"instanceTypes,omitempty" yaml:"instanceTypes,omitempty"`
	// Severity maps a finding's code to error, warning, info or ignore.
	Severity map[string]string `json:"severity,omitempty" yaml:"severity,omitempty"`
	// Vars gives values for ${NAME}. The text keeps the variable.
	Vars map[string]string `json:"vars,omitempty" yaml:"vars,omitempty"`
	// RepositoryURLs are those under which deployers know the repository. Only a command that is given folders uses them.
	RepositoryURLs []string `json:"repositoryURLs,omitempty" yaml:"repositoryURLs,omitempty"`
	// Ignore has paths, as in a .gitignore beside the config, that are neither judged nor written. Only a command that is given paths uses them.
	Ignore []string `json:"ignore,omitempty" yaml:"ignore,omitempty"`
	// Images describes custom images.
	Images []Image `json:"images,omitempty" yaml:"images,omitempty"`
}

// InstanceType is an entry of Config's InstanceTypes. Name, VCPUs, MemoryMiB
// and Architecture are enough for a new type; docs/config.md lists the rest.
type InstanceType = catalog.InstanceType

// Image is an item of Config's Images: a Name, a Family, the AMIIDs that it applies to, and what
// differs from the family. docs/custom-image.md has the fields.
type Image = image.Profile

// ImageTaint is an item of an Image's Taints.
type ImageTaint = image.Taint
