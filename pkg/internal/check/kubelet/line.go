package kubelet

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// flag is one that the kubelet has, with its type in the table.
type flag struct {
	name, typeName string
	declared.Value
}

// untabledRemovals has the first minor version whose source lacks a common flag, where that version has no table.
var untabledRemovals = map[string]uint{"container-runtime": 27, "pod-infra-container-image": 35}

// commandLine gives the flags that parse.
func (j *judge) commandLine() (flags []flag) {
	words := j.kubelet.Words
	// mayBeValue says that the last word may be a flag that takes this one.
	mayBeValue := false
	// earlier counts the findings before the last word's.
	earlier := len(j.findings)
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, value, hasValue := splitFlag(word.Text)
		isFilledIn := j.kubelet.FillsIn(name)
		isStray := !strings.HasPrefix(word.Text, "-") && !mayBeValue
		mayBeValue = isFilledIn || j.kubelet.FillsIn(value)
		if isStray && !isFilledIn {
			// The space is also why the word before it does not parse.
			if i > 0 && words[i-1].Place == word.Place {
				j.findings = j.findings[:earlier]
			}
			const advice = "the kubelet takes %q for a command, and exits; write each flag as --name=value, with no space in it"
			j.refuseIf(true, word.Place, advice, word.Text)
		}
		if !isStray {
			earlier = len(j.findings)
		}
		if isFilledIn || name == "" || !strings.HasPrefix(word.Text, "-") {
			continue
		}
		f := flag{name: name, typeName: j.flagType(name, word), Value: declared.Value{Text: value, Place: word.Place}}
		switch {
		case f.typeName == "":
			mayBeValue = !hasValue
			continue
		case hasValue:
		case f.typeName == "bool":
			f.Text = "true"
		case i+1 < len(words):
			i++
			f.Value = words[i]
		default:
			j.refuseIf(true, word.Place, "the kubelet exits on --%s, which has no value; give it one", name)
			continue
		}
		if j.parses(f) {
			flags = append(flags, f)
		}
	}
	return flags
}

// splitFlag takes an underscore in the name for a dash. -v is the kubelet's only short flag that it runs with.
func splitFlag(word string) (name, value string, hasValue bool) {
	if level, isShort := strings.CutPrefix(word, "-v"); isShort {
		return "v", strings.TrimPrefix(level, "="), level != ""
	}
	name, value, hasValue = strings.Cut(strings.TrimPrefix(word, "--"), "=")
	return strings.ReplaceAll(name, "_", "-"), value, hasValue
}

// flagType reports a flag that the release lacks, and gives "" for it.
func (j *judge) flagType(name string, word declared.Value) string {
	typeName := j.release.cell(flagRows, name)
	switch removal, isRemoved := untabledRemovals[name]; {
	case strings.HasPrefix(word.Text, "---"):
		j.refuseIf(true, word.Place, "the kubelet gets %q, and exits; write the name without its dashes", word.Text)
	case strings.HasPrefix(name, "-"):
		j.refuseIf(true, word.Place, "the kubelet exits on %q; a flag needs two dashes", word.Text)
	case strings.Contains(name, " "):
		j.refuseIf(true, word.Place, "the kubelet gets %q, and exits; write it as name=value", word.Text)
	case strings.HasPrefix(name, "windows-") && j.mayBeWindows():
	case typeName == "":
		j.unknownName(flagRows, name, "the flag --"+name, word.Place)
	case isRemoved && j.release.from(removal):
		j.refuseIf(false, word.Place, "the flag --%s has been removed, so %s exits; delete it", name, j.release)
	}
	return typeName
}
