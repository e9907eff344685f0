package fleettest

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Files is a repository: the text at each path.
type Files map[string]string

// With gives a copy that has other files too, or in their place.
func (f Files) With(others Files) Files {
	all := Files{}
	maps.Copy(all, f)
	maps.Copy(all, others)
	return all
}

// Enter writes the files into a new folder, and makes that the working one.
func (f Files) Enter(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range f {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Units enters the repository, and builds it. With no paths, it names the whole.
func (f Files) Units(t testing.TB, options input.Options, paths ...string) []*source.Unit {
	t.Helper()
	return f.load(t, paths...).Open(options).Units
}

func (f Files) load(t testing.TB, paths ...string) *input.Input {
	t.Helper()
	f.Enter(t)
	if paths == nil {
		paths = []string{"."}
	}
	in := input.Load(paths, nil)
	if in.Unreadable != nil {
		t.Fatal(in.Unreadable)
	}
	return in
}

// Run runs the pipeline on the whole repository. Under Annotate it plans as -w does.
func (f Files) Run(t testing.TB, c config.Config, mode pipeline.Mode) pipeline.Result {
	t.Helper()
	settings, err := config.Load(c)
	if err != nil {
		t.Fatal(err)
	}
	annotates := mode == pipeline.Annotate
	job := pipeline.Job{Mode: mode, Settings: settings, SettingsFor: settingsFor, Write: annotates}
	options := input.Options{Options: deployers.Options{Vars: c.Vars}, RepositoryURLs: c.RepositoryURLs, Regenerate: annotates}
	in := f.load(t)
	job.Notes = in.Notes
	job.Repository = in.Open(options)
	return job.Run(job.Repository.Units...)
}

func settingsFor(function manifest.Field) (*config.Settings, error) {
	c, err := config.Decode(function)
	if err != nil {
		return nil, err
	}
	return config.Load(c)
}

// Flux writes a Flux Kustomization of this repository, in the namespace flux-system.
func Flux(name, path, spec string) string {
	const format = "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n" +
		"metadata: {name: %s, namespace: flux-system}\n" +
		"spec: {sourceRef: {kind: GitRepository, name: flux-system}, path: %s, %s}\n"
	return fmt.Sprintf(format, name, path, spec)
}

// TypePatch writes a kustomization's patches, which give every AWSMachineTemplate one type.
func TypePatch(instanceType string) string {
	const format = `patches: [{target: {kind: AWSMachineTemplate}, ` +
		`patch: '- {op: add, path: /spec/template/spec/instanceType, value: "%s"}'}]`
	return fmt.Sprintf(format, instanceType)
}
