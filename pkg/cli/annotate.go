package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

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
		Short: "Annotate files, folders or stdin",
		Long: `Annotate files, folders or stdin, and print the result. Only the annotations' lines change.
With -w, a kustomization, a Flux object or an Argo CD Application that changes a node gets
a generated patch, and nothing is written that fails a trial build.
If a finding is an error, nothing is printed and nothing is written.`,
		RunE: func(_ *cobra.Command, paths []string) error {
			if inPlace && (len(paths) == 0 || slices.Contains(paths, input.Stdin)) {
				return errors.New("-w rewrites files; name them, and not stdin")
			}
			return a.annotate(paths, inPlace)
		},
	}
	cmd.Flags().BoolVarP(&inPlace, "write", "w", false, "rewrite the files in place")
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
