package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func (a *app) annotateCommand() *cobra.Command {
	var inPlace bool
	cmd := &cobra.Command{
		Use:   "annotate [-w] [PATH...]",
		Short: "Write the annotations into files, folders or stdin",
		Long: `Work out the node that each group would boot, and add the annotations that tell the autoscaler of
it. The result is printed, or with -w written in place. Only the annotations' lines change.
A PATH is a file or a folder. With none, stdin is read.

With -w, a kustomization, a Flux object or an Argo CD Application that changes a node gets a
generated patch. A change that fails a trial build is left out, with a warning.

To get a kustomize, Flux or Argo CD repository through CI:
  1. Run "capa-annotator annotate -w ." at the top of the repository. From a subfolder it cannot
     see the overlays and Applications elsewhere that use that folder.
     - If a Helm chart in the repository has node groups, add --enable-helm. Under Argo CD the
       chart's template needs two more lines, which a warning gives you.
     - If Flux or Argo CD pulls from a URL that is none of your git remotes, or CI has no .git,
       give that URL with --repository-urls.
  2. Commit all that changed, and git add each file that it lists as created.
  3. In CI, run "capa-annotator check --stale ." at the top too, with the same flags.

` + configHelp,
		Example: `  capa-annotator annotate -w .                       # plain files, kustomize, Flux or Argo CD
  capa-annotator annotate -w --enable-helm .         # with the charts in the repository
  capa-annotator annotate -w --repository-urls https://git.example.com/team/fleet .
  capa-annotator annotate -w --existing replace .    # once, to take over hand-written values
  capa-annotator annotate workers.yaml               # print the result, and change no file`,
		Annotations: help.ExitCodes(
			"done, with warnings at most",
			whenFindings+", and no manifest was printed or written; or, after writing, --require-tracked found a patch that git does not track",
			whenUnusable,
		),
		RunE: func(_ *cobra.Command, paths []string) error {
			if inPlace && (len(paths) == 0 || slices.Contains(paths, input.Stdin)) {
				return errors.New("-w rewrites files and folders, and not stdin; name them, such as . for this folder")
			}
			return a.annotate(paths, inPlace)
		},
	}
	cmd.Flags().BoolVarP(&inPlace, "write", "w", false, "change the files in place, instead of printing the result")
	a.addTrackedFlag(cmd)
	return cmd
}

func (a *app) annotate(paths []string, inPlace bool) error {
	a.write = inPlace
	o, err := a.process(paths, pipeline.Annotate)
	if err != nil {
		return err
	}
	if list := o.input.ResourceList(); list != nil && !inPlace {
		return a.respond(list, o)
	}
	var files []splice.Edited
	if o.exit() == nil {
		files = o.edited()
	}
	a.warn(o.Findings)
	if err := o.exit(); err != nil {
		return err
	}
	switch {
	case inPlace:
		if err := a.rewrite(files, o.Files); err != nil {
			return err
		}
		return a.checkTracked(o)
	case len(files) == 1:
		return outputError(files[0].Write(a.stdout))
	}
	return a.print(splice.Join(files))
}

// edited gives each file with its edits made.
func (o *outcome) edited() []splice.Edited {
	editsOf := splice.ByFile(o.Edits)
	sources := slices.Clone(o.input.Files)
	isManifest := map[*manifest.File]bool{}
	for _, file := range sources {
		isManifest[file] = true
	}
	for _, file := range o.input.Parsed {
		if editsOf[file] != nil && !isManifest[file] {
			sources = append(sources, file)
		}
	}
	type attempt struct {
		file splice.Edited
		err  error
	}
	attempts := parallel.Map(sources, func(file *manifest.File) attempt {
		edited, err := splice.Apply(file, editsOf[file])
		return attempt{file: edited, err: err}
	})
	var files []splice.Edited
	for _, done := range attempts {
		files = append(files, done.file)
		if done.err != nil {
			o.unsafeEdit(done.err)
		}
	}
	return files
}

// respond answers a ResourceList. On failure its items come back unchanged.
func (a *app) respond(list *manifest.File, o *outcome) error {
	if o.exit() != nil {
		o.Edits = nil
	}
	response, err := splice.Respond(list, o.Edits, o.Findings)
	if err != nil {
		o.unsafeEdit(err)
		response, _ = splice.Respond(list, nil, o.Findings) // at worst the input, as it came
	}
	a.warn(o.Findings)
	return cmp.Or(outputError(response.Write(a.stdout)), o.exit())
}

// rewrite names the files that come and go, since git commit -a would leave a new one out.
func (a *app) rewrite(files []splice.Edited, generated []atomicfile.File) error {
	changed := slices.Clone(generated)
	for _, file := range files {
		if file.Changed() {
			changed = append(changed, atomicfile.File{Path: file.Name(), Content: file.Bytes(), Was: file.Original()})
		}
	}
	if err := atomicfile.Write(changed...); err != nil {
		return err
	}
	for _, file := range generated {
		if file.Was == nil {
			_, _ = fmt.Fprintln(a.stderr, "created", text.Plain(file.Path))
		} else if file.Content == nil {
			_, _ = fmt.Fprintln(a.stderr, "deleted", text.Plain(file.Path))
		}
	}
	return nil
}
