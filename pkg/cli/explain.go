package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/explain"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [PATH...]",
		Short: "Show each group's node, and where each value came from",
		Long: `Show the node that each group would boot: its capacity, what is left for pods, its labels and its
taints. Each value comes with the line or the rule that gave it. No file is changed.`,
		Example: `  capa-annotator explain .
  capa-annotator explain --group prod/gpu .
  kustomize build overlays/prod | capa-annotator explain -o json`,
		Annotations: help.ExitCodes("the groups were shown", whenFindings, whenUnusable+"; or --group names no group"),
	}
	format := outputFlag(cmd, "table", "json")
	name := cmd.Flags().String("group", "", "show only this group: `NAME`, NAMESPACE/NAME or CLUSTER/NAME (default all)")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		o, err := a.inspect(paths)
		if err != nil {
			return err
		}
		o.Fleet.Groups, err = groupsNamed(o.Fleet.Groups, *name)
		if err != nil {
			return err
		}
		return cmp.Or(a.show(explain.Groups(o.Fleet), format), o.exit())
	}
	return cmd
}

func groupsNamed(groups []*fleet.Group, name string) ([]*fleet.Group, error) {
	var found []*fleet.Group
	var names []string
	for _, g := range groups {
		key := g.Key()
		names = append(names, key.Name)
		spellings := []string{key.Name, key.Namespace + "/" + key.Name, key.Cluster + "/" + key.Name}
		if name == "" || slices.Contains(spellings, name) {
			found = append(found, g)
		}
	}
	switch {
	case found != nil || name == "":
		return found, nil
	case names == nil:
		return nil, fmt.Errorf("no group is named %q: the input has none", name)
	}
	return nil, fmt.Errorf("no group is named %q; %s", name, suggest.Hint(name, names))
}
