package cli

import (
	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/explain"
)

func (a *app) typesCommand() *cobra.Command {
	var filter explain.TypeFilter
	cmd := &cobra.Command{
		Use:   "types [PATTERN...]",
		Short: "List the instance types that are known",
		Long: `List the EC2 instance types that capa-annotator knows, with the figures that it uses for them.
A PATTERN is a name, a family or a glob. With none, all types are listed.`,
		Example: `  capa-annotator types m5.large g6 'c7*.xlarge'
  capa-annotator types --accelerated --arch arm64 --offered-in eu-central-1`,
		Annotations: help.ExitCodes(
			"the types were listed, even if the flags left none",
			"",
			"a bad flag or config, a PATTERN that matches no type, or output that cannot be written",
		),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format := outputFlag(cmd, "table", "json")
	flags := cmd.Flags()
	flags.StringVar(&filter.Architecture, "arch", "", "only types of this architecture: amd64 or arm64")
	flags.BoolVar(&filter.Accelerated, "accelerated", false, "only types with a GPU or another accelerator")
	flags.IntVar(&filter.MinVCPUs, "min-vcpus", 0, "only types with at least this many vCPUs")
	flags.IntVar(&filter.MinGiB, "min-memory", 0, "only types with at least this many GiB of memory")
	flags.StringVar(&filter.Location, "offered-in", "", "only types that this region or zone offers")
	cmd.RunE = func(_ *cobra.Command, patterns []string) error {
		settings, err := a.settings(nil)
		if err != nil {
			return err
		}
		filter.Patterns = patterns
		list, err := explain.Types(settings.Catalog, filter)
		if err != nil {
			return err
		}
		return a.show(list, format)
	}
	return cmd
}
