// Package config reads the function config, in both its forms, and turns it
// into the settings of a run.
package config

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
)

// The function config's type.
const (
	APIVersion = "capa-annotator.io/v1"
	Kind       = "CapacityAnnotator"
)

// Config is the spec of a CapacityAnnotator. annotator.Config documents its
// fields, and is converted to it, so the compiler keeps the two alike.
type Config struct {
	Dialects              []string               `yaml:"dialects,omitempty"`
	Resources             string                 `yaml:"resources,omitempty"`
	MemoryOverheadPercent *float64               `yaml:"memoryOverheadPercent,omitempty"`
	Existing              string                 `yaml:"existing,omitempty"`
	DefaultRegion         string                 `yaml:"defaultRegion,omitempty"`
	DefaultImage          string                 `yaml:"defaultImage,omitempty"`
	OnlyNamespace         string                 `yaml:"onlyNamespace,omitempty"`
	EBSCSI                bool                   `yaml:"ebsCSI,omitempty"`
	StartupTaints         []string               `yaml:"startupTaints,omitempty"`
	SyncMachineLabels     []string               `yaml:"syncMachineLabels,omitempty"`
	OpenShiftLabels       bool                   `yaml:"openshiftLabels,omitempty"`
	Snapshot              string                 `yaml:"snapshot,omitempty"`
	InstanceTypes         []catalog.InstanceType `yaml:"instanceTypes,omitempty"`
	Severity              map[string]string      `yaml:"severity,omitempty"`
	Vars                  map[string]string      `yaml:"vars,omitempty"`
	RepositoryURLs        []string               `yaml:"repositoryURLs,omitempty"`
	Ignore                []string               `yaml:"ignore,omitempty"`
	Images                []image.Profile        `yaml:"images,omitempty"`
}
