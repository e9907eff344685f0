package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = fenced("console")
	prompt       = regexp.MustCompile(`(?m)^\$ .*\n`)
	link         = regexp.MustCompile(`\]\(([^)#:]+)[#)]`)
)

func fenced(language string) *regexp.Regexp {
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
}

func pages() []string {
	paths, _ := filepath.Glob(inRepository("docs", "*.md"))
	return append(paths, inRepository("README.md"))
}

// Each `$ command` of a console block runs at the repository's root, and must print what follows it.
func TestTheDocsCommandsPrintWhatTheyShow(t *testing.T) {
	withKustomize(t)
	for _, path := range pages() {
		golden(t, path, consoleBlock.ReplaceAllStringFunc(read(t, path), func(block string) string {
			session := "```console\n"
			for _, line := range prompt.FindAllString(block, -1) {
				session += line + execute(t, inRepository(), "", "sh", "-c", "exec 2>&1\n"+line[2:]).stdout
			}
			return session + "```"
		}))
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	for _, path := range pages() {
		for _, match := range link.FindAllStringSubmatch(read(t, path), -1) {
			if !exists(filepath.Dir(path), match[1]) {
				t.Errorf("%s links to %s", path, match[1])
			}
		}
	}
}

func TestTheReadmesBeforeAndAfterIsTheExamples(t *testing.T) {
	before := read(t, inRepository("kustomization-example/base/gpu.yaml"))
	after := annotate(t, before)
	for line := range strings.Lines(fenced("diff").FindStringSubmatch(read(t, inRepository("README.md")))[1]) {
		shown, _, _ := strings.Cut(line[1:], "…")
		if added := line[0] == '+'; !strings.Contains(after, shown) || strings.TrimSpace(shown) != "" && strings.Contains(before, shown) == added {
			t.Errorf("the example does not give %q", line)
		}
	}
}

// The figures are those that EC2 publishes for an r7i.8xlarge.
func TestTheArgoExampleWritesWhatThePageShows(t *testing.T) {
	if lacksHelm, _ := isMissing("missing:helm"); lacksHelm {
		t.Skip("helm is not on PATH")
	}
	page, dir := read(t, inRepository("docs", "argo.md")), t.TempDir()
	for _, block := range fenced("yaml").FindAllStringSubmatch(page, -1) {
		name, text, _ := strings.Cut(strings.TrimPrefix(block[1], "# "), "\n")
		write(t, filepath.Join(dir, name), text)
	}
	set := read(t, dir, "clusters.yaml")
	flags := []string{"--enable-helm", "--repository-urls=https://git.example.com/team/fleet", "."}
	succeed(t, dir, "", append([]string{"capa-annotator", "annotate", "-w"}, flags...)...)
	succeed(t, dir, "", append([]string{"capa-annotator", "check", "--stale", "--strict"}, flags...)...)
	values := read(t, dir, "clusters/prod/values.yaml")
	for line := range strings.Lines(fenced("diff").FindStringSubmatch(page)[1]) {
		if shown, _, _ := strings.Cut(line[1:], "…"); !strings.Contains(values, shown) {
			t.Errorf("the example does not give %q:\n%s", line, values)
		}
	}
	if read(t, dir, "clusters.yaml") != set || !strings.Contains(read(t, dir, "clusters/dev/values.yaml"), "memory: 8192Mi") {
		t.Error("the set is changed, or dev is not")
	}
}

// This also holds later releases to opening the first format.
func TestTheSnapshotPagesSampleMeansWhatThePageSays(t *testing.T) {
	path := t.TempDir() + "/snapshot.txt"
	write(t, path, fenced("text").FindStringSubmatch(read(t, inRepository("docs", "snapshot.md")))[1])
	for location, want := range map[string]bool{"us-east-1": true, "us-east-1a": true, "us-east-1-nyc-1a": true, "us-east-1b": false} {
		listed := succeed(t, "", "", "capa-annotator", "types", "--snapshot", path, "--offered-in", location, "-o", "json")
		if strings.Contains(listed, `"m5.large"`) != want {
			t.Errorf("%s: got %s", location, listed)
		}
	}
}
