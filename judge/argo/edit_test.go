package argo

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// edit is a user's change. It works on the text, so that it can be made with or without what -w wrote.
type edit func(tree) tree

func (g *generator) edit(d deployment) edit {
	var types, names []string
	for _, application := range d.names() {
		for _, group := range d.built[application].groups() {
			types = append(types, group.instanceType)
			// A patch for a topology's worker is meant to stop the build once that is renamed.
			if !group.isWorker {
				names = append(names, groupName.FindString(group.name))
			}
		}
	}
	f := pick(g, g.families...)
	switch {
	case f.hasRows && g.has("edit: a member is added", 4):
		return g.addMember(f)
	case f.hasRows && len(f.members) > 1 && g.has("edit: a member is removed", 3):
		return removeMember(f.members[len(f.members)-1])
	case len(names) > 0 && g.has("edit: a group is renamed", 2):
		return g.replaceWord(pick(g, names...), "renamed")
	case len(types) > 0 && g.has("edit: a type changes", 1):
		return g.replaceWord(pick(g, types...), deal(&g.types))
	}
	return maps.Clone
}

func (files tree) withLines(change func(path, line string) string) tree {
	changed := tree{}
	for path, text := range files {
		changed[path] = ""
		for line := range strings.Lines(text) {
			changed[path] += change(path, line)
		}
	}
	return changed
}

// replaceWord keeps to the user's lines, and leaves the label that names a type.
func (g *generator) replaceWord(old, word string) edit {
	pattern := regexp.MustCompile(`(^|[^=])` + regexp.QuoteMeta(old))
	return func(files tree) tree {
		return files.withLines(func(path, line string) string {
			if !g.wrote(path, line, old) {
				return line
			}
			return pattern.ReplaceAllString(line, "${1}"+word)
		})
	}
}

// wrote says whether the line is one that was drawn with the word in it. One in flow style may have grown since.
func (g *generator) wrote(path, line, word string) bool {
	return slices.ContainsFunc(slices.Collect(strings.Lines(g.files[path])), func(drawn string) bool {
		flow := strings.IndexAny(drawn, "{[")
		return strings.Contains(drawn, word) && (drawn == line || flow >= 0 && strings.HasPrefix(line, drawn[:flow+1]))
	})
}

func (m member) isElement(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "- {name: "+m.name+",")
}

func (g *generator) addMember(f *family) edit {
	first, added := f.members[0], g.member()
	asAdded := strings.NewReplacer(first.name, added.name, first.specType, added.specType)
	return func(files tree) tree {
		files = files.withLines(func(_, line string) string {
			if first.isElement(line) {
				return asAdded.Replace(line) + line
			}
			return line
		})
		maps.Copy(files, f.filesOf(added))
		return files
	}
}

func removeMember(m member) edit {
	return func(files tree) tree {
		files = files.withLines(func(_, line string) string {
			if m.isElement(line) {
				return ""
			}
			return line
		})
		maps.DeleteFunc(files, func(path, _ string) bool { return strings.Contains(path, m.name) })
		return files
	}
}
