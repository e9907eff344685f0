package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit -f WORKLOAD [PATH...]",
		Short: "Say which groups a workload would wake, and why not the others",
		Long: `Say which groups a workload would wake, and why not the others. Each pod is judged on the node that
the autoscaler will imagine once the groups are annotated, and on the one that would boot. DaemonSets
given with the workload take their share of both. The exit code is 1 if a workload fits nowhere.`,
	}
	format := outputFlag(cmd, "table", "json")
	files := cmd.Flags().StringArrayP("filename", "f", nil, "a file or folder of workloads and DaemonSets; repeatable")
	asIs := cmd.Flags().Bool("as-is", false, "judge the groups as they stand; of a dump, take the Pending pods")
	_ = cmd.MarkFlagRequired("filename")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if bothReadStdin(*files, paths) {
			return errors.New("the workload and the groups cannot both come from stdin")
		}
		workloads := input.Load(*files, a.stdin)
		if faults := workloads.Faults(); faults != nil {
			a.warn(faults)
			return exitUnusable
		}
		isWorkload := func(r *manifest.Resource) bool { return !read.IsDumped(r) }
		a.dumped = slices.DeleteFunc(slices.Clone(workloads.Resources), isWorkload)
		o, err := a.inspect(paths)
		if err != nil {
			return err
		}
		a.warn(pipeline.Job{Mode: pipeline.Inspect, Settings: o.settings}.Grade(workloads.Notes))
		pods := slices.DeleteFunc(workloads.Resources, read.IsDumped)
		answer, err := fit.Judge(pods, o.Fleet, fit.Options{AsIs: *asIs, Verbose: a.verbose})
		if err != nil {
			return err
		}
		if err := cmp.Or(a.show(answer, format), o.exit()); err != nil || !answer.Failed() {
			return err
		}
		return exitFindings
	}
	return cmd
}

func bothReadStdin(flagPaths, argumentPaths []string) bool {
	return slices.Contains(flagPaths, input.Stdin) &&
		(len(argumentPaths) == 0 || slices.Contains(argumentPaths, input.Stdin))
}
