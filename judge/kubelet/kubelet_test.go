package kubelet

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var (
	seeds    = flag.Int("seeds", 80, "inputs for each kubelet")
	versions = flag.String("versions", "1.25,1.29,1.32,1.34", "the kubelets, each of which is kubelet-VERSION on PATH")
)

func TestCheckFailsWhatTheKubeletRefuses(t *testing.T) {
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("only root can make the namespaces in which a kubelet runs as nobody")
	}
	product := harness.BuildProduct(t)
	var kubelets []release
	for version := range strings.SplitSeq(*versions, ",") {
		kubelets = append(kubelets, releaseAt(t, harness.Need(t, "kubelet-"+version)))
	}
	all := vocabularyOf(t, kubelets)
	var tally harness.Tally[string]
	t.Run("seeds", func(t *testing.T) {
		for _, kubelet := range kubelets {
			for seed := range *seeds {
				t.Run(fmt.Sprint(kubelet.version, "/", seed), func(t *testing.T) {
					t.Parallel()
					random := rand.New(rand.NewPCG(uint64(seed), uint64(kubelet.minor)))
					tally.Add(compare(t, product, kubelet, all.generate(random, kubelet)))
				})
			}
		}
	})
	t.Logf("\n%s", &tally)
	if least := len(kubelets) * *seeds / 4; tally.Of(bothPass) < least || tally.Of(bothRefuse) < least {
		t.Error("too few inputs pass, or too few are refused")
	}
}

const bothPass, bothRefuse = "both pass", "both refuse"

var onKubelet = regexp.MustCompile(`error: .*\[(kubelet-refused|kubelet-label-forbidden|field-invalid|allocatable-exhausted)\]`)

// compare gives the outcome's name.
func compare(t *testing.T, product harness.Product, kubelet release, in input) string {
	files, args := in.start()
	output, err := Run(kubelet.path, files, args...)
	harness.Must(t, err)
	answer := product.Run(t, "", in.manifests(kubelet), "check")
	switch isTaken := strings.Contains(output, LastStep); {
	case isTaken && answer.Passed:
		return bothPass
	case isTaken && len(beyondReach.FindAllString(answer.Stdout, -1)) == strings.Count(answer.Stdout, ": error: "):
		return "not judged: the logs' size"
	case isTaken:
		t.Errorf("a false error on %q %v:\n%s%s", args, files, answer.Stdout, in.provider.kind)
		return "a false error"
	case onKubelet.MatchString(answer.Stdout):
		return bothRefuse
	}
	reason := reasonIn(output)
	if name := knownMiss(reason, answer.Stdout); name != "" {
		return "missed: " + name
	}
	t.Errorf("a miss on %s %q %v:\n%s\n%s", in.provider.kind, args, files, reason, answer.Stdout)
	return "an unknown miss"
}

var lastWords = regexp.MustCompile(`(?m)("command failed"|^panic: |^Error: |^F\d{4} ).*`)

func reasonIn(output string) string {
	if reason := lastWords.FindString(output); reason != "" {
		return reason
	}
	return output
}

// release is one real kubelet.
type release struct {
	path, version string
	minor         int
}

// releaseAt also makes sure that the kubelet passes with nothing of a user's.
func releaseAt(t *testing.T, path string) release {
	t.Helper()
	version, err := Version(path)
	harness.Must(t, err)
	r := release{path: path, version: version}
	_, err = fmt.Sscanf(version, "1.%d", &r.minor)
	harness.Must(t, err)
	output, err := Run(path, nil)
	harness.Must(t, err)
	if !strings.Contains(output, LastStep) {
		t.Fatalf("%s does not reach its last check:\n%s", path, output)
	}
	return r
}
