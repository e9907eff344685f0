package declared

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Pool is what a MachinePool's AWS resource says of its Auto Scaling group's tags.
type Pool struct {
	// Resource holds the tags. It is nil for a class's template, which other pools share.
	Resource *manifest.Resource
	// Tags are the pool's own, and Place is where they stand.
	Tags  map[string]Value
	Place finding.Place
	// RollsOnTags says that a change of tags replaces the nodes.
	RollsOnTags bool
	// DeployedTags is set for a draft, which lacks the generated patch that may give it some.
	DeployedTags map[string]string
}

// Status is what CAPA has told the autoscaler, in the status of a group's AWS resource.
type Status struct {
	Capacity                      map[string]string
	Architecture, OperatingSystem string
}
