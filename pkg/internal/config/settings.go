package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Settings is a checked Config, in the terms of the packages that act on it.
type Settings struct {
	Catalog    *catalog.Catalog
	Node       node.Options
	Annotation annotation.Options
	Read       read.Options
	Severity   map[string]string
	// RepositoryURLs is nil for the default.
	RepositoryURLs []string
	// Ignore has patterns, which are relative to the config.
	Ignore []string
}

// Load checks a Config and opens its snapshot.
func Load(c Config) (*Settings, error) {
	if p := c.validate(); p != nil {
		return nil, optionError(strings.Join(p.path, "."), p.message)
	}
	s := &Settings{
		Catalog: catalog.Embedded(), Severity: c.Severity, RepositoryURLs: c.RepositoryURLs, Ignore: c.Ignore,
		Read: read.Options{OnlyNamespace: c.OnlyNamespace, Vars: c.Vars},
		Node: node.Options{
			MemoryOverheadPercent: c.MemoryOverheadPercent, DefaultRegion: c.DefaultRegion,
			StartupTaints: c.StartupTaints, Allocatable: c.Resources == "allocatable",
		},
		Annotation: annotation.Options{
			AutoscalerDialect: c.Dialects == nil || slices.Contains(c.Dialects, "autoscaler"),
			TagDialect:        slices.Contains(c.Dialects, "asg-tags"),
			OpenShiftDialect:  c.Dialects == nil || slices.Contains(c.Dialects, "openshift"),
			Allocatable:       c.Resources == "allocatable", EBSCSI: c.EBSCSI, OpenShiftLabels: c.OpenShiftLabels,
			Existing: cmp.Or(annotation.Policy(c.Existing), annotation.Keep),
		},
	}
	if c.Images != nil || c.DefaultImage != "" {
		s.Read.Images = new(c.knownImages())
	}
	for _, pattern := range c.SyncMachineLabels {
		s.Node.SyncMachineLabels = append(s.Node.SyncMachineLabels, regexp.MustCompile(pattern))
	}
	if c.Snapshot != "" {
		var err error
		s.Catalog, err = openSnapshot(c.Snapshot)
		if err != nil {
			return nil, optionError("snapshot", err.Error())
		}
	}
	for _, t := range c.InstanceTypes {
		if err := s.Catalog.Add(t); err != nil {
			return nil, optionError("instanceTypes", err.Error())
		}
	}
	return s, nil
}

func openSnapshot(path string) (*catalog.Catalog, error) {
	data, err := manifest.ReadFile(path)
	if err != nil {
		const advice = "a container function sees no files, and needs instanceTypes instead"
		return nil, fmt.Errorf("cannot read %s: %w; %s", path, err, advice)
	}
	c, err := catalog.Open(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func optionError(key, message string) *fault {
	return &fault{finding.ConfigInvalid.At(finding.Nowhere(), "option %s: %s", key, message)}
}
