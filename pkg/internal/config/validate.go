package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// problem is a bad value, and the keys that lead to it.
type problem struct {
	path    []string
	message string
}

func problemAt(key, format string, args ...any) *problem {
	return &problem{path: []string{key}, message: fmt.Sprintf(format, args...)}
}

// below puts the keys that lead to its own before them.
func (p *problem) below(keys ...string) *problem {
	p.path = append(keys, p.path...)
	return p
}

// Choices has the values of each key that takes one of a few.
var Choices = map[string][]string{
	"dialects":            {"autoscaler", "openshift", "asg-tags"},
	"resources":           {"capacity", "allocatable"},
	"existing":            {"keep", "replace", "fail"},
	"defaultImage":        image.Names(),
	"family":              image.Names(),
	"effect":              {"NoSchedule", "PreferNoSchedule", "NoExecute"},
	"severity":            {"error", "warning", "info", "ignore"},
	"architecture":        {"amd64", "arm64"},
	"hypervisor":          {"nitro", "xen", "none"},
	"ebsLimit":            {"shared", "dedicated"},
	"usageClasses":        {"on-demand", "spot", "capacity-block"},
	"placementStrategies": {"cluster", "partition", "spread"},
}

func oneOf(key string, values ...string) *problem { return among(key, Choices[key], values...) }

// among passes over "", which stands for the default.
func among(key string, valid []string, values ...string) *problem {
	for _, value := range values {
		if value != "" && !slices.Contains(valid, value) {
			choices := strings.Join(valid, ", ")
			return problemAt(key, "unknown value %q; %s It takes %s", value, suggest.Hint(value, valid), choices)
		}
	}
	return nil
}

func (c *Config) validate() *problem {
	switch percent := c.MemoryOverheadPercent; {
	case c.Dialects != nil && strings.Join(c.Dialects, "") == "":
		return problemAt("dialects", "name at least one of autoscaler, openshift and asg-tags")
	case percent != nil && !(*percent >= 0 && *percent < 100): //nolint:staticcheck // written so to refuse NaN
		return problemAt("memoryOverheadPercent", "%v is not from 0 to under 100", *percent)
	case c.DefaultRegion != "" && !catalog.WellFormedRegion(c.DefaultRegion):
		return problemAt("defaultRegion", "%q is no region's name; %s", c.DefaultRegion,
			suggest.Hint(c.DefaultRegion, slices.Sorted(maps.Keys(catalog.Embedded().Regions()))))
	}
	for _, key := range c.StartupTaints {
		if node.LabelFault(key, "") != "" {
			return problemAt("startupTaints", "%q is not a taint's key; give the key alone, with no value or effect", key)
		}
	}
	for _, pattern := range c.SyncMachineLabels {
		if _, err := regexp.Compile(pattern); err != nil {
			return problemAt("syncMachineLabels", "%v", err)
		}
	}
	p := cmp.Or(
		oneOf("dialects", c.Dialects...), oneOf("resources", c.Resources), oneOf("existing", c.Existing),
		c.validateImages(), validateSeverities(c.Severity), validateURLs(c.RepositoryURLs),
	)
	for _, t := range c.InstanceTypes {
		p = cmp.Or(p, validateType(t))
	}
	return p
}

// validateURLs quotes none, since a URL may hold a credential.
func validateURLs(urls []string) *problem {
	const key = "repositoryURLs"
	if urls != nil && len(urls) == 0 {
		return problemAt(key, "name at least one URL, or leave the option out")
	}
	for i, url := range urls {
		if source.RepositoryAt(url) == "" || manifest.IsPlaceholder(url) {
			return problemAt(key, "item %d is not a git URL, such as https://example.com/team/fleet or git@example.com:team/fleet", i+1)
		}
	}
	return nil
}

func validateSeverities(severities map[string]string) *problem {
	var codes []string
	for _, kind := range check.Kinds() {
		codes = append(codes, kind.Code)
	}
	for _, code := range slices.Sorted(maps.Keys(severities)) {
		p := oneOf("severity", cmp.Or(severities[code], " "))
		if !slices.Contains(codes, code) {
			p = problemAt("severity", "unknown code %q; %s", code, suggest.Hint(code, codes))
		}
		if p != nil {
			p.path = append(p.path, code)
			return p
		}
	}
	return nil
}

func validateType(t catalog.InstanceType) *problem {
	const key = "instanceTypes"
	var p *problem
	switch {
	case t.Name == "" || node.LabelFault("name", t.Name) != "":
		return problemAt(key, "%q cannot be an instance type's name", t.Name)
	case min(t.VCPUs, t.MemoryMiB, catalog.Accelerators(&t), t.NetworkCards, t.NetworkInterfaces, t.IPv4PerInterface, t.EBSAttachments) < 0:
		p = problemAt(key, "a figure is negative")
	case t.Accelerator != "" && (node.LabelFault(t.Accelerator, "") != "" || !strings.Contains(t.Accelerator, "/")):
		p = problemAt(key, "accelerator %q is not a resource's name, such as %s", t.Accelerator, catalog.NVIDIA)
	case t.Architecture == "x86_64":
		p = problemAt(key, `unknown value "x86_64"; did you mean "amd64"?`)
	}
	p = cmp.Or(p,
		oneOf("architecture", t.Architecture), oneOf("hypervisor", t.Hypervisor), oneOf("ebsLimit", t.EBSLimit),
		oneOf("usageClasses", t.UsageClasses...), oneOf("placementStrategies", t.PlacementStrategies...),
	)
	if p != nil {
		return problemAt(key, "%s: %s", t.Name, p.message)
	}
	return nil
}
