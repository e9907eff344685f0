// Package help lays out the --help of capa-annotator and ec2-snapshot.
package help

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

const layout = `Usage:
{{- if .Runnable}}
  {{.UseLine}}
{{- end}}
{{- if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{- end}}
{{- with .Example}}

Examples:
{{.}}
{{- end}}
{{- with .Annotations.exitCodes}}

Exit codes:{{.}}
{{- end}}

Flags:
{{.LocalNonPersistentFlags.FlagUsagesWrapped 100 | trimTrailingWhitespaces}}
{{- if .HasAvailableInheritedFlags}}

Global Flags:
{{.InheritedFlags.FlagUsagesWrapped 100 | trimTrailingWhitespaces}}

A flag that takes "strings" can be repeated, or given a list with commas.
{{- end}}
{{- with .Annotations.globalFlags}}

Global Flags, which each command's help describes:
  {{.}}
{{- end}}
{{- if .HasAvailableSubCommands}}

Run "{{.CommandPath}} COMMAND --help" for more about a command.
{{- end}}
`

// textWidth is what an indent leaves of a line.
const textWidth = 95

// Install gives the layout to a program that has its flags and [ExitCodes], and so to all its commands.
// The program's own help only names the flags that they share, so that the commands stay on the screen.
func Install(program *cobra.Command) {
	var names []string
	program.PersistentFlags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	program.Annotations["globalFlags"] = strings.Join(text.Wrap(strings.Join(names, ", "), textWidth), "\n  ")
	program.SetUsageTemplate(layout)
}

// ExitCodes gives a command's Annotations, from what each code means. One that it never exits with is "".
func ExitCodes(zero, one, two string) map[string]string {
	var list string
	for code, meaning := range []string{zero, one, two} {
		if meaning != "" {
			list += fmt.Sprintf("\n  %d  %s", code, strings.Join(text.Wrap(meaning, textWidth), "\n     "))
		}
	}
	return map[string]string{"exitCodes": list}
}
