package report

import (
	"cmp"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// Changes is the output of report --base.
type Changes struct {
	Clusters []ClusterChanges `json:"clusters"`
	// EditedTemplates are AWSMachineTemplates whose spec changed under the same name.
	EditedTemplates []EditedTemplate `json:"editedTemplates"`
	Coverage        *fleet.Coverage  `json:"coverage,omitempty" jsonschema:"only for a folder"`
}

// ClusterChanges is what changed in one cluster.
type ClusterChanges struct {
	Name         *string  `json:"name"`
	Namespace    *string  `json:"namespace"`
	Root         string   `json:"root,omitempty"`
	Changes      []Change `json:"changes"`
	TotalsBefore *Totals  `json:"totalsBefore"`
	TotalsAfter  *Totals  `json:"totalsAfter"`

	title string
}

// Change is one difference.
type Change struct {
	Group  *string `json:"group" jsonschema:"null for the cluster itself"`
	What   string  `json:"what" jsonschema:"added, removed, strategy, not read, types, bounds, or a part of the node such as disk or taints"`
	Before *string `json:"before"`
	After  *string `json:"after"`
}

// EditedTemplate names a template.
type EditedTemplate struct {
	Name      string  `json:"name"`
	Namespace *string `json:"namespace"`
	File      *string `json:"file"`
	Root      string  `json:"root,omitempty"`
}

// Compare gives what changed from base to head.
func Compare(base, head *fleet.Fleet, types *catalog.Catalog) Changes {
	changes := Changes{Clusters: []ClusterChanges{}, EditedTemplates: editedTemplates(base, head), Coverage: head.Coverage}
	locate := func(c *Cluster) fleet.Location { return fleet.Location{Key: c.key, File: shown(c.File)} }
	fleet.Join(Build(base, types).Clusters, Build(head, types).Clusters, locate, func(before, after *Cluster) {
		if c := compareClusters(before, after); len(c.Changes) > 0 || totalRows(c.TotalsBefore, c.TotalsAfter) != nil {
			changes.Clusters = append(changes.Clusters, c)
		}
	})
	return changes
}

func compareClusters(before, after *Cluster) ClusterChanges {
	either := cmp.Or(after, before)
	before = cmp.Or(before, &Cluster{})
	after = cmp.Or(after, &Cluster{})
	c := ClusterChanges{
		Name:         either.Name,
		Namespace:    either.Namespace,
		Changes:      []Change{},
		TotalsBefore: before.Totals,
		TotalsAfter:  after.Totals,
		Root:         either.Root,
		title:        either.heading(),
	}
	add := func(group, what, was, is string) {
		if was == "" {
			what = "added"
		} else if is == "" {
			what = "removed"
		}
		if was != is {
			c.Changes = append(c.Changes, Change{Group: orNull(group), What: what, Before: orNull(was), After: orNull(is)})
		}
	}
	add("", "strategy", before.Strategy, after.Strategy)
	add("", "not read", cmp.Or(list(before.NotRead), "none"), cmp.Or(list(after.NotRead), "none"))
	locate := func(g *NodeGroup) fleet.Location {
		return fleet.Location{Key: g.key, File: g.source.group.Place.Resource.File}
	}
	types := func(g *NodeGroup) string { return cmp.Or(list(g.InstanceTypes), "?") }
	fleet.Join(before.NodeGroups, after.NodeGroups, locate, func(was, is *NodeGroup) {
		switch {
		case was == nil:
			add(is.Name, "", "", types(is)+"; "+is.bounds())
		case is == nil:
			add(was.Name, "", types(was)+"; "+was.bounds(), "")
		default:
			add(is.Name, "types", types(was), types(is))
			add(is.Name, "bounds", was.bounds(), is.bounds())
			for _, d := range differences(was, is) {
				add(is.Name, d.what, d.before, d.after)
			}
		}
	})
	return c
}

// totalRows has a row for each total that changed.
func totalRows(before, after *Totals) (rows [][]string) {
	none := Total{Nodes: new(int64), VCPUs: new(int64), MemoryMiB: new(int64), Accelerators: new(int64)}
	before = cmp.Or(before, &Totals{Min: none, Max: none})
	after = cmp.Or(after, &Totals{Min: none, Max: none})
	add := func(label string, was, is *int64, format func(*int64) string) {
		if shown(was) == shown(is) {
			return
		}
		difference := "?"
		if was != nil && is != nil {
			difference = strings.Replace("+"+format(new(*is-*was)), "+-", "-", 1)
		}
		rows = append(rows, []string{label, format(was), format(is), difference})
	}
	for i, pair := range [][2]Total{{before.Min, after.Min}, {before.Max, after.Max}} {
		bound := []string{" at min", " at max"}[i]
		add("nodes"+bound, pair[0].Nodes, pair[1].Nodes, orOpen)
		add("vCPUs"+bound, pair[0].VCPUs, pair[1].VCPUs, orOpen)
		add("memory"+bound, pair[0].MemoryMiB, pair[1].MemoryMiB, gibibytes)
		add("accelerators"+bound, pair[0].Accelerators, pair[1].Accelerators, orOpen)
	}
	return rows
}

func editedTemplates(base, head *fleet.Fleet) []EditedTemplate {
	edited := []EditedTemplate{}
	for _, pair := range fleet.JoinObjects(base, head) {
		// CAPA lets the template's metadata change.
		if r := pair.After.Resource; r.Kind == "AWSMachineTemplate" && !pair.IsGuess && !r.Spec().Equal(pair.Before.Resource.Spec()) {
			template := EditedTemplate{Name: r.Name, Namespace: orNull(r.Namespace), File: orNull(r.File), Root: pair.After.Unit.Name}
			edited = append(edited, template)
		}
	}
	return edited
}
