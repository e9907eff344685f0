package chart

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Release is a chart as it is installed.
type Release struct {
	Chart           *Chart
	Name, Namespace string
	// Values is JSON or YAML. It wins over Files, the texts of more values files.
	Values []byte
	Files  [][]byte
	// Settings win over all of those.
	Settings []Setting
	Flags    []string
}

// Setting is one value on Helm's command line.
type Setting struct {
	// Flag is --set, --set-string or --set-file. For the last, Text is the file's.
	Flag, Key, Text string
}

// SetFile is the flag of a setting whose text goes into a file.
const SetFile = "--set-file"

// Job runs helm template, with no cluster and no plugins.
func (r Release) Job() Job {
	job := Job{Chart: r.Chart, Values: r.Files, Run: r.template}
	if r.Values != nil {
		job.Values = append(slices.Clip(r.Files), r.Values)
	}
	job.Settings = fmt.Sprintf("%q %q %q %q", r.Name, r.Namespace, r.Flags, r.Settings)
	var texts []string
	for _, setting := range r.Settings {
		texts = append(texts, setting.Text)
	}
	job.Secrets, _ = json.Marshal(texts) // strings
	return job
}

func (r Release) template(scratch Scratch) ([]byte, error) {
	args := []string{"template", "--namespace=" + cmp.Or(r.Namespace, "default")}
	for _, name := range scratch.Values {
		args = append(args, "--values="+name)
	}
	for i, setting := range r.Settings {
		value := setting.Text
		if setting.Flag == SetFile {
			value = fmt.Sprintf("text-%d", i)
			if err := os.WriteFile(filepath.Join(scratch.Folder, value), []byte(setting.Text), 0o600); err != nil {
				return nil, err
			}
		}
		args = append(args, setting.Flag+"="+setting.Key+"="+value)
	}
	args = append(args, r.Flags...)
	args = append(args, "--", r.Name, "./"+scratch.Chart)
	cmd := exec.Command("helm", args...)
	cmd.Dir = scratch.Folder
	noPlugins := filepath.Join(scratch.Folder, "none")
	cmd.Env = append(cmd.Environ(), "HELM_NO_PLUGINS=1", "HELM_PLUGINS="+noPlugins, "KUBECONFIG="+os.DevNull)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, errors.New(string(exit.Stderr))
	}
	return output, err
}
