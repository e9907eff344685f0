package chart

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

var (
	chooses = source.Pattern(`\b(eq|ne|lt|le|gt|ge|get|index|dig|pluck|has|hasKey|hasPrefix|hasSuffix|contains|regexMatch|semverCompare) `)
	// operand matches a variable, a chain of fields, or both.
	operand = source.Pattern(`\$\w*(\.\w+)*|(\.\w+)+`)
	// assignment matches the start of an action that sets a variable, and dotIs one that moves the dot.
	assignment = source.Pattern(`^\{\{(?:if |with |range (?:\$\w+, )?)?(\$\w+) :?= `)
	dotIs      = source.Pattern(`^\{\{(with|range) `)
	bareDot    = source.Pattern(` \.[ )}]`)
)

// ChoosesBy reports whether the templates compare the value at some keys, or look something up by it. It goes by their text.
func (n Needs) ChoosesBy(keys []string) bool {
	var holders []string
	isValue := func(written string) bool { return slices.Contains(holders, written) || mayName(written, keys) }
	choosesByDot := func(next string) bool { return chooses().MatchString(next) && bareDot().MatchString(next) }
	for i, written := range n.actions {
		if !slices.ContainsFunc(operand().FindAllString(quotedText().ReplaceAllString(written, ""), -1), isValue) {
			continue
		}
		switch match := assignment().FindStringSubmatch(written); {
		case chooses().MatchString(written):
			return true
		case match != nil:
			holders = append(holders, match[1])
		case dotIs().MatchString(written) && slices.ContainsFunc(n.actions[i+1:min(i+3, len(n.actions))], choosesByDot):
			return true
		}
	}
	return false
}

// mayName takes a chain that starts at the values for all the keys, or all but a subchart's. Any other may start at any of them.
func mayName(written string, keys []string) bool {
	fields := strings.Split(written, ".")[1:]
	if i := slices.Index(fields, "Values"); i >= 0 {
		return slices.Equal(fields[i+1:], keys) || len(keys) > 1 && slices.Equal(fields[i+1:], keys[1:])
	}
	return len(fields) > 0 && len(fields) <= len(keys) && slices.Equal(fields, keys[len(keys)-len(fields):])
}
