package kustomize

import (
	"slices"

	kustomized "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Build runs kustomize on a stack that is gathered.
func (s *Stack) Build(draft *source.Draft) source.Output {
	if s.rendered == nil && s.Failure == nil && slices.ContainsFunc(s.layers, func(l *Layer) bool { return l.charts != nil }) {
		s.rendered = map[*Layer][][]string{}
		s.renderCharts(s.top, "")
	}
	built := source.Output{Draft: draft, Faults: s.Faults, Function: s.function}
	if s.WithoutPlugins == "" {
		built.AnnotatesItself = s.functionRunsLast
		built.PatchesAfterFunction = s.patchesAfterFunction
	}
	if built.Failure == nil {
		files := s.viewOf(draft)
		var err error
		built.Resources, err = s.resources(files)
		built.Reads = files.reads
		built.Include(files.faults)
		if err != nil && built.Failure == nil {
			s.explain(&built, err)
		}
	}
	built.IsBuilt = built.Failure == nil
	if built.IsBuilt {
		s.noteUnseenPatches(&built)
	} else {
		built.Resources = nil
		built.PatchTexts = s.patchTexts()
	}
	return built
}

// resources builds. Each value keeps the place that set it.
func (s *Stack) resources(files *view) ([]*manifest.Resource, error) {
	built, err := s.kustomize(files)
	if err != nil {
		return nil, err
	}
	var resources []*manifest.Resource
	tracer := s.newTracer()
	for _, item := range built.Resources() {
		resource, err := s.readBack(item, tracer)
		if err != nil {
			return nil, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

func (s *Stack) readBack(item *kustomized.Resource, tracer tracer) (*manifest.Resource, error) {
	mark, _ := item.Pipe(yaml.Clear(sourceKey))
	at, hasStage := takeStage(item)
	content, err := s.Encode(item)
	if err != nil {
		return nil, err
	}
	original := s.sourceOf(yaml.GetValue(mark))
	resource, err := original.Built(content, func(steps []string, value string) manifest.Field {
		return s.Retrace(tracer.setterOf(original, steps, value))
	})
	if err != nil {
		return nil, err
	}
	if hasStage {
		s.stages[resource] = at
	}
	return resource, nil
}
