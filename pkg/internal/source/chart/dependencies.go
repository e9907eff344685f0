package chart

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// Dependency is a chart that another names.
type Dependency struct {
	Name, Version, Repository string
	ImportValues              []json.RawMessage `json:"import-values"`
}

// LocalPath is where it lies in the repository, or "" if it must be downloaded.
func (d Dependency) LocalPath(of *Chart) string {
	if relative, isLocal := strings.CutPrefix(d.Repository, "file://"); isLocal {
		return filepath.Join(of.Path, relative)
	}
	if d.Repository == "" {
		return filepath.Join(of.Path, "charts", d.Name)
	}
	return ""
}

// Identity is what a chart's metadata says of it.
type Identity struct {
	Name, Version string
	Dependencies  []Dependency
}

// olderMetadata has the dependencies of a chart of Helm 2.
const olderMetadata = "requirements.yaml"

// Identity is empty if the metadata does not parse, which Helm reports.
func (c *Chart) Identity() (identity Identity) {
	_ = yaml.Unmarshal(c.Get(Metadata), &identity)
	_ = yaml.Unmarshal(c.Get(olderMetadata), &identity)
	return identity
}

// Unvendored gives the dependencies that are not in its own folder charts.
func (c *Chart) Unvendored() []Dependency {
	isVendored := map[string]bool{}
	for _, file := range c.parts() {
		if isOfSubchart, _ := path.Match("charts/*/"+Metadata, file.Name); isOfSubchart {
			var subchart Identity
			_ = yaml.Unmarshal(file.Data, &subchart)
			isVendored[subchart.Name] = true
		}
	}
	return slices.DeleteFunc(c.Identity().Dependencies, func(d Dependency) bool { return isVendored[d.Name] })
}

// Vendoring gives a copy that has a dependency.
func (c *Chart) Vendoring(d Dependency, other *Chart) *Chart {
	folder := "charts/" + path.Base(d.Name) + "/"
	whole := c.Without(func(file File) bool { return strings.HasPrefix(file.Name, folder) })
	for _, file := range other.Files {
		file.Name = folder + file.Name
		whole.Files = append(whole.Files, file)
	}
	return whole
}

// Whole gives a chart with the dependencies that are elsewhere in the repository.
func (r Renderer) Whole(c *Chart) *Chart {
	for _, d := range c.Unvendored() {
		if at := d.LocalPath(c); at != "" && r.Load(at) != nil {
			c = c.Vendoring(d, r.Load(at))
		}
	}
	return c
}

// Dropping gives a copy that does not ask for a dependency.
func (c *Chart) Dropping(d Dependency) *Chart {
	drop := func(metadata map[string]any) {
		all, _ := metadata["dependencies"].([]any)
		metadata["dependencies"] = slices.DeleteFunc(all, func(entry any) bool {
			fields, _ := entry.(map[string]any)
			return fields["name"] == d.Name
		})
	}
	return c.editing(Metadata, drop).editing(olderMetadata, drop)
}

// ForAnyCluster gives a copy that takes any version of Kubernetes.
func (c *Chart) ForAnyCluster() *Chart {
	return c.editing(Metadata, func(metadata map[string]any) { delete(metadata, "kubeVersion") })
}

// Rebuilt gives a copy whose version ends in a build's metadata.
func (c *Chart) Rebuilt() *Chart {
	version, _, _ := strings.Cut(c.Identity().Version, "+")
	return c.editing(Metadata, func(metadata map[string]any) { metadata["version"] = version + "+rebuilt" })
}

// editing leaves alone a file that is absent or does not parse, and one that the edit does not change.
func (c *Chart) editing(name string, edit func(map[string]any)) *Chart {
	var fields map[string]any
	if yaml.Unmarshal(c.Get(name), &fields) != nil || fields == nil {
		return c
	}
	before, _ := yaml.Marshal(fields)
	edit(fields)
	if after, _ := yaml.Marshal(fields); !slices.Equal(before, after) {
		return c.With(name, after)
	}
	return c
}
