package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// renderedPrefix starts the name under which a build reads a chart's output.
const renderedPrefix = ".capa-annotator-chart-"

func isRendered(path string) bool { return strings.HasPrefix(filepath.Base(path), renderedPrefix) }

// AddRendered makes a chart's output one of a layer's resources.
func (s *Stack) AddRendered(l *Layer, file *manifest.File) {
	l.spec.Resources = append(l.spec.Resources, s.keepRendered(l, file))
}

// keepRendered gives the name of a file that exists only in the stack's builds.
func (s *Stack) keepRendered(l *Layer, file *manifest.File) string {
	name := fmt.Sprintf("%s%d.yaml", renderedPrefix, len(s.manifests))
	s.manifests[filepath.Join(l.folder, name)] = file
	return name
}

// renderCharts goes through the layers as kustomize does, since a chart is rendered for the namespace of the nearest that has one.
// So a layer that is included twice may have two outputs.
func (s *Stack) renderCharts(l *Layer, namespace string) {
	namespace = cmp.Or(l.spec.Namespace, namespace)
	var names []string
	for _, entry := range l.charts {
		if !entry.isRendered {
			continue
		}
		file, err := s.builder.Charts.Render(entry.job(namespace))
		if err != nil {
			s.FailFor(source.Shared(placeIn(entry.at), "%v", err))
			return
		}
		names = append(names, s.keepRendered(l, file))
	}
	s.rendered[l] = append(s.rendered[l], names)
	for _, path := range l.includes {
		if inner := s.layerIn(path); inner != nil {
			s.renderCharts(inner, namespace)
		}
	}
}
