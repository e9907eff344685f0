// Package helptest holds help and messages to the project's rules.
package helptest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var (
	// privateWords are those of the code, which mean nothing to someone who has not read it.
	privateWords = regexp.MustCompile(`(?i)\b(roots?|(seen|not) whole|records?|entry|entries|proofs?|(un)?prove[dns]?|deployers?|` +
		`imagine[sd]?|wak(e|es|ing)|woken?|judg(e|es|ed|ing)|units?|sites?|layers?|drafts?|dialects?|lent|gaps?)\b`)
	// otherUses have such a word in its usual sense, or in a name that cannot change.
	otherUses = regexp.MustCompile(`(?i)root volume|repository's root|other than the root|[a-z]-root\b|root-dir|duration with its unit|` +
		`wakes-but-cannot-fit|--dialects|option dialects|"(roots?|imagined|dialects)"[:,]?|/draft/`)
)

// PlainWords fails on each line of the text that has a word which only we know.
func PlainWords(t *testing.T, source, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if word := privateWords.FindString(otherUses.ReplaceAllString(line, "")); word != "" {
			t.Errorf("%s: only we know the word %q: %s", source, word, strings.TrimSpace(line))
		}
	}
}

// Commands checks the --help of a program, and of each of its commands. They get a new program each.
func Commands(t *testing.T, newProgram func() *cobra.Command) {
	paths := [][]string{nil}
	for _, cmd := range newProgram().Commands() {
		paths = append(paths, []string{cmd.Name()})
	}
	for _, path := range paths {
		var page strings.Builder
		program := newProgram()
		program.SetOut(&page)
		program.SetArgs(append(path, "--help"))
		cmd, err := program.ExecuteC()
		if err != nil {
			t.Fatal(err)
		}
		t.Run(cmd.Name(), func(t *testing.T) {
			PlainWords(t, "the help", page.String())
			checkLayout(t, cmd, page.String())
			checkExamples(t, cmd, newProgram)
		})
	}
}

func checkLayout(t *testing.T, cmd *cobra.Command, page string) {
	const width = 100
	for line := range strings.SplitSeq(page, "\n") {
		if len(line) > width {
			t.Errorf("a line has over %d columns: %s", width, line)
		}
	}
	top, flags, _ := strings.Cut(page, "\nFlags:\n")
	own, shared, _ := strings.Cut(flags, "\nGlobal Flags")
	if !strings.Contains(top, "\nExit codes:\n  0  ") || !strings.Contains(top, "\n  2  ") {
		t.Error("no exit codes stand above the flags; set Annotations to help.ExitCodes(…)")
	}
	if !strings.Contains(top, "\nExamples:\n") {
		t.Error("no examples stand above the flags; set Example")
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		section := own
		if cmd.Root().PersistentFlags().Lookup(flag.Name) == flag {
			section = shared
		}
		if !regexp.MustCompile(` --`+flag.Name+`[\s,]`).MatchString(section) || flag.Usage == "" {
			t.Errorf("--%s has no text, or is not in its place: own flags come before shared ones", flag.Name)
		}
	})
}

// checkExamples parses each call of the program in a command's examples, and runs none.
func checkExamples(t *testing.T, cmd *cobra.Command, newProgram func() *cobra.Command) {
	calls := regexp.MustCompile(`(?m)(?:^|\|) +` + cmd.Root().Name() + `( [^|>#\n]*|$)`)
	isShown := cmd.HasSubCommands()
	for _, call := range calls.FindAllStringSubmatch(cmd.Example, -1) {
		called, args, err := newProgram().Find(strings.Fields(call[1]))
		if err == nil {
			err = parse(called, args)
		}
		if err != nil {
			t.Errorf("the example%s: %v", call[0], err)
		}
		isShown = isShown || called.Name() == cmd.Name()
	}
	if !isShown {
		t.Error("no example runs the command")
	}
}

func parse(cmd *cobra.Command, args []string) error {
	if err := cmd.ParseFlags(args); err != nil {
		return err
	}
	if err := cmd.ValidateRequiredFlags(); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}
