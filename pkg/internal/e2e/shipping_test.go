//go:build integration

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

// doesTheMainJob runs the example, outside the repository, with the program in a folder.
func doesTheMainJob(t *testing.T, folder string) {
	t.Helper()
	must(t, os.Symlink(folder+"/capa-annotator", withKustomize(t)+"/capa-annotator"))
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(inRepository("kustomization-example"))))
	wantAnnotation(t, succeed(t, dir, "", kustomizeBuild(".")...), "prod/prod-gpu", "gpu-count", "1")
}

// published gives the URL of a bare clone of the repository, and its commit.
func published(t *testing.T) (url, commit string) {
	t.Helper()
	testserver.Need(t, "git")
	if !exists(inRepository(".git")) {
		t.Skip("this is no git checkout")
	}
	dir := t.TempDir()
	succeed(t, dir, "", "git", "clone", "--quiet", "--bare", inRepository(), ".")
	return "file://" + dir, strings.TrimSpace(succeed(t, dir, "", "git", "rev-parse", "HEAD"))
}

func TestIntegrationADistArchiveDoesTheMainJob(t *testing.T) {
	testserver.Need(t, "make", "tar")
	dir := t.TempDir()
	name := "capa-annotator_v9.9.9_" + runtime.GOOS + "_" + runtime.GOARCH
	succeed(t, inRepository(), "", "make", "dist", "DIST="+dir, "VERSION=v9.9.9", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, dir, name+".tar.gz"))), name); read(t, dir, "checksums.txt") != want {
		t.Errorf("the checksums are not %q", want)
	}
	succeed(t, dir, "", "tar", "-xzf", name+".tar.gz")
	if version := succeed(t, dir, "", "./"+name+"/capa-annotator", "--version"); !strings.Contains(version, "v9.9.9") || !exists(dir, name, "ec2-snapshot") {
		t.Errorf("the version is %q, or ec2-snapshot is missing", version)
	}
	doesTheMainJob(t, dir+"/"+name)
}

func TestIntegrationGoInstallFromGitDoesTheMainJob(t *testing.T) {
	const module = "github.com/capa-annotator/capa-annotator"
	dir := t.TempDir()
	origin, commit := published(t)
	succeed(t, dir, "", "env", "GOBIN="+dir, "GOPRIVATE="+module, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+origin+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"go", "install", module+"/fn/capa-annotator@"+commit)
	doesTheMainJob(t, dir)
}

// The build stage needs an image from a registry, so the host runs its command,
// and the final stage is built as it is written.
func TestIntegrationTheImageRunsAsNonRoot(t *testing.T) {
	testserver.Need(t, "buildah")
	dir := t.TempDir()
	buildStage, finalStage, _ := strings.Cut(read(t, inRepository("Dockerfile")), "\nFROM scratch\n")
	_, compile, _ := strings.Cut(buildStage, "\nRUN ")
	for _, arch := range []string{"amd64", "arm64"} {
		succeed(t, inRepository(), "", "env", "TARGETARCH="+arch, "VERSION=v9.9.9", "sh", "-c", strings.Replace(compile, "-o /", "-o "+dir+"/"+arch+"/", 1))
	}
	write(t, dir+"/Dockerfile", "FROM scratch AS build\nARG TARGETARCH\nCOPY $TARGETARCH/capa-annotator /\nFROM scratch\n"+finalStage)
	for _, name := range []string{"LICENSE", "NOTICE"} {
		write(t, dir+"/"+name, read(t, inRepository(name)))
	}
	buildah := func(stdin string, args ...string) string {
		return succeed(t, dir, stdin, append([]string{"buildah", "--root", dir + "/.root", "--runroot", dir + "/.run", "--storage-driver", "vfs"}, args...)...)
	}
	build := []string{"build", "--pull-never", "--isolation", "chroot"}
	buildah("", append(build, "--platform", "linux/amd64,linux/arm64", "--manifest", "localhost/both", ".")...)
	if manifest := buildah("", "manifest", "inspect", "localhost/both"); !strings.Contains(manifest, `"amd64"`) || !strings.Contains(manifest, `"arm64"`) {
		t.Errorf("the manifest is:\n%s", manifest)
	}
	buildah("", append(build, "--platform", "linux/"+runtime.GOARCH, "--tag", "localhost/one", ".")...)
	container := strings.TrimSpace(buildah("", "from", "--pull-never", "localhost/one"))
	if got := buildah("", "inspect", "--format", "{{.OCIv1.Config.User}} {{.OCIv1.Config.Entrypoint}}", container); strings.TrimSpace(got) != "65532:65532 [/capa-annotator]" {
		t.Errorf("the user and the entry point are %s", got)
	}
	if output := buildah(resourceList(strings.TrimSuffix(eksGroup("m5.large"), "---\n"), ""), "run", "--isolation", "chroot", container, "/capa-annotator"); !strings.Contains(output, `maxPods: "29"`) {
		t.Errorf("got:\n%s", output)
	}
}
