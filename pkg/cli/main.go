// Package cli is the capa-annotator command: its flags, files, output formats
// and exit codes.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/schema"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/version"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Main runs capa-annotator with the process's arguments and streams. It returns
// the exit code: 0 when done, with warnings at most; 1 for a finding of severity
// error; 2 for bad flags, bad config or unreadable input.
func Main() int {
	tuneCollector(gcPercent)
	return run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// gcPercent trades a little time for a third less memory: nearly all that
// survives one collection, the parsed input, lives to the end.
const gcPercent = 50

// gcPercentForBuilds is higher, since nearly all that kustomize allocates is soon garbage.
const gcPercentForBuilds = 300

func tuneCollector(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// exitCode is an error whose cause has already been printed.
type exitCode int

const (
	exitFindings exitCode = 1
	exitUnusable exitCode = 2
)

// What those two mean for most commands, as their help says it.
const (
	whenFindings = "there is an error in the manifests, or with --strict a warning"
	whenUnusable = "a bad flag or config, input that cannot be read, or output that cannot be written"
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	configFlags
	verbose, strict, noBuild, helm, write, requireTracked bool
	// coverage is that of the run, if it read a folder.
	coverage *fleet.Coverage
	// dumped has the Nodes and Machines that came with fit's pods.
	dumped []*manifest.Resource
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args for nil
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.Execute()
	if a.coverage != nil && isTerminal(stderr) {
		_, _ = fmt.Fprintln(stderr, a.coverage)
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	a.say(err.Error())
	return int(exitUnusable)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "capa-annotator [CONFIG-FILE]",
		Short: "Write the cluster-autoscaler's capacity annotations into Cluster API manifests for AWS",
		Long: `Write the cluster-autoscaler's capacity annotations into Cluster API manifests for AWS.

They tell the autoscaler what node a group with no nodes would get. check fails a pull request on
annotations that are out of date, or on a group that could never start. All of it works offline.

With no command it is a KRM function: it reads a ResourceList on stdin, or a plain YAML stream, and
writes the same back, annotated. CONFIG-FILE is how kustomize's older exec plugins are configured.`,
		Example: `  capa-annotator annotate -w .      # at the top of your repository; then commit the result
  capa-annotator check --stale .    # in CI
  clusterctl generate cluster demo | capa-annotator | kubectl apply -f -`,
		Annotations:   help.ExitCodes("done, with warnings at most", whenFindings, whenUnusable),
		Version:       versions(),
		Args:          cobra.ArbitraryArgs,
		RunE:          a.function,
		SilenceUsage:  true,
		SilenceErrors: true,
	}

	a.addConfigFlags(root)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.verbose, "verbose", false, "also show findings of severity info, report's evidence, and every group in fit")
	flags.BoolVar(&a.strict, "strict", false, "exit with 1 on warnings too")
	flags.BoolVar(&a.noBuild, "no-build", false, "read each file as it is, and build nothing with kustomize, Flux, Argo CD or Helm")
	flags.BoolVar(&a.helm, "enable-helm", false, "run helm template on the charts that are in the repository; needs helm on PATH")
	root.AddCommand(a.annotateCommand(), a.checkCommand())
	root.AddCommand(a.explainCommand(), a.reportCommand(), a.fitCommand(), a.learnCommand(), a.typesCommand())
	help.Install(root)
	return root
}

// versions are those of the program, and of the data in it.
func versions() string {
	snapshot := catalog.Embedded()
	const format = "snapshot of %s: %s\nnewer types inferred from %s\nschemas of %s"
	data := fmt.Sprintf(format, snapshot.Date, snapshot.Source, snapshot.InferredFrom(), schema.Releases())
	return version.String() + "\n" + data
}

func (a *app) function(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && isTerminal(a.stdin) {
		return cmd.Help()
	}
	a.isFunction = true
	if len(args) > 0 {
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; run capa-annotator annotate -w %[1]s, or capa-annotator check %[1]s", args[0])
		}
		if _, err := os.Stat(args[0]); err != nil || len(args) > 1 {
			var names []string
			for _, command := range cmd.Commands() {
				names = append(names, command.Name())
			}
			return fmt.Errorf("%q is not a command, nor a lone config file; %s", args[0], suggest.Hint(args[0], names))
		}
		if a.configFile != "" {
			return errors.New("give the config as an argument or with --config, not both")
		}
		a.configFile = args[0]
	}
	return a.annotate([]string{input.Stdin}, false)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// say tells the user something that is no finding.
func (a *app) say(line string) { _, _ = fmt.Fprintln(a.stderr, "capa-annotator:", text.Plain(line)) }
