package argo

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lack skips the test, except in CI.
func lack(t *testing.T, program string) {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skipf("%s is not on PATH; see make tools", program)
	}
	t.Fatalf("%s is not on PATH", program)
}

func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		lack(t, program)
	}
	return path
}

func needHelm4(t *testing.T) {
	t.Helper()
	if !strings.HasPrefix(succeed(t, "", need(t, "helm"), "version", "--short"), "v4.") {
		lack(t, "Helm 4")
	}
}

func succeed(t *testing.T, folder string, command ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = folder, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// serve runs a program until the test ends, and returns once it listens on the port.
func serve(t *testing.T, port string, env []string, command ...string) {
	t.Helper()
	folder := t.TempDir()
	log, err := os.Create(filepath.Join(folder, "log"))
	must(t, err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = folder, env, log, log
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = log.Close()
	})
	listens := func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	}
	if !await(listens) {
		said, _ := os.ReadFile(log.Name())
		t.Fatalf("%v does not listen:\n%s", command, said)
	}
}

func await(done func() bool) bool {
	deadline := time.Now().Add(time.Minute)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
