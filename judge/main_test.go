package judge

import (
	"bytes"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	k8sjson "sigs.k8s.io/json"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// object is a resource, as the API server's clients hold one.
type object = map[string]any

// product is the path of the capa-annotator that is judged.
var product string

func TestMain(m *testing.M) {
	if os.Getenv("AWS_EC2_METADATA_DISABLED") != "true" {
		log.Fatal("CAPA's packages link the AWS SDK; run these tests with make test-integration")
	}
	product, _ = filepath.Abs("../bin/judged/capa-annotator")
	if out, err := exec.Command("go", "-C", "..", "build", "-o", product, "./fn/capa-annotator").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, out)
	}
	os.Exit(m.Run())
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func succeed(t *testing.T, dir string, command ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}

// pipe gives the product's output on some manifests, whatever its exit code.
func pipe(t *testing.T, manifests string, args ...string) string {
	t.Helper()
	cmd := exec.Command(product, args...)
	cmd.Stdin = strings.NewReader(manifests)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok {
		harness.Must(t, err)
	} else if bytes.Contains(exit.Stderr, []byte("goroutine ")) {
		t.Fatalf("%s\non\n%s", exit.Stderr, manifests)
	}
	return string(out)
}

type finding struct{ Code, Severity, Message, Field string }

func check(t *testing.T, manifests string) []finding {
	return decode[struct{ Findings []finding }](t, pipe(t, manifests, "check", "-o", "json")).Findings
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	return string(data)
}

func decode[T any](t *testing.T, document string) (value T) {
	t.Helper()
	harness.Must(t, k8syaml.Unmarshal([]byte(document), &value))
	return value
}

var documentMarker = regexp.MustCompile(`(?m)^---.*\n`)

func objectsIn(t *testing.T, stream string) (objects []object) {
	t.Helper()
	for _, document := range documentMarker.Split(stream, -1) {
		data, err := k8syaml.YAMLToJSON([]byte(document))
		harness.Must(t, err)
		var o object
		if harness.Must(t, k8sjson.UnmarshalCaseSensitivePreserveInts(data, &o)); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func streamOf(t *testing.T, objects []object) (stream string) {
	for _, o := range objects {
		document, err := k8syaml.Marshal(o)
		harness.Must(t, err)
		stream += "---\n" + string(document)
	}
	return stream
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
