package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/report"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "report [PATH...]", Short: "Show the compute that the manifests declare"}
	format := outputFlag(cmd, "table", "json", "yaml", "markdown")
	const baseUsage = "another rendering, as a file or a folder: print only what changed from it"
	basePaths := cmd.Flags().StringArray("base", nil, baseUsage)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if bothReadStdin(*basePaths, paths) {
			return errors.New("the base and the input cannot both come from stdin")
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
		// The base's findings are not this change's, unless it cannot be read at all.
		base, err := a.processBeside(head, *basePaths, pipeline.Inspect)
		if err != nil {
			return err
		}
		if base.settings == nil {
			a.warn(base.Findings)
			return exitUnusable
		}
		return cmp.Or(a.show(report.Compare(base.Fleet, head.Fleet, head.settings.Catalog), format), head.exit())
	}
	return cmd
}
