package controllers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
)

// rendering is all that Helm is given.
type rendering struct {
	Chart           fileSet
	Values          map[string]any
	Name, Namespace string
	SkipSchema      bool
}

func (r rendering) template(scratch string) ([]byte, error) {
	folder, err := r.Chart.writeUnder(scratch)
	if err != nil {
		return nil, err
	}
	values, err := json.Marshal(r.Values)
	if err != nil {
		return nil, err
	}
	skipSchema := "--skip-schema-validation=" + strconv.FormatBool(r.SkipSchema)
	helm := exec.Command("helm", "template", r.Name, folder, "--namespace", r.Namespace, "--values", "-", skipSchema)
	var complaint bytes.Buffer
	helm.Stdin, helm.Stderr = bytes.NewReader(values), &complaint
	helm.Env = []string{"HOME=" + scratch} // no plugin, repository or kubeconfig of the user's
	stream, err := helm.Output()
	if err != nil {
		return nil, fmt.Errorf("helm: %w: %s", err, &complaint)
	}
	return stream, nil
}
