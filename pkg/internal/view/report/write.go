package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// shown gives "" for null.
func shown[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// orOpen marks a figure that is not known.
func orOpen[T any](value *T) string { return cmp.Or(shown(value), "?") }

func yesNo(value *bool) string {
	return map[string]string{"true": "yes", "false": "no", "": "unconfirmed"}[shown(value)]
}

func gibibytes(mebibytes *int64) string {
	if mebibytes == nil {
		return "?"
	}
	return strings.TrimSuffix(strconv.FormatFloat(float64(*mebibytes)/1024, 'f', 1, 64), ".0") + " GiB"
}

// facts are values in a line, each with an optional label. An empty value is left out.
type facts []struct{ label, value string }

func (f facts) String() string {
	var parts []string
	for _, fact := range f {
		if fact.value != "" {
			parts = append(parts, strings.TrimSpace(fact.label+" "+fact.value))
		}
	}
	return strings.Join(parts, "; ")
}

func list(names []string) string { return strings.Join(names, ", ") }

func (c *Cluster) title() string {
	if c.Name == nil {
		return "Resources of no cluster in the input"
	}
	return "Cluster " + strings.TrimPrefix(shown(c.Namespace)+"/"+*c.Name, "/")
}

// Write lays the report out for people.
func (r Report) Write(page *text.Page) {
	if len(r.Clusters) == 0 {
		page.Heading("The input declares no compute on AWS.")
	}
	isFleet := len(r.Clusters) > 1
	if isFleet {
		r.writeOverview(page)
	}
	for _, c := range r.Clusters {
		page.Heading(c.heading() + ": " + c.strategyInWords())
		page.Lines(c.summary(r.Verbose))
		page.Table([]string{"GROUP", "TYPE", "NODE", "PLACEMENT", "SIZE", "FROM ZERO"}, rows(c.NodeGroups, c.groupRow))
		if t := c.Totals; t != nil && !isFleet {
			totals := [][]string{t.Min.row("at min"), t.Max.row("at max")}
			page.Table([]string{"TOTAL", "NODES", "VCPUS", "MEMORY", "ACCELERATORS"}, totals)
		}
		page.Table([]string{"MANAGED GROUP", "SETTINGS"}, rows(c.ManagedNodeGroups, ManagedGroup.row))
		page.Table([]string{"FARGATE PROFILE", "SETTINGS"}, rows(c.FargateProfiles, FargateProfile.row))
		page.Table([]string{"NODE", "METHOD", "TYPE", "POOL", "SYSTEM"}, rows(c.Nodes, Node.row))
		for _, n := range c.Nodes {
			page.Table([]string{n.Name, "PREDICTED", "ACTUAL"}, n.Comparison.rows())
		}
		if r.Verbose {
			page.Table([]string{"UNCONFIRMED", "WHY"}, unconfirmedRows(c.Unconfirmed))
		}
	}
	if r.Coverage != nil {
		writeUnseen(page, r.Coverage.NotSeenWhole)
	}
}

func rows[T any](items []T, row func(T) []string) (all [][]string) {
	for _, item := range items {
		all = append(all, row(item))
	}
	return all
}

func (c *Cluster) summary(withEvidence bool) []string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	add("Declared in", facts{{"", shown(c.File)}, {"region", shown(c.Region)}}.String())
	for _, method := range c.Methods {
		var sources []string
		for _, e := range c.Evidence {
			if e.Method == method {
				sources = append(sources, e.Source)
			}
		}
		if withEvidence {
			add("Evidence of "+method, text.Some(sources, 3))
		}
	}
	add("Not read", list(c.NotRead))
	if c.AutoMode != nil {
		add("Auto Mode", c.AutoMode.summary())
	}
	if c.Karpenter != nil {
		add("Karpenter", c.Karpenter.summary())
	}
	byAnswer := map[string][]string{}
	f := c.Features
	for i, value := range []*bool{f.GPU, f.Graviton, f.Bottlerocket, f.Windows, f.IPv6, f.ClusterAutoscaler} {
		name := []string{"GPU", "Graviton", "Bottlerocket", "Windows", "IPv6", "cluster-autoscaler"}[i]
		byAnswer[yesNo(value)] = append(byAnswer[yesNo(value)], name)
	}
	add("Has", list(byAnswer["yes"]))
	if c.NotRead == nil {
		add("Has no", list(byAnswer["no"]))
	}
	if c.NodeCounts != nil {
		add("Nodes", c.NodeCounts.summary())
	}
	return lines
}

func (m *AutoMode) summary() string {
	return facts{
		{"enabled:", yesNo(m.Enabled)},
		{"node pools", list(m.NodePools)},
		{"node role", shown(m.NodeRole)},
		{"node classes", list(m.NodeClasses)},
	}.String()
}

