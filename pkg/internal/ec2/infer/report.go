package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// report is Markdown, for the body of a pull request.
func (i inference) report() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inferred types: %d. Recorded types on which the rule was checked: %d.\n", len(i.types), i.checked)
	list := func(heading string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n%s:\n\n- %s\n", heading, strings.Join(items, "\n- "))
		}
	}
	var refusals []string
	for _, lineage := range slices.Sorted(maps.Keys(i.refused)) {
		refusals = append(refusals, fmt.Sprintf("`%s`, as on %s", lineage, i.refused[lineage]))
	}
	list("The rule fails on these families, so none of their types is inferred", refusals)
	list("The tables contradict the recording, which stays", i.contradictions)
	list("Neither recorded nor inferred, retired types included", byFamily(i.uncovered))
	return out.String()
}

// byFamily gives a line for each family of sorted names.
func byFamily(names []string) (lines []string) {
	previous := ""
	for _, name := range names {
		family, size, _ := strings.Cut(name, ".")
		if family == previous {
			lines[len(lines)-1] += ", " + size
		} else {
			lines = append(lines, family+": "+size)
		}
		previous = family
	}
	return lines
}
