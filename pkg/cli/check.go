package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func (a *app) checkCommand() *cobra.Command {
	var stale bool
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what would stop a group from launching or scaling",
		Long: `Report what would stop a node group from launching or scaling. No file is changed.
A PATH is a file or a folder. With none, stdin is read.

In CI, run "capa-annotator check --stale ." at the top of the repository. It also fails unless the
annotations of each autoscaled group that kustomize, Flux or Argo CD deploys are right. What cannot
be read offline, such as a remote base, is only a warning; --strict fails on that too.

To get it to pass, run "capa-annotator annotate -w ." and commit, with the files that it creates.
Give both commands the same flags: --enable-helm if a chart in the repository has node groups, and
--repository-urls if Flux or Argo CD pulls from a URL that is none of the checkout's git remotes.

If a file from "kubectl get nodes -o yaml" is among the paths, each real Node is compared with the
prediction for its group, and a difference is a warning (node-differs).

` + configHelp,
		Example: `  capa-annotator check --stale .                  # in CI
  capa-annotator check --stale --enable-helm -o github .
  capa-annotator check --base ../main .           # also edits to fields that cannot change
  capa-annotator check . /tmp/nodes.yaml          # compare with real Nodes
  kustomize build overlays/prod | capa-annotator check`,
		Annotations: help.ExitCodes(
			"no errors; there may be warnings",
			whenFindings+"; or --require-tracked found a patch that git does not track",
			whenUnusable,
		),
	}
	format := outputFlag(cmd, "text", "json", "sarif", "github")
	const staleUsage = "also fail on annotations that are missing, out of date or cannot be verified, and show what annotate -w would change"
	cmd.Flags().BoolVar(&stale, "stale", false, staleUsage)
	const baseUsage = "also fail on edits that the cluster would refuse; `PATH` is the same file or folder before the change (repeatable)"
	basePaths := cmd.Flags().StringArray("base", nil, baseUsage)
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
		if o.ComparedNoNode {
			a.say("none of the Nodes could be compared with a group; --verbose says why")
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
