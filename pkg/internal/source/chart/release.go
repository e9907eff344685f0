package chart

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Release is a chart as it is installed.
type Release struct {
	Chart           *Chart
	Name, Namespace string
	// Values is JSON or YAML.
	Values []byte
	Flags  []string
}

// Job runs helm template, with no cluster and no plugins.
func (r Release) Job() Job {
	settings := fmt.Sprintf("%q %q %q", r.Name, r.Namespace, r.Flags)
	return Job{Chart: r.Chart, Values: [][]byte{r.Values}, Settings: settings, Run: r.template}
}

func (r Release) template(scratch Scratch) ([]byte, error) {
	args := []string{"template", "--namespace=" + cmp.Or(r.Namespace, "default"), "--values=" + scratch.Values[0]}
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
