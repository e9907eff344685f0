package kustomize

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// pluginEntries takes the effect of an entry that is beyond reach.
func (l *Layer) pluginEntries(entries []string, effect source.Effect) (kept []string) {
	for _, entry := range entries {
		inline, err := manifest.Parse("", []byte(entry))
		if err != nil || len(inline.Resources) == 0 {
			kept = append(kept, l.localEntries([]string{entry}, &l.plugins, effect)...)
			l.takeChartConfigs(source.RealPath(l.pathOf(entry)))
			continue
		}
		configs := sortPlugins(inline)
		if configs.builtin != nil {
			kept = append(kept, string(configs.builtin))
		}
		l.function = l.function.Or(configs.function)
		l.inlineSteps[len(l.plugins)] = append(l.inlineSteps[len(l.plugins)], configs.steps...)
		l.signs.add(l.builder.signsOfPatch([]byte(entry)))
		l.signs.add(signs{makes: configs.makes})
		for _, config := range configs.charts {
			l.takeChartConfig(config, l.entryOf(entry))
		}
		for _, other := range configs.others {
			l.faults.Add(notRun(other, l.placeOf(entry)))
		}
		if configs.function.Exists() || configs.others != nil {
			l.inlinePlugins = append(l.inlinePlugins, l.placeOf(entry))
		}
	}
	return kept
}

func (l *Layer) takeChartConfigs(path string) {
	if file, err := l.builder.Tree.Parse(path); err == nil {
		for _, config := range sortPlugins(file).charts {
			l.takeChartConfig(config, config.Root())
		}
	}
}

// notRun goes by the plugin's config, since most have nothing to do with a node.
func notRun(config *manifest.Resource, at finding.Place) source.Gap {
	gap := source.Gap{Problem: source.At(at, "the plugin %s is not run", config.Kind)}
	if source.MayChangeNodes(string(config.Root().JSON())) {
		gap.Effect = source.ChangesNodes
	}
	return gap
}

// visitConfigs takes a file of plugins' configs that a layer lists.
func (s *Stack) visitConfigs(path string, file *manifest.File, l *Layer) (runsFunction bool) {
	configs := sortPlugins(file)
	s.texts[path] = configs.builtin
	s.steps = append(s.steps, configs.steps...)
	s.function = s.function.Or(configs.function)
	s.signs.add(s.builder.signsOfPatch(file.Text))
	s.signs.add(signs{makes: configs.makes})
	if !slices.Contains(l.plugins, path) { // it is in a folder of configs, whose build may change it
		configs.others = append(configs.others, configs.charts...)
	}
	for _, other := range configs.others {
		s.Add(notRun(other, other.Root().Place()))
		s.refusePlugin(other.Root().Place())
	}
	if configs.function.Exists() {
		s.refusePlugin(configs.function.Place())
	}
	return configs.function.Exists()
}

func (s *Stack) refusePlugin(at finding.Place) {
	if s.WithoutPlugins != "" {
		s.Fail(at, "%s builds with plugins turned off, and fails on this one", s.WithoutPlugins)
	}
}

// plugins are the configs of generators and transformers in one file.
type plugins struct {
	builtin  []byte
	function manifest.Field
	// charts are the configs of the generator that runs Helm.
	charts, others []*manifest.Resource
	steps          []step
	// makes has the names of what the generators make.
	makes []string
}

// step is a plugin that bears on a group's annotations.
type step int

const (
	patching step = iota
	annotating
)

func sortPlugins(file *manifest.File) (p plugins) {
	for _, r := range file.Resources {
		runsUs := strings.Contains(r.Annotation("config.kubernetes.io/function"), "capa-annotator")
		switch {
		case r.APIVersion == konfig.BuiltinPluginApiVersion && r.Kind == "HelmChartInflationGenerator":
			p.charts = append(p.charts, r)
		case r.APIVersion == konfig.BuiltinPluginApiVersion:
			p.builtin = fmt.Appendf(p.builtin, "---\n%s\n", r.Root().JSON())
			if strings.HasSuffix(r.Kind, "Generator") {
				p.makes = append(p.makes, stemOf(r.Name))
			}
			if strings.HasPrefix(r.Kind, "Patch") || strings.HasPrefix(r.Kind, "Replacement") {
				p.steps = append(p.steps, patching)
			}
		case r.Kind == "CapacityAnnotator" || runsUs:
			p.function = r.Root()
			p.steps = append(p.steps, annotating)
		default:
			p.others = append(p.others, r)
		}
	}
	return p
}
