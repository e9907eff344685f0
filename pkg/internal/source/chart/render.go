package chart

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Renderer renders the charts of one repository.
type Renderer struct {
	Tree *source.Tree
	// Enabled allows running Helm.
	Enabled bool
	Wants   source.Wants
	// Deploys reports whether a text may hold a deployer's resource.
	Deploys func(text []byte) bool
	// Outputs may outlive the renderer.
	Outputs *Outputs
}

// Outputs remembers each chart and what Helm printed, so that one that makes up a value renders the same each time.
type Outputs struct {
	charts parallel.Memo[string, *Chart]
	signs  parallel.Memo[*Chart, Signs]
	runs   parallel.Memo[[sha256.Size]byte, func() ([]byte, error)]

	// running holds a token for each Helm that runs.
	running     chan struct{}
	makeRunning sync.Once
}

// admit waits until fewer Helms run than there are processors.
func (o *Outputs) admit() (leave func()) {
	o.makeRunning.Do(func() { o.running = make(chan struct{}, runtime.GOMAXPROCS(0)) })
	o.running <- struct{}{}
	return func() { <-o.running }
}

// Job is one run of Helm.
type Job struct {
	Chart *Chart
	// Values are the texts of its values files.
	Values [][]byte
	// Settings is all else that the output depends on, and Secrets what of that no error may show.
	Settings string
	Secrets  []byte
	// Run gives Helm's output. Its error is what Helm printed.
	Run func(Scratch) ([]byte, error)
}

// Scratch is a folder that has a copy of a job's chart and values. Those are named from it.
type Scratch struct {
	Folder, Chart string
	Values        []string
}

// NotRendered is the gap of a chart while Helm may not be run.
func NotRendered(c *Chart, showsGroups bool, at finding.Place) source.Gap {
	gap := source.Gap{Problem: source.Shared(at, "the chart %s is not rendered; use --enable-helm", c.Title), NeedsHelm: true}
	gap.MayHoldGroups = showsGroups
	if !showsGroups {
		gap.Effect = source.HidesOthers
	}
	return gap
}

// Render gives each caller resources of its own.
func (r Renderer) Render(job Job) (*manifest.File, error) {
	run := r.Outputs.runs.Get(job.key(), func([sha256.Size]byte) func() ([]byte, error) {
		return sync.OnceValues(func() ([]byte, error) { return r.run(job) })
	})
	output, err := run()
	if err != nil {
		return nil, fmt.Errorf("helm template %s: %w", job.Chart.Title, err)
	}
	file, err := manifest.Parse(job.Chart.Title, output)
	if err != nil {
		return nil, err
	}
	file.TakeOrigins(func(origin string) string { return r.originOf(job.Chart, origin) })
	return file, nil
}

func (job Job) key() [sha256.Size]byte {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q %q", job.Chart.Path, job.Settings, job.Values)
	for _, file := range job.Chart.Files {
		_, _ = fmt.Fprintln(hash, file.Name, len(file.Data))
		_, _ = hash.Write(file.Data)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

func (r Renderer) run(job Job) ([]byte, error) {
	leave := r.Outputs.admit()
	defer leave()
	folder, err := os.MkdirTemp("", "capa-annotator-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	scratch := Scratch{Folder: source.RealPath(folder), Chart: "chart"}
	if err := job.Chart.offline().copyTo(filepath.Join(folder, scratch.Chart), r.Tree); err != nil {
		return nil, err
	}
	for i, values := range job.Values {
		name := fmt.Sprintf("values-%d.yaml", i)
		if err := os.WriteFile(filepath.Join(folder, name), values, 0o600); err != nil {
			return nil, err
		}
		scratch.Values = append(scratch.Values, name)
	}
	output, err := job.Run(scratch)
	if err != nil {
		return nil, job.failure(strings.ReplaceAll(err.Error(), scratch.Folder+string(filepath.Separator), ""), r.Tree)
	}
	return output, nil
}

// originOf takes Helm's name for a template, which starts with the chart's.
func (r Renderer) originOf(c *Chart, origin string) string {
	_, name, _ := strings.Cut(origin, "/")
	if file, exists := c.Find(name); exists {
		return r.Tree.NameOf(file.Path)
	}
	return filepath.Join(c.Title, name)
}
