package cli

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// checked is what check prints.
type checked struct {
	findings []finding.Finding
	coverage *fleet.Coverage
}

var findingFormats = map[string]func(checked) []byte{
	"json":   findingsJSON,
	"text":   func(c checked) []byte { return findingsText(c.findings) },
	"sarif":  func(c checked) []byte { return findingsSARIF(c.findings) },
	"github": func(c checked) []byte { return findingsGitHub(c.findings) },
}

// warn prints findings to stderr.
func (a *app) warn(findings []finding.Finding) {
	_, _ = a.stderr.Write(findingsText(a.withoutNotes(findings)))
}

func findingsText(findings []finding.Finding) (out []byte) {
	for _, f := range findings {
		out = append(append(out, f.String()...), '\n')
	}
	return out
}

func findingsJSON(c checked) []byte {
	type entry struct {
		Code     string           `json:"code"`
		Severity finding.Severity `json:"severity"`
		Message  string           `json:"message"`
		Resource string           `json:"resource"`
		Field    string           `json:"field"`
		File     string           `json:"file"`
		Line     int              `json:"line"`
	}
	entries := []entry{}
	for _, f := range c.findings {
		entries = append(entries, entry{
			Code: f.Kind.Code, Severity: f.Severity, Message: f.Text(),
			Resource: f.Resource.String(), Field: f.Field, File: f.Resource.File, Line: f.Line,
		})
	}
	return indentedJSON(struct {
		Findings []entry         `json:"findings"`
		Coverage *fleet.Coverage `json:"coverage,omitempty"`
	}{entries, c.coverage})
}

// repositoryPath is a finding's file as a code host knows it, or "". The working folder's repository holds its submodules too.
func repositoryPath(f finding.Finding) string {
	name := f.Resource.File
	if name == "" || name == input.StdinName {
		return ""
	}
	folder, working := source.RealPath(filepath.Dir(name)), source.RealPath(".")
	for _, top := range []string{source.GitRootOf(working), source.GitRootOf(folder), working} {
		if top != "" && source.Within(top, folder) && source.Exists(name) { // a pipe may name a file that is not here
			return path.Join(append(source.Steps(top, folder), filepath.Base(name))...)
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}

var githubCommands = map[finding.Severity]string{
	finding.Error:   "error",
	finding.Warning: "warning",
	finding.Info:    "notice",
}

// findingsGitHub gives workflow commands, escaped so that users' text cannot start one.
func findingsGitHub(findings []finding.Finding) (out []byte) {
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range findings {
		location := ""
		if file := repositoryPath(f); file != "" {
			location = "file=" + property.Replace(text.Plain(file)) + ","
			if f.Line > 0 {
				location += fmt.Sprintf("line=%d,", f.Line)
			}
		}
		summary := message.Replace(text.Plain(f.Summary()))
		out = fmt.Appendf(out, "::%s %stitle=%s::%s\n", githubCommands[f.Severity], location, f.Kind.Code, summary)
	}
	return out
}

// withoutNotes leaves out findings of severity info, unless --verbose asks for them.
func (a *app) withoutNotes(findings []finding.Finding) []finding.Finding {
	isHidden := func(f finding.Finding) bool { return f.Severity == finding.Info && !a.verbose }
	return slices.DeleteFunc(slices.Clone(findings), isHidden)
}

func (a *app) countNotes(hidden int) {
	if hidden > 0 && isTerminal(a.stderr) {
		_, _ = fmt.Fprintf(a.stderr, "%s; see --verbose\n", text.Count(hidden, "note"))
	}
}
