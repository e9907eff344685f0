package fleet

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Coverage is how much of a folder a run could judge.
type Coverage struct {
	GroupsChecked    int          `json:"groupsChecked"`
	Roots            int          `json:"roots" jsonschema:"how many builds hold a group that was checked; a build is what kustomize, Flux, Argo CD or Helm makes of one folder or object"`
	GroupsInFiles    int          `json:"groupsInFiles" jsonschema:"those of the checked groups that are in plain files, outside every build"`
	GroupsNotChecked int          `json:"groupsNotChecked" jsonschema:"the groups whose node is not known"`
	GroupsSkipped    int          `json:"groupsSkipped"`
	NotSeenWhole     []UnseenRoot `json:"notSeenWhole"`
}

// UnseenRoot is one that does not build, or of which a part was left out.
type UnseenRoot struct {
	Root          string `json:"root"`
	File          string `json:"file"`
	Line          int    `json:"line"`
	Reason        string `json:"reason"`
	MayHoldGroups bool   `json:"mayHoldGroups"`
}

// AtStake gives the roots that were not seen whole, and show signs of a node group.
func (c *Coverage) AtStake() (roots []UnseenRoot) {
	for _, root := range c.NotSeenWhole {
		if root.MayHoldGroups {
			roots = append(roots, root)
		}
	}
	return roots
}

// String gives the counts on one line.
func (c *Coverage) String() string {
	line := text.Count(c.GroupsChecked, "group") + " checked, in " + text.Count(c.Roots, "build")
	if c.GroupsInFiles > 0 {
		line += fmt.Sprintf(" and in plain files (%d)", c.GroupsInFiles)
	}
	line += fmt.Sprintf("; %d could not be checked", c.GroupsNotChecked)
	if c.GroupsSkipped > 0 {
		line += fmt.Sprintf("; %d skipped", c.GroupsSkipped)
	}
	if roots := c.AtStake(); roots != nil {
		line += "; " + text.Count(len(roots), "build") + " only partly read"
	}
	return line
}
