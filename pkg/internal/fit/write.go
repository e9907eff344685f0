package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Write lays the answer out for people.
func (a Answer) Write(page *text.Page) {
	for _, w := range a.Workloads {
		var requests, notes []string
		for _, name := range slices.Sorted(maps.Keys(w.Requests)) {
			requests = append(requests, fmt.Sprintf("%s %s", name, show(name, w.Requests[name])))
		}
		page.Heading(w.title + ": requests " + cmp.Or(strings.Join(requests, ", "), "nothing"))
		var rows [][]string
		for _, g := range w.Groups {
			rows = append(rows, []string{g.title, string(g.Verdict), ""})
			for i, reason := range g.Reasons {
				if i > 0 {
					rows = append(rows, make([]string, 3))
				}
				rows[len(rows)-1][2] = reason
			}
		}
		page.Table([]string{"GROUP", "VERDICT", "WHY"}, rows)
		notes = slices.Clone(w.Notes)
		if len(w.NotEvaluated) > 0 {
			notes = append(notes, "not evaluated: "+strings.Join(w.NotEvaluated, ", "))
		}
		if !w.Fits {
			notes = append(notes, "it fits on no group")
		}
		page.Lines(notes)
	}
}
