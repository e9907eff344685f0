package argo

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// expectRead asks explain for each group that Argo CD deploys, and for no other in a namespace that an Application gives.
func (t *trial) expectRead(d deployment) {
	var deployed, explained []string
	for _, b := range d.built {
		t.counts.Add("Applications")
		for _, group := range b.groups() {
			t.counts.Add("groups")
			deployed = append(deployed, group.id+": "+group.instanceType)
		}
	}
	answer := t.run("explain", "-o", "json")
	for _, group := range answer.Report(t.T).Groups {
		if !strings.HasPrefix(group.Namespace, tenant) {
			continue
		}
		line := id(group.Kind, group.Namespace, group.Name) + ": "
		for _, label := range group.Labels {
			if label.Key == "node.kubernetes.io/instance-type" {
				line += label.Value
			}
		}
		explained = append(explained, line)
	}
	slices.Sort(deployed)
	slices.Sort(explained)
	if diff := cmp.Diff(deployed, explained); diff != "" {
		t.Errorf("explain has (+) other groups than Argo CD deploys (-):\n%s%s", diff, answer.Stderr)
	}
}
