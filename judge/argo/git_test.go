package argo

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// gitHost serves each checkout below its folder over HTTP, on loopback.
type gitHost struct{ folder, url string }

func startGitHost(t *testing.T) gitHost {
	git, folder := harness.Need(t, "git"), t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	env := []string{"GIT_PROJECT_ROOT=" + folder, "GIT_HTTP_EXPORT_ALL=1"}
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env})
	t.Cleanup(server.Close)
	return gitHost{folder, server.URL}
}

// checkout is where the product works. It is its own remote, so Argo CD sees each commit.
type checkout struct{ folder, url string }

func (h gitHost) newCheckout(t *testing.T, name string) checkout {
	c := checkout{filepath.Join(h.folder, name, "fleet"), h.url + "/" + name + "/fleet"}
	succeed(t, "", "git", "init", "--quiet", "--template=", "--initial-branch=main", c.folder)
	succeed(t, c.folder, "git", "remote", "add", "origin", c.url)
	t.Cleanup(func() { harness.Must(t, os.RemoveAll(c.folder)) })
	return c
}

func (c checkout) commit(t *testing.T) {
	succeed(t, c.folder, "git", "add", "--all")
	succeed(t, c.folder, "git", "-c", "user.name=judge", "-c", "user.email=judge@example.com", "-c", "maintenance.auto=false",
		"commit", "--quiet", "--allow-empty", "--message=step")
}
