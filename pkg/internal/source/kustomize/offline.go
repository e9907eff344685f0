package kustomize

import (
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

func (l *Layer) makeOffline() {
	spec := &l.spec
	l.inlineSteps = map[int][]step{}
	spec.Resources = l.localEntries(spec.Resources, &l.includes, source.HidesResources)
	spec.Components = l.localComponents(spec.Components)
	spec.Generators = l.pluginEntries(spec.Generators, source.HidesResources)
	spec.Transformers = l.pluginEntries(spec.Transformers, source.ChangesNodes)
	l.takeCharts()
	l.checkLiterals()
	isAbsent := func(entry string) bool { return !l.builder.Tree.Has(l.sourcePath(entry)) }
	for i, generator := range spec.SecretGenerator {
		if slices.ContainsFunc(slices.Concat(generator.FileSources, generator.EnvSources), isAbsent) {
			spec.SecretGenerator[i].KvPairSources = types.KvPairSources{}
			at := placeIn(l.at.Get("secretGenerator"))
			l.faults.Lack(source.HidesValues, source.At(at, "the files of the secret %s are not in the repository", generator.Name))
		}
	}
	// These change nothing about a node, and cost time.
	spec.Validators = nil
	spec.BuildMetadata = nil
	spec.SortOptions = nil
}

var remote = regexp.MustCompile(`://|^[\w-]+@|^git::|^[\w-]+(\.[\w-]+)*\.(com|org|io|net|dev)[/:]`)

// LooksRemote takes an entry of a kustomization. One that is also a path in the tree is local.
func LooksRemote(entry string) bool { return remote.MatchString(entry) }

// absentEntry names nothing in the tree.
type absentEntry struct {
	source.Problem
	path string
}

// localEntries keeps the entries that are in the repository, and adds their paths to a list. Any other is a gap with an effect.
func (l *Layer) localEntries(entries []string, paths *[]string, effect source.Effect) (kept []string) {
	for _, entry := range entries {
		path := l.builder.Tree.Real(l.pathOf(entry))
		switch why := l.beyondReach(entry, path); {
		case why != "":
			l.faults.Lack(effect, source.Shared(l.placeOf(entry), "%s", why))
		case !l.builder.Tree.Has(path):
			problem := source.At(l.placeOf(entry), "%s does not exist", secret.WithoutQuotes(entry))
			l.absent = append(l.absent, absentEntry{Problem: problem, path: path})
		case filepath.IsAbs(entry):
			kept = append(kept, entry)
			*paths = append(*paths, path)
		default:
			kept = append(kept, "./"+entry) // which kustomize never takes for a git URL
			*paths = append(*paths, path)
		}
	}
	return kept
}

// localComponents is for what exists to change the resources beside it.
func (l *Layer) localComponents(entries []string) []string {
	return l.localEntries(entries, &l.includes, source.ChangesNodes)
}

func (l *Layer) pathOf(entry string) string {
	if filepath.IsAbs(entry) {
		return entry
	}
	return filepath.Join(l.folder, entry)
}

// beyondReach says why an entry may not be read, or is "".
// It may be a URL with a token, or a plugin's config that does not parse, so it is not quoted whole.
func (l *Layer) beyondReach(entry, path string) string {
	switch {
	case !l.builder.Tree.Has(path) && LooksRemote(entry):
		return secret.WithoutQuotes(entry) + " is remote, and nothing is fetched"
	case !l.builder.Tree.Contains(path):
		return secret.WithoutQuotes(entry) + " is outside the repository"
	}
	return ""
}

func (l *Layer) generators() (all []types.GeneratorArgs) {
	for _, generator := range l.spec.ConfigMapGenerator {
		all = append(all, generator.GeneratorArgs)
	}
	for _, generator := range l.spec.SecretGenerator {
		all = append(all, generator.GeneratorArgs)
	}
	return all
}

func (l *Layer) placeOf(text string) finding.Place { return placeIn(l.entryOf(text)) }

// entryOf finds a text in one of the kustomization's lists, or else gives the whole.
func (l *Layer) entryOf(text string) manifest.Field {
	for _, list := range l.at.Entries() {
		for _, item := range list.Items() {
			if item.Text() == text {
				return item
			}
		}
	}
	return l.at
}
