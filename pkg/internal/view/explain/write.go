package explain

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Write lays the explanation out for people.
func (e Explanation) Write(page *text.Page) {
	if len(e.Groups) == 0 {
		page.Heading("The input has no node groups on AWS.")
	}
	for _, g := range e.Groups {
		page.Heading(g.heading)
		if g.Image != "" {
			page.Lines([]string{"Image: " + g.imageTitle(), "Memory that the kernel never sees: by " + g.MemoryModel})
		}
		var values [][]string
		for _, v := range g.Values {
			values = append(values, []string{v.Name, v.Capacity, "", v.Source.text})
			if v.Allocatable != nil {
				values[len(values)-1][2] = *v.Allocatable
				values = append(values, []string{"", "", "", "allocatable: " + v.AllocatableSource.text})
			}
		}
		page.Table([]string{"VALUE", "CAPACITY", "ALLOCATABLE", "SOURCE"}, values)
		page.Table([]string{"LABEL", "SOURCE"}, entryRows(g.Labels))
		page.Table([]string{"TAINT", "SOURCE"}, entryRows(g.Taints))
		var gaps, assumptions [][]string
		for _, gap := range g.Undetermined {
			gaps = append(gaps, []string{gap.Value, gap.Reason})
		}
		for _, assumption := range g.Assumptions {
			assumptions = append(assumptions, []string{assumption})
		}
		page.Table([]string{"NOT DETERMINED", "WHY"}, gaps)
		page.Table([]string{"ASSUMED"}, assumptions)
	}
}

func entryRows(entries []Entry) (rows [][]string) {
	for _, e := range entries {
		rows = append(rows, []string{e.text, e.Source.text})
	}
	return rows
}

func (g Group) imageTitle() string {
	if g.Profile == "" {
		return g.Image
	}
	return g.Profile + " in the config's images (family " + g.Image + ")"
}
