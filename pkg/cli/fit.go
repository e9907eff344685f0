package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit -f WORKLOAD [PATH...]",
		Short: "Say which groups would scale up for a workload, and why not the others",
		Long: `Say which groups would scale up for a workload, and why not the others. Each pod is checked against
the node that the autoscaler expects once the groups are annotated, and against the node that would
really boot. DaemonSets given with the workload take their share of both. For a pod that fits
nowhere, it suggests a larger instance size.

To learn why a pod is Pending now, give --as-is and dumps from "kubectl get -o yaml". A real Node,
given with the pods or with the groups, is then believed over the prediction. It also names the
causes that a dump shows, such as a failed launch or a paused Cluster.`,
		Example: `  capa-annotator fit -f job.yaml .
  capa-annotator fit -f job.yaml -f daemonsets/ clusters/prod

  # Why is a pod Pending?
  kubectl get pods,daemonsets,nodes -A -o yaml > pods.yaml
  kubectl --context management get cluster-api,nodeadmconfigs -A -o yaml > groups.yaml
  capa-annotator fit --as-is -f pods.yaml groups.yaml`,
		Annotations: help.ExitCodes("every workload fits on some group", "a workload fits nowhere; or "+whenFindings, whenUnusable),
	}
	format := outputFlag(cmd, "table", "json")
	files := cmd.Flags().StringArrayP("filename", "f", nil, "the `PATH` of a file or folder of workloads and DaemonSets, or - for stdin (required, repeatable)")
	asIs := cmd.Flags().Bool("as-is", false, "take the groups as they are now, without annotating them first; of a dump's pods, check only the Pending ones")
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
		answer, err := fit.Judge(pods, o.Fleet, fit.Options{AsIs: *asIs, Verbose: a.verbose, Dumped: a.dumped})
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
