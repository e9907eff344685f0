package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/learn"
)

func (a *app) learnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "learn [PATH...]",
		Short: "Print the config that makes the prediction match your real Nodes",
		Long: `Read your manifests and real Nodes, and print a config that describes your custom images: what they
reserve, their pod limit, their labels and their taints. What is learnt from one Node serves every
group with that image, also those at zero. Your present options are kept, and no file is changed.

Read the comments in the output before you use it: they say which Nodes each value came from.
Do not redirect it straight to ` + repositoryConfig + `, which the shell would empty first.`,
		Example: `  kubectl get nodes -o yaml > /tmp/nodes.yaml
  capa-annotator learn . /tmp/nodes.yaml > /tmp/config.yaml &&
    mv /tmp/config.yaml .capa-annotator.yaml
  capa-annotator annotate -w .`,
		Annotations: help.ExitCodes("the config is printed", "the config would leave a group nothing for pods; or "+whenFindings, "the input has no Node; or "+whenUnusable),
		RunE:        func(_ *cobra.Command, paths []string) error { return a.learn(paths) },
	}
}

func (a *app) learn(paths []string) error {
	if info, err := os.Stat(a.configPath()); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		a.say(a.configPath() + " is empty, as it is when the output is redirected to it; if it had options, get them back from git")
		a.withoutConfig = true
	}
	o, err := a.process(paths, pipeline.Inspect)
	if err != nil {
		return err
	}
	if o.settings == nil {
		a.warn(o.Findings)
		return exitUnusable
	}
	if len(o.Fleet.Nodes) == 0 {
		return errors.New("the input has no Node; run kubectl get nodes -o yaml > /tmp/nodes.yaml, and name that file beside your manifests")
	}
	learnt := learn.Images(o.Fleet, *cmp.Or(o.settings.Read.Images, &image.Known{}))
	printed, err := a.configWith(learnt)
	if err != nil {
		return err
	}
	// The findings are those under the new config, so that they show what it does not mend.
	settings := *o.settings
	settings.Read.Images = &learnt.Known
	o.job.Settings = &settings
	o.Result = o.job.Run(o.job.Repository.Units...)
	a.warn(o.Findings)
	for _, line := range learnt.Advice {
		a.say(line)
	}
	if learnt.Reserves() && !settings.Node.Allocatable {
		a.say("the annotations hold nominal sizes; to have them allow for these reservations, set resources: allocatable")
	}
	if err := cmp.Or(a.print(printed), o.exit()); err != nil || !learnt.IsUnusable {
		return err
	}
	return exitFindings
}

// configWith gives the user's config, with the flags and the images put in.
func (a *app) configWith(learnt learn.Result) ([]byte, error) {
	var original []byte
	var before config.Config
	if a.config != nil {
		original = a.config.Text
		before, _ = config.Decode(a.config.Documents()[0]) // the run has shown that it decodes
	}
	after := before
	after.Vars = nil // what --var adds is not printed, since it may be a Secret's value
	if err := a.applyFlags(&after); err != nil {
		return nil, err
	}
	after.Vars = before.Vars
	after.Images, after.DefaultImage = learnt.Profiles, learnt.Default
	var comments []config.Comment
	for _, c := range learnt.Comments {
		path := slices.Concat([]string{"images", strconv.Itoa(c.Profile)}, c.Keys)
		comments = append(comments, config.Comment{Path: path, Lines: c.Lines, Supersedes: learn.IsOwnComment})
	}
	return config.Print(original, before, after, comments)
}
