// Package refresh is the ec2-snapshot command, which turns the EC2 API's answers
// into the snapshot file that capa-annotator reads. It is the only package that
// imports the AWS SDK.
package refresh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/version"
)

// Main runs ec2-snapshot with the process's arguments and streams. It returns
// the exit code: 0 when done, 1 when EC2 or the write failed, and 2 for bad
// flags or an unreadable snapshot.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// failure is an error that is no fault of the command line.
type failure struct{ error }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ec2-snapshot",
		Short: "Save EC2's instance types, and where each is offered, for capa-annotator",
		Long: `Save EC2's instance types, and where each is offered, in a snapshot file for capa-annotator.
One is built into capa-annotator. Make your own to get newer types, or your account's own zones.`,
		Example: `  ec2-snapshot refresh --region us-east-1 --file snapshot.txt
  capa-annotator check --snapshot snapshot.txt .
  ec2-snapshot diff old.txt snapshot.txt`,
		Annotations: help.ExitCodes(
			"done",
			"asking EC2 or writing the result failed; or diff --exit-code found a change",
			"a bad flag or argument, or a snapshot that diff cannot read",
		),
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(refreshCommand(), diffCommand())
	help.Install(root)
	return root
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, "ec2-snapshot:", text.Plain(err.Error()))
	if errors.As(err, new(failure)) {
		return 1
	}
	return 2
}
