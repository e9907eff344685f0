package harness

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Need gives a program's path. For want of it the test skips, except in CI.
func Need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		lack(t, program)
	}
	return path
}

// NeedHelm4 is Need for that major version.
func NeedHelm4(t *testing.T) {
	t.Helper()
	version, _ := exec.Command(Need(t, "helm"), "version", "--short").Output()
	if !bytes.HasPrefix(version, []byte("v4.")) {
		lack(t, "Helm 4")
	}
}

func lack(t *testing.T, program string) {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skipf("%s is not on PATH; see make tools", program)
	}
	t.Fatalf("%s is not on PATH", program)
}