func (k *Karpenter) summary() string {
	var classes []string
	for _, class := range k.NodeClasses {
		image := cmp.Or(shown(class.AMIFamily), list(class.AMIAliases), "own image")
		classes = append(classes, class.Name+" ("+image+")")
	}
	return facts{
		{"version", shown(k.Version)},
		{"API", shown(k.APIVersion)},
		{"node pools", list(k.NodePools)},
		{"node classes", list(classes)},
	}.String()
}

func (n *NodeCounts) summary() string {
	const format = "%d Auto Mode, %d Karpenter, %d MNG, %d Fargate, %d self-managed"
	return fmt.Sprintf(format, n.AutoMode, n.Karpenter, n.Managed, n.Fargate, n.SelfManaged)
}

func (g *NodeGroup) row() []string {
	shape := "?"
	if n := g.Node; n != nil {
		shape = strings.TrimSpace(fmt.Sprintf("%d vCPU %s %s", n.VCPUs, gibibytes(&n.MemoryMiB), shown(n.Architecture)))
		if n.Accelerator != nil {
			shape += fmt.Sprintf(" %d %s", n.Accelerators, *n.Accelerator)
		}
	}
	placement := appendNew(nil, shown(g.Zone))
	if catalog.ZoneKind(shown(g.ZoneKind)).Edge() {
		placement = append(placement, *g.ZoneKind)
	}
	if yesNo(g.Spot) == "yes" {
		placement = append(placement, "spot")
	}
	if tenancy := shown(g.Tenancy); tenancy != "default" {
		placement = appendNew(placement, tenancy)
	}
	fromZero := yesNo(g.ScalesFromZero)
	if fromZero == "no" {
		fromZero += ": " + shown(g.ScalesFromZeroReason)
	}
	return []string{g.Name, cmp.Or(list(g.InstanceTypes), "?"), shape, list(placement), g.bounds(), fromZero}
}

func (g *NodeGroup) bounds() string { return orOpen(g.Min) + "-" + orOpen(g.Max) }

func (t Total) row(label string) []string {
	return []string{label, orOpen(t.Nodes), orOpen(t.VCPUs), gibibytes(t.MemoryMiB), orOpen(t.Accelerators)}
}

func (g ManagedGroup) row() []string {
	settings := facts{
		{"", shown(g.AMIType)},
		{"release", shown(g.AMIRelease)},
		{"Kubernetes", shown(g.KubernetesVersion)},
		{"", shown(g.CapacityType)},
		{"", list(g.InstanceTypes)},
		{"desired", shown(g.Desired)},
		{"min", shown(g.Min)},
		{"max", shown(g.Max)},
		{"role", shown(g.Role)},
		{"launch template", shown(g.LaunchTemplate)},
		{"max unavailable", shown(g.MaxUnavailable)},
		{"taints", list(g.Taints)},
	}
	return []string{g.Name, settings.String()}
}

func (p FargateProfile) row() []string {
	var selectors []string
	for _, s := range p.Selectors {
		selector := shown(s.Namespace)
		for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
			selector += " " + key + "=" + s.Labels[key]
		}
		selectors = append(selectors, selector)
	}
	settings := facts{{"selects", list(selectors)}, {"role", shown(p.Role)}, {"subnets", list(p.Subnets)}}
	return []string{p.Name, settings.String()}
}

func (n Node) row() []string {
	machine := facts{{"", shown(n.InstanceType)}, {"", shown(n.CapacityType)}}
	system := facts{{"", shown(n.KubeletVersion)}, {"", shown(n.OS)}, {"", shown(n.Image)}}
	return []string{n.Name, n.Method, machine.String(), shown(n.Pool), system.String()}
}

func (c *Comparison) rows() (all [][]string) {
	if c == nil {
		return nil
	}
	cell := func(value *string) string {
		if value == nil {
			return "-"
		}
		return cmp.Or(*value, `""`)
	}
	add := func(section string, pairs []Pair) {
		for _, p := range pairs {
			all = append(all, []string{section + " " + p.Name, cell(p.Predicted), cell(p.Actual)})
		}
	}
	add("capacity", c.Capacity)
	add("allocatable", c.Allocatable)
	add("label", c.Labels)
	add("taint", c.Taints)
	return all
}

// unconfirmedRows gives each reason once.
func unconfirmedRows(all []Unconfirmed) (rows [][]string) {
	for _, u := range all {
		fromZero := strings.HasSuffix(u.Key, ".scalesFromZero") // the groups' table says which
		if fromZero {
			u.Key = "from zero"
		}
		if i := slices.IndexFunc(rows, func(row []string) bool { return row[1] == u.Reason }); i < 0 {
			rows = append(rows, []string{u.Key, u.Reason})
		} else if !fromZero {
			rows[i][0] += ", " + u.Key
		}
	}
	return rows
}

// groupRow names the root of a group whose heading does not.
func (c *Cluster) groupRow(g *NodeGroup) []string {
	row := g.row()
	if g.Root != c.Root {
		row[0] += inRoot(g.Root)
	}
	return row
}
