package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

var (
	consoleBlock = fenced("console")
	prompt       = regexp.MustCompile(`(?m)^\$ .*\n`)
	anyBlock     = fenced(`\w*`)
	link         = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation  = regexp.MustCompile(`[^\w -]`)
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

// anchorsOf gives the names that GitHub makes of a page's headings.
func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(anyBlock.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	for _, path := range pages() {
		for _, match := range link.FindAllStringSubmatch(read(t, path), -1) {
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if !exists(target) || hasAnchor && !slices.Contains(anchorsOf(read(t, target)), anchor) {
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

// writeExample writes the page's YAML blocks whose first line is a comment with a file's name.
func writeExample(t *testing.T, dir, page string) {
	for _, block := range fenced("yaml").FindAllStringSubmatch(page, -1) {
		if named, ok := strings.CutPrefix(block[1], "# "); ok {
			name, text, _ := strings.Cut(named, "\n")
			write(t, filepath.Join(dir, name), text)
		}
	}
}

func writeArgoExample(t *testing.T, dir string) {
	writeExample(t, dir, read(t, inRepository("docs", "argo.md")))
}

// writeFluxExample adds what that page only describes. The chart is that of Argo CD's page, less the lines for Argo CD.
func writeFluxExample(t *testing.T, dir string) {
	writeExample(t, dir, read(t, inRepository("docs", "flux.md")))
	base := inRepository("kustomization-example", "base")
	write(t, dir+"/pools/cluster.yaml", read(t, base, "cluster.yaml"))
	write(t, dir+"/pools/workers.yaml", strings.ReplaceAll(read(t, base, "general.yaml"), "m5.large", "${WORKER_TYPE}"))
	argo := t.TempDir()
	writeArgoExample(t, argo)
	before, after, found := strings.Cut(read(t, argo, "chart/templates/pools.yaml"), readmeBlock(t, "yaml", "values-path"))
	if !found {
		t.Fatal("the chart on Argo CD's page lacks the README's two lines")
	}
	write(t, dir+"/chart/templates/pools.yaml", before+after)
	write(t, dir+"/chart/Chart.yaml", read(t, argo, "chart/Chart.yaml"))
}

// readmeBlock gives the first block that has some text.
func readmeBlock(t *testing.T, language, text string) string {
	for _, block := range fenced(language).FindAllStringSubmatch(read(t, inRepository("README.md")), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("the README has no block with %q", text)
	return ""
}

// wantDiffOf looks for each line of the page's diff, as far as its first ellipsis.
func wantDiffOf(t *testing.T, page, written string) {
	t.Helper()
	for line := range strings.Lines(fenced("diff").FindStringSubmatch(read(t, inRepository("docs", page)))[1]) {
		if shown, _, _ := strings.Cut(line[1:], "…"); !strings.Contains(written, shown) {
			t.Errorf("the example does not give %q:\n%s", line, written)
		}
	}
}

// The figures are those that EC2 publishes for an r7i.8xlarge.
func TestTheArgoExampleWritesWhatThePageShows(t *testing.T) {
	testserver.Need(t, "helm")
	dir := t.TempDir()
	writeArgoExample(t, dir)
	set := read(t, dir, "clusters.yaml")
	flags := []string{"--enable-helm", "--repository-urls=https://git.example.com/team/fleet", "."}
	succeed(t, dir, "", append([]string{"capa-annotator", "annotate", "-w"}, flags...)...)
	succeed(t, dir, "", append([]string{"capa-annotator", "check", "--stale", "--strict"}, flags...)...)
	wantDiffOf(t, "argo.md", read(t, dir, "clusters/prod/values.yaml"))
	if read(t, dir, "clusters.yaml") != set || !strings.Contains(read(t, dir, "clusters/dev/values.yaml"), "memory: 8192Mi") {
		t.Error("the set is changed, or dev is not")
	}
}

// The figures are those that EC2 publishes for an m6i.large and an r7i.8xlarge.
func TestTheFluxExampleWritesWhatThePageShows(t *testing.T) {
	testserver.Need(t, "helm")
	dir := t.TempDir()
	writeFluxExample(t, dir)
	workers := read(t, dir, "pools/workers.yaml")
	succeed(t, dir, "", "capa-annotator", "annotate", "-w", "--enable-helm", ".")
	succeed(t, dir, "", "capa-annotator", "check", "--stale", "--strict", "--enable-helm", ".")
	wantDiffOf(t, "flux.md", read(t, dir, "clusters/management/node-groups.yaml"))
	if read(t, dir, "pools/workers.yaml") != workers {
		t.Error("the file with the variable is changed")
	}
}

// runReadmeJob runs the shell job on a clone, whose remote is thus not the repository's URL. A script stands in for go build.
func runReadmeJob(t *testing.T, origin string) outcome {
	clone, tools := t.TempDir(), t.TempDir()
	succeed(t, "", "", "git", "clone", "--quiet", origin, clone)
	must(t, os.WriteFile(tools+"/go", []byte("#!/bin/sh\nln -s \"$(command -v capa-annotator)\" \"$5\"\n"), 0o755))
	path := "PATH=" + tools + string(os.PathListSeparator) + os.Getenv("PATH")
	job := readmeBlock(t, "sh", "TOOL_URL")
	return execute(t, clone, "", "env", path, "TMPDIR="+t.TempDir(), "TOOL_URL="+origin, "TOOL_COMMIT=HEAD", "sh", "-c", job)
}

func TestTheReadmesStepsTurnItsJobFromRedToGreen(t *testing.T) {
	testserver.Need(t, "helm", "git")
	for name, writeRepository := range map[string]func(*testing.T, string){"argo": writeArgoExample, "flux": writeFluxExample} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writeRepository(t, dir)
			writeExample(t, dir, read(t, inRepository("README.md")))
			commitAll(t, dir)
			succeed(t, dir, "", "git", "branch", "-M", "main")
			if o := runReadmeJob(t, dir); o.code != 1 || !strings.Contains(o.stdout, "[annotation-stale]") {
				t.Errorf("before annotating, got %+v", o)
			}
			command, _, _ := strings.Cut(readmeBlock(t, "sh", "git commit"), "\n")
			succeed(t, dir, "", strings.Fields(command)...)
			commitAll(t, dir)
			if o := runReadmeJob(t, dir); o != (outcome{}) {
				t.Errorf("after annotating, got %+v", o)
			}
		})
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
