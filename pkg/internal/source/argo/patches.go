package argo

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// patchList is the patches of a source, as a file has them.
type patchList struct {
	source manifest.Target
	name   string
	// obstacle says why it may not be written.
	obstacle error
	// set is not nil for a list in a template. present then has the generated parts by Application, and else all under "".
	set     *set
	present map[string][]source.Part
}

func (o *origin) patchListIn(at manifest.Target) *patchList {
	l := &patchList{source: at, name: nameOf(at) + "/patches", obstacle: o.obstacleAt(at)}
	if o.template == nil || at.Resource != o.Resource.InFile() {
		l.present = map[string][]source.Part{"": generatedIn(l.entries())}
		return l
	}
	l.set = o.template.set
	if l.set.lists[l.name] == nil {
		l.present = bySelection(generatedIn(l.entries()))
		l.set.lists[l.name] = l
	}
	return l.set.lists[l.name]
}

func (l *patchList) entries() []manifest.Field {
	if !l.source.Exists() {
		return nil
	}
	return l.source.Field().Get(kustomizeType, "patches").Items()
}

func generatedIn(entries []manifest.Field) (parts []source.Part) {
	for _, entry := range entries {
		var patch types.Patch
		if source.IsGeneratedInline(entry) && entry.Decode(&patch) == nil && patch.Target != nil {
			parts = append(parts, source.Part{Text: patch.Patch, Target: kustomize.SelectorOf(patch.Target)})
		}
	}
	return parts
}

// partsOf gives those that an Application has there now. The list may be nil.
func (l *patchList) partsOf(application string) []source.Part {
	switch {
	case l == nil:
		return nil
	case l.set == nil:
		return l.present[""]
	}
	return l.present[application]
}

func (l *patchList) obstacleTo(o *origin, parts []source.Part) error {
	if l.obstacle != nil || l.set == nil {
		return l.obstacle
	}
	return l.set.obstacleToMark(o, parts)
}

// holding gives the writes after which the list ends in some parts. A block that held nothing else goes.
func (l *patchList) holding(parts []source.Part) source.Writes {
	block := l.source.Below(kustomizeType)
	entries := kustomize.Entries(parts)
	isOverride := len(l.source.Path) == 0
	for i := 0; isOverride && i < len(entries); i++ {
		entries[i] = inheritingNothing(entries[i])
	}
	writes := kustomize.ListPatch(block, "patches", source.IsGeneratedInline, entries)
	isListRemoved := !writes.IsEmpty() && slices.Equal(writes.Edits[0].Path, block.Path)
	switch {
	case isListRemoved && isOverride: // an empty list still replaces the Application's
		writes.Edits[0] = splice.Edit{Target: block, Set: map[string]syntax.Node{"patches": {Kind: syntax.Sequence}}}
	case isListRemoved && block.Field().Len() == 1:
		writes.Edits[0] = splice.Edit{Target: l.source, Remove: []string{kustomizeType}}
	}
	return writes
}

// patchShare is the parts that one Application wants in a list.
type patchShare struct {
	list        *patchList
	application string
	parts       []source.Part
}

func (s patchShare) Store() string { return s.list.name }

func (s patchShare) Changes() bool {
	return !slices.Equal(inOrder(s.parts), inOrder(s.list.partsOf(s.application)))
}

// Join gives a template the parts of each Application, under a selector. Any other list serves all alike.
func (s patchShare) Join(all []source.Share) (source.Writes, error) {
	if s.list.obstacle != nil {
		return source.Writes{}, nil // each share is as it stands
	}
	wanted := map[string][]source.Part{}
	sets := map[*set]bool{}
	for _, each := range all {
		share := each.(patchShare)
		name := ""
		if s.list.set != nil {
			name = share.application
			sets[share.list.set] = true
		}
		if other, isKnown := wanted[name]; isKnown && !slices.Equal(other, inOrder(share.parts)) {
			return source.Writes{}, source.ErrOtherPatches
		}
		wanted[name] = inOrder(share.parts)
	}
	if s.list.set == nil {
		return s.list.holding(wanted[""]), nil
	}
	for name, parts := range s.list.present {
		for each := range sets {
			if _, isSeen := wanted[name]; !isSeen && each.mayMake(name) {
				wanted[name] = parts
			}
		}
	}
	return s.list.holding(selecting(wanted, s.list.set.nameTemplates[0])), nil
}

// inOrder puts the merges first, since a JSON patch adds to a resource's history, which a later target may rest on.
func inOrder(parts []source.Part) []source.Part {
	keyOf := func(p source.Part) string {
		return fmt.Sprint(p.IsJSONPatch(), p.Target, p.Text)
	}
	return slices.SortedFunc(slices.Values(parts), func(a, b source.Part) int { return strings.Compare(keyOf(a), keyOf(b)) })
}
