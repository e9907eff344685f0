package cli

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

func (a *app) addTrackedFlag(cmd *cobra.Command) {
	const usage = "fail if git does not track the file of a generated patch; for commit hooks"
	cmd.Flags().BoolVar(&a.requireTracked, "require-tracked", false, usage)
}

// checkTracked is for a commit hook: a commit that names a patch and lacks its file does not build.
func (a *app) checkTracked(o *outcome) error {
	if !a.requireTracked {
		return nil
	}
	var failure error
	for top, paths := range o.generatedByRepository(a.write) {
		cmd := exec.Command("git", slices.Concat([]string{"--literal-pathspecs", "ls-files", "--others", "-z", "--"}, paths)...)
		cmd.Dir = top
		untracked, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("cannot ask git which files it tracks: %w", err)
		}
		for _, path := range strings.FieldsFunc(string(untracked), func(r rune) bool { return r == 0 }) {
			name := text.Plain(o.input.Tree().NameOf(filepath.Join(top, path)))
			_, _ = fmt.Fprintf(a.stderr, "%s: error: git does not track this generated patch, so the commit would not build; git add it\n", name)
			failure = exitFindings
		}
	}
	return failure
}

// generatedByRepository leaves out the files that are in no git repository.
func (o *outcome) generatedByRepository(isWritten bool) map[string][]string {
	var paths []string
	for _, file := range o.input.Parsed {
		if file.Path != "" && kustomize.IsGenerated(file) && !o.input.Tree().Ignored.Has(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	for i := 0; isWritten && i < len(o.Files); i++ {
		paths = append(paths, source.RealPath(o.Files[i].Path))
	}
	byTop := map[string][]string{}
	for _, path := range paths {
		if top := source.GitRootOf(filepath.Dir(path)); top != "" {
			byTop[top] = append(byTop[top], path)
		}
	}
	return byTop
}
