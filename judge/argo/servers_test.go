package argo

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// argoCD is Argo CD's API server and repo server, with the Redis, the cluster and the git host that they need.
type argoCD struct {
	cluster cluster
	host    gitHost
	url     string
	inUse   sync.Map // an Application's name, to the lock of the seed that has it in the cluster
}

func startArgoCD(t *testing.T) *argoCD {
	argocd, redis := harness.Need(t, "argocd"), harness.Need(t, "redis-server")
	harness.NeedHelm4(t)
	t.Setenv("GOGC", "400") // the servers and Helm spend much of their time on garbage
	a := &argoCD{host: startGitHost(t), cluster: startCluster(t)}
	env := environment(t, a.cluster)

	redisPort := freePort(t)
	serve(t, redisPort, env, redis, "--bind", "127.0.0.1", "--port", redisPort, "--save", "")
	start := func(name string, flags ...string) (address string) {
		port := freePort(t)
		command := []string{argocd, "--loglevel", "error", "--redis", "127.0.0.1:" + redisPort,
			"--address", "127.0.0.1", "--port", port, "--metrics-address", "127.0.0.1", "--metrics-port", "0"}
		serve(t, port, slices.Concat(env, []string{"ARGOCD_BINARY_NAME=" + name}), append(command, flags...)...)
		return "127.0.0.1:" + port
	}
	repoServer := start("argocd-repo-server", "--disable-tls")
	a.url = "http://" + start("argocd-server", "--insecure", "--disable-auth", "--enable-gzip=false",
		"--kubeconfig", a.cluster.kubeconfig, "--namespace", "argocd",
		"--repo-server", repoServer, "--repo-server-plaintext", "--repo-server-redis", "127.0.0.1:"+redisPort,
		"--dex-server", "127.0.0.1:1", "--appset-enable-scm-providers=false")
	if !await(func() bool { _, err := a.call(t, "GET", "applications", nil); return err == nil }) {
		t.Fatal("Argo CD's API does not answer")
	}
	return a
}

// environment has nothing of the caller's but PATH and GOGC, so that no account, proxy or cluster of theirs is found.
func environment(t *testing.T, c cluster) []string {
	home := t.TempDir()
	harness.Must(t, os.Symlink(succeed(t, "../..", "go", "tool", "-n", "kustomize"), filepath.Join(home, "kustomize")))
	return []string{
		"PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "TMPDIR=" + home, "KUBECONFIG=" + c.kubeconfig,
		"ARGOCD_ASK_PASS_SOCK=" + filepath.Join(home, "sock"),
		"ARGOCD_GPG_ENABLED=false",
		"ARGOCD_K8S_CLIENT_QPS=1000",
		"GRPC_ENABLE_TXT_SERVICE_CONFIG=false", // or the API server asks DNS about localhost
		"GOGC=" + os.Getenv("GOGC"),
		// argocd links the AWS SDK.
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_ENDPOINT_URL=http://127.0.0.1:1",
	}
}
