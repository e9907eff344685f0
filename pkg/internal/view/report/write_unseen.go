package report

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

func writeUnseen(page *text.Page, roots []fleet.UnseenRoot) {
	if len(roots) == 0 {
		return
	}
	page.Heading("Builds that were only partly read")
	page.Table([]string{"BUILD", "SHOWS NODE GROUPS", "WHY"}, rows(roots, func(root fleet.UnseenRoot) []string {
		return []string{root.Root, yesNo(&root.MayHoldGroups), fmt.Sprintf("%s (%s:%d)", root.Reason, root.File, root.Line)}
	}))
}
