package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func (a *app) checkCommand() *cobra.Command {
	var stale bool
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what would stop a group from launching or scaling",
		Long:  "Print the findings on files, folders or stdin, with every rule at its full severity. Nothing is changed.",
	}
	format := outputFlag(cmd, "text", "json", "sarif", "github")
	cmd.Flags().BoolVar(&stale, "stale", false, "also fail on annotations that would change or cannot be verified, and show the diff")
	basePaths := cmd.Flags().StringArray("base", nil, "the same files or folders before the change: also fail on edits that admission refuses")
	a.addTrackedFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if bothReadStdin(*basePaths, paths) {
			return errBothOnStdin
		}
		mode := pipeline.Check
		if stale {
			mode = pipeline.CheckStale
		}
		o, err := a.process(paths, mode, *basePaths...)
		if err != nil {
			return err
		}
		var diff []byte
		if stale && format.value == "text" {
			diff = o.diff()
		}
		if o.settings == nil && format.value == "text" {
			a.warn(o.Findings) // the check did not run, so these are not its output
			return o.exit()
		}
		shown := o.Findings
		if format.value == "text" || format.value == "github" {
			shown = a.withoutNotes(shown)
			defer a.countNotes(len(o.Findings) - len(shown))
		}
		printed := findingFormats[format.value](checked{findings: shown, coverage: o.Coverage})
		return cmp.Or(a.print(append(printed, diff...)), o.exit(), a.checkTracked(o))
	}
	return cmd
}

func (o *outcome) diff() (all []byte) {
	for _, file := range o.edited() {
		diff, err := file.Diff()
		if err != nil {
			o.unsafeEdit(err)
		}
		all = append(all, diff...)
	}
	for _, file := range o.Files {
		all = append(all, splice.DiffWhole(file.Path, file.Was, file.Content, file.HoldsValues)...)
	}
	return all
}
