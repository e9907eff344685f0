// Package kubelet runs real kubelets as far as their checks of flags and config, and no further.
package kubelet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Folder is where a kubelet finds the files of its run.
const Folder = "/var/lib/judge"

// LastStep is in the output of a kubelet that has passed each check that it can reach here.
const LastStep = "open /dev/kmsg: permission denied"

// confine gives the kubelet, $2, a network with no interface, and the temporary folder $1 as its /var/lib. It hides
// the machine's sockets, and the kernel's log, for want of which the kubelet stops. Only this script is root.
const confine = `folder=$1 kubelet=$2; shift 2
touch "$folder/kubelet.bin" && mount --bind "$kubelet" "$folder/kubelet.bin"
touch "$folder/kmsg" && chmod 0 "$folder/kmsg" && { [ ! -e /dev/kmsg ] || mount --bind "$folder/kmsg" /dev/kmsg; }
chown 65534 "$folder" && mount --rbind "$folder" /var/lib && mount -t tmpfs none /run && cd /var/lib
exec setpriv --reuid=65534 --regid=65534 --clear-groups --no-new-privs env -i /var/lib/kubelet.bin "$@"`

// OwnFlags come first in each run. They do without a cluster, systemd and a container runtime.
var OwnFlags = []string{
	"--address=127.0.0.1", "--hostname-override=judge", "--cgroup-driver=cgroupfs", "--fail-swap-on=false",
	"--anonymous-auth=true", "--authentication-token-webhook=false", "--authorization-mode=AlwaysAllow",
	"--container-runtime-endpoint=unix:///var/lib/cri.sock", "--containerd=/var/lib/none.sock",
}

// Run gives all that a kubelet prints. The files are by their paths below Folder.
func Run(kubelet string, files map[string]string, args ...string) (string, error) {
	folder, err := os.MkdirTemp("", "kubelet")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := writeFiles(filepath.Join(folder, filepath.Base(Folder)), files); err != nil {
		return "", err
	}
	runtime, err := serveRuntime(filepath.Join(folder, "cri.sock"))
	if err != nil {
		return "", err
	}
	defer func() { _ = runtime.Close() }()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	confined := []string{"--net", "--mount", "sh", "-ec", confine, "sh", folder, kubelet}
	output, err := exec.CommandContext(ctx, "unshare", slices.Concat(confined, OwnFlags, args)...).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		return "", fmt.Errorf("%s: %w\n%s", kubelet, err, output)
	}
	return string(output), nil
}

func writeFiles(folder string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// serveRuntime stands in for a container runtime: each gRPC call gets an empty reply.
func serveRuntime(socket string) (*http.Server, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	server := &http.Server{Protocols: new(http.Protocols), Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		_, _ = w.Write(make([]byte, 5)) // a frame of no bytes
	})}
	server.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = server.Serve(listener) }()
	return server, os.Chmod(socket, 0o666)
}
