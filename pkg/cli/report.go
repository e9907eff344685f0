package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/report"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [PATH...]",
		Short: "Show the compute that the manifests declare",
		Long: `Show the compute that the manifests declare: how each cluster runs its nodes, its node groups, and
their totals from min size to max size. With --base, show what a change does to that.`,
		Example: `  capa-annotator report .
  capa-annotator report -o json .
  capa-annotator report --base ../main -o markdown .    # for a comment on a pull request`,
		Annotations: help.ExitCodes("the report was printed, with or without changes", whenFindings, whenUnusable),
	}
	format := outputFlag(cmd, "table", "json", "yaml", "markdown")
	const baseUsage = "print only what changed; `PATH` is the same file or folder before the change (repeatable)"
	basePaths := cmd.Flags().StringArray("base", nil, baseUsage)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if bothReadStdin(*basePaths, paths) {
			return errBothOnStdin
		}
		head, err := a.inspect(paths)
		if err != nil {
			return err
		}
		if len(*basePaths) == 0 {
			built := report.Build(head.Fleet, head.settings.Catalog)
			built.Verbose = a.verbose
			return cmp.Or(a.show(built, format), head.exit())
		}
		base, err := a.readBase(head, *basePaths)
		if err != nil {
			return err
		}
		return cmp.Or(a.show(report.Compare(base, head.Fleet, head.settings.Catalog), format), head.exit())
	}
	return cmd
}
