//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteFollowsLinksAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "target")
	link := filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Chmod(target, 0o640), os.Symlink("target", link), Write(File{link, []byte("new")})); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || string(content) != "new" || info.Mode() != 0o640 {
		t.Errorf("link: %v; content %q; mode %v", err, content, info.Mode())
	}
}

func TestOneUnwritableFileLeavesAllAsTheyWere(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, "first")
	second := filepath.Join(dir, "second")
	if err := errors.Join(os.WriteFile(first, []byte("old"), 0o644), os.WriteFile(second, nil, 0o444)); err != nil {
		t.Fatal(err)
	}
	err := Write(File{first, []byte("new")}, File{second, []byte("new")})
	content, _ := os.ReadFile(first)
	if entries, _ := os.ReadDir(dir); err == nil || string(content) != "old" || len(entries) != 2 {
		t.Errorf("error %v; content %q; %d files", err, content, len(entries))
	}
}
