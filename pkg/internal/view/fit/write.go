package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// mostRows is how many groups are listed before those with one answer share a row.
const mostRows = 20

// Write lays the answer out for people.
func (a Answer) Write(page *text.Page) {
	if len(a.Workloads) == 0 {
		page.Heading("No pod is waiting for a node.")
	}
	for _, w := range a.Workloads {
		var requests []string
		for _, name := range slices.Sorted(maps.Keys(w.Requests)) {
			requests = append(requests, fmt.Sprintf("%s %s", name, show(name, w.Requests[name])))
		}
		page.Heading(w.title + ": requests " + cmp.Or(strings.Join(requests, ", "), "nothing"))
		writeGroups(page, w.Groups, len(w.Groups) > mostRows && !a.unfolded)
		page.Lines(w.closingLines())
	}
	page.Lines(a.PassedOver)
}

func (w Workload) closingLines() []string {
	lines := slices.Clone(w.Notes)
	if len(w.NotEvaluated) > 0 {
		lines = append(lines, "not evaluated: "+strings.Join(w.NotEvaluated, ", "))
	}
	if !w.Fits {
		lines = append(lines, "it fits on no group")
	}
	if n := w.Nearest; n != nil {
		lines = append(lines, "nearest is "+n.label()+": "+strings.Join(n.Changes, "; and "))
	}
	if s := w.SmallestSize; s != nil {
		lines = append(lines, s.InstanceType+" is the smallest size that would hold it, in the instance family of "+s.label())
	}
	return lines
}

func (id *Identity) label() string {
	if id.where == "" {
		return id.title
	}
	return id.title + " in " + id.where
}

func writeGroups(page *text.Page, groups []Group, folds bool) {
	var rows [][]string
	var folded []*fold
	if folds {
		groups, folded = foldGroups(groups)
	}
	for _, g := range groups {
		rows = append(rows, []string{g.where, g.title, string(g.Verdict), ""})
		for i, reason := range g.Reasons {
			if i > 0 {
				rows = append(rows, make([]string, 4))
			}
			rows[len(rows)-1][3] = reason
		}
	}
	for _, f := range folded {
		summary := fmt.Sprintf("%s, such as %s", text.Count(f.count, "group"), f.first.label())
		rows = append(rows, []string{"", summary, string(f.verdict), f.reason})
	}
	header := []string{"IN", "GROUP", "VERDICT", "WHY"}
	if !slices.ContainsFunc(groups, func(g Group) bool { return g.where != "" }) {
		header = header[1:]
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	page.Table(header, rows)
}
