package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/view/report"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "report [PATH...]", Short: "Show the compute that the manifests declare"}
	format := outputFlag(cmd, "table", "json", "yaml", "markdown")
	const baseUsage = "another rendering, as a file or a folder: print only what changed from it"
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
