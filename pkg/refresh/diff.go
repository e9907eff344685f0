package refresh

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

func diffCommand() *cobra.Command {
	var exitCode bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two snapshots",
		Long:  "List the instance types, regions and offerings that differ between two snapshot files.",
		Example: `  ec2-snapshot diff old.txt new.txt
  ec2-snapshot diff --exit-code old.txt new.txt    # in a job that commits only a real change`,
		Annotations: help.ExitCodes(
			"the snapshots were compared",
			"with --exit-code, they differ; or the output cannot be written",
			"a bad flag or argument, or a snapshot that cannot be read",
		),
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			before, err := readSnapshot(paths[0])
			if err != nil {
				return err
			}
			after, err := readSnapshot(paths[1])
			if err != nil {
				return err
			}
			changes := catalog.Diff(before, after)
			var out strings.Builder
			fmt.Fprintf(&out, "From %s to %s: %s.\n", before.Date, after.Date, text.Count(len(changes), "change"))
			for _, change := range changes {
				out.WriteString("- " + text.Plain(change) + "\n")
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), out.String()); err != nil {
				return failure{err}
			}
			if exitCode && len(changes) > 0 {
				return failure{errors.New("the snapshots differ")}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 1 if they differ in more than their header, which has the date and source")
	return cmd
}

func readSnapshot(path string) (*catalog.Snapshot, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	snapshot, err := catalog.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return snapshot, nil
}
