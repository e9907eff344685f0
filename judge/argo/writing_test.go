package argo

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

func (t *trial) expectSameApplications(when string, meant, got deployment) {
	refused := func(d deployment) []string { return slices.Sorted(maps.Keys(d.refused)) }
	if !slices.Equal(meant.names(), got.names()) || !slices.Equal(refused(meant), refused(got)) {
		t.Fatalf("%s, Argo CD builds %v and not %v; it refuses %v", when, got.names(), meant.names(), got.refused)
	}
}

func (t *trial) expectSameResources(when string, meant, got deployment) {
	if diff := cmp.Diff(meant.usersPart(), got.usersPart()); diff != "" {
		t.Errorf("%s, more than figures differ:\n%s", when, diff)
	}
}

// expectNoNewWrongFigure lets a figure be missing, or stay as an edit left it.
func (t *trial) expectNoNewWrongFigure(when string, right, before, after deployment) {
	for _, name := range right.names() {
		for _, group := range right.built[name].groups() {
			want, old := group.figures(), before.built[name].group(group.id).figures()
			for key, value := range after.built[name].group(group.id).figures() {
				if value != want[key] && value != old[key] {
					t.Errorf("%s, %s of %s has gained %s: %v; right is %v", when, group.id, name, key, value, want[key])
				}
			}
		}
	}
}

var usersComment = regexp.MustCompile(`# note [^.]*\.`)

func (t *trial) expectComments(when string, before, after tree) {
	for _, path := range before.paths() {
		if diff := cmp.Diff(usersComment.FindAllString(before[path], -1), usersComment.FindAllString(after[path], -1)); diff != "" {
			t.Errorf("%s, %s has other comments:\n%s", when, path, diff)
		}
	}
}

func (t *trial) expectSameFiles(when string, once, twice tree) {
	lines := cmp.Transformer("lines", func(files tree) map[string][]string {
		split := map[string][]string{}
		for path, text := range files {
			split[path] = strings.Split(text, "\n")
		}
		return split
	})
	if diff := cmp.Diff(once, twice, lines); diff != "" {
		t.Errorf("%s, another -w changes files:\n%s", when, diff)
	}
}
