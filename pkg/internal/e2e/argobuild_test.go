package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// argoBuildMain prints what the real kustomize or Helm builds for an Application, from the working folder.
// It takes the Application's file, or that of a set with a list generator and the name of one element.
func argoBuildMain() {
	if err := argoBuild(os.Args[1], append(os.Args[2:], "")[0]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type argoApplication struct {
	Metadata struct{ Name string }
	Spec     struct {
		Source struct {
			Path      string
			Kustomize struct{ Patches, Components []any }
			Helm      struct {
				ValueFiles   []string
				Values       string
				ValuesObject json.RawMessage
			}
		}
		Generators []struct {
			List struct{ Elements []map[string]string }
		}
		Template json.RawMessage
	}
}

func argoBuild(file, element string) error {
	var a argoApplication
	if err := decodeFile(file, &a); err != nil {
		return err
	}
	if element != "" {
		if err := a.generate(element); err != nil {
			return err
		}
	}
	source := &a.Spec.Source
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + a.Metadata.Name + ".yaml"} {
		if err := decodeFile(filepath.Join(source.Path, name), source); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	above, _ := filepath.Abs("..") // a script's temporary folder is in the working one
	scratch, err := os.MkdirTemp(above, "argo-build")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.CopyFS(scratch, os.DirFS(".")); err != nil {
		return err
	}
	prepare := a.kustomize
	if exists(source.Path, "Chart.yaml") {
		prepare = a.helm
	}
	command, err := prepare(scratch)
	if err != nil {
		return err
	}
	command.Dir, command.Stdout, command.Stderr = filepath.Join(scratch, source.Path), os.Stdout, os.Stderr
	return command.Run()
}

func decodeFile(name string, into any) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}

func (a *argoApplication) generate(name string) error {
	for _, element := range a.Spec.Generators[0].List.Elements {
		if element["name"] != name {
			continue
		}
		text := string(a.Spec.Template)
		for key, value := range element {
			text = strings.ReplaceAll(text, "{{"+key+"}}", value)
		}
		return json.Unmarshal([]byte(text), a)
	}
	return fmt.Errorf("no element has the name %s", name)
}

func (a *argoApplication) kustomize(top string) (*exec.Cmd, error) {
	source := a.Spec.Source
	path := filepath.Join(top, source.Path, "kustomization.yaml")
	var own map[string]any
	if err := decodeFile(path, &own); err != nil {
		return nil, err
	}
	for key, added := range map[string][]any{"patches": source.Kustomize.Patches, "components": source.Kustomize.Components} {
		listed, _ := own[key].([]any)
		own[key] = append(listed, added...)
	}
	text, _ := yaml.Marshal(own)
	return exec.Command("kustomize", "build"), os.WriteFile(path, text, 0o600)
}

func (a *argoApplication) helm(top string) (*exec.Cmd, error) {
	helm := a.Spec.Source.Helm
	inline := []byte(helm.Values)
	if helm.ValuesObject != nil {
		inline = helm.ValuesObject
	}
	args := []string{"template", a.Metadata.Name, "."}
	for _, name := range append(helm.ValueFiles, "/inline.yaml") {
		if strings.HasPrefix(name, "/") {
			name = top + name
		}
		args = append(args, "--values="+name)
	}
	return exec.Command("helm", args...), os.WriteFile(filepath.Join(top, "inline.yaml"), inline, 0o600)
}
