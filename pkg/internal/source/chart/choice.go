package chart

import (
	"regexp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

var (
	chooses = source.Pattern(`\b(eq|ne|lt|le|gt|ge|get|index|dig|pluck|has|hasKey|hasPrefix|hasSuffix|contains|regexMatch|semverCompare) `)
	// assignment matches the start of an action that sets a variable, and dotIs one that moves the dot.
	assignment = source.Pattern(`^\{\{(?:if |with |range (?:\$\w+, )?)?(\$\w+) :?= `)
	dotIs      = source.Pattern(`^\{\{(with|range) `)
	bareDot    = source.Pattern(` \.[ )}]`)
)

// ChoosesBy reports whether the templates compare the value at a key, or look something up by it. It goes by their text.
func (n Needs) ChoosesBy(key string) bool {
	uses := `\.` + regexp.QuoteMeta(key) + `\b`
	for i, written := range n.actions {
		if isUsed, _ := regexp.MatchString(uses, quotedText().ReplaceAllString(written, "")); !isUsed {
			continue
		}
		choosesByDot := func(next string) bool { return chooses().MatchString(next) && bareDot().MatchString(next) }
		switch match := assignment().FindStringSubmatch(written); {
		case chooses().MatchString(written):
			return true
		case match != nil:
			uses += `|\` + match[1] + `\b`
		case dotIs().MatchString(written) && slices.ContainsFunc(n.actions[i+1:min(i+3, len(n.actions))], choosesByDot):
			return true
		}
	}
	return false
}
