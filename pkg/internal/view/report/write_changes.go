package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

const editedInPlace = "AWSMachineTemplate %s changed its spec under the same name. CAPA refuses that edit, " +
	"and the annotations would describe the wrong node: give the template a new name."

// Write lays the changes out for people.
func (c Changes) Write(page *text.Page) {
	if len(c.Clusters)+len(c.EditedTemplates) == 0 {
		page.Heading("No change in compute.")
	}
	for _, cluster := range c.Clusters {
		page.Heading(cluster.title)
		page.Table([]string{"GROUP", "CHANGE", "BEFORE", "AFTER"}, rows(cluster.Changes, func(change Change) []string {
			return []string{cmp.Or(shown(change.Group), "(cluster)"), change.What, shown(change.Before), shown(change.After)}
		}))
		page.Table([]string{"TOTAL", "BEFORE", "AFTER", "CHANGE"}, totalRows(cluster.TotalsBefore, cluster.TotalsAfter))
	}
	for i, t := range c.EditedTemplates {
		if i == 0 {
			page.Heading("Templates edited in place")
		}
		name := strings.TrimPrefix(shown(t.Namespace)+"/"+t.Name, "/")
		page.Line(fmt.Sprintf(editedInPlace, name+inRoot(t.Root)))
	}
	if c.Coverage != nil {
		writeUnseen(page, c.Coverage.AtStake())
	}
}
