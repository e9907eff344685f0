package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// format is the value of -o.
type format struct {
	value string
	valid []string
}

// outputFlag adds -o. The first format is the default.
func outputFlag(cmd *cobra.Command, valid ...string) *format {
	f := &format{value: valid[0], valid: valid}
	cmd.Flags().VarP(f, "output", "o", "print in this `FORMAT`: "+strings.Join(valid, ", "))
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(valid, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *format) String() string { return f.value }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	if !slices.Contains(f.valid, value) {
		return fmt.Errorf("use one of %s", strings.Join(f.valid, ", "))
	}
	f.value = value
	return nil
}

// view is a command's data, which can also lay itself out for people.
type view interface{ Write(*text.Page) }

func (a *app) show(v view, f *format) error {
	var page text.Page
	switch {
	case f.value == "json":
		return a.print(indentedJSON(v))
	case f.value == "yaml":
		out, err := yaml.Marshal(v)
		if err != nil {
			return err
		}
		return a.print(out)
	case f.value == "markdown":
		page.Style = text.GitHubMarkdown
	case isTerminal(a.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb":
		page.Style = text.ColourTerminal
	}
	v.Write(&page)
	return a.print([]byte(page.String()))
}

func (a *app) print(data []byte) error {
	_, err := a.stdout.Write(data)
	return outputError(err)
}

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	return nil
}

func indentedJSON(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(v) // our own types, which always encode
	return out.Bytes()
}
