package controllers

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	sourcev1 "github.com/fluxcd/source-controller/api/v1"
)

var errAnotherTree = errors.New("the source is not the branch that is checked out")

// fetch gives a new folder that holds the artifact of a source.
func (f Flux) fetch(cluster Cluster, kind, namespace, name string) (string, error) {
	switch kind {
	case sourcev1.OCIRepositoryKind, sourcev1.BucketKind, sourcev1.HelmRepositoryKind:
		return "", errAnotherTree
	case sourcev1.GitRepositoryKind:
	default:
		return "", fmt.Errorf("%q is no kind of source", kind)
	}
	var repository sourcev1.GitRepository
	if err := cluster.get(kind, namespace, name, &repository); err != nil {
		return "", err
	}
	if hostAndPath(repository.Spec.URL) != f.Remote || branchOf(repository.Spec.Reference) != f.Branch {
		return "", errAnotherTree
	}
	clone, err := f.clone(repository.Spec)
	if err != nil {
		return "", err
	}
	return f.artifactOf(clone, repository.Spec.Ignore)
}

// hostAndPath drops what a git host does not tell repositories by.
func hostAndPath(address string) string {
	parsed, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return ""
	}
	path := strings.TrimSuffix(parsed.Path, "/")
	return parsed.Hostname() + strings.TrimSuffix(path, ".git")
}

// branchOf is empty for a pinned reference. It imitates the precedence in the clone of fluxcd/pkg/git/gogit.
func branchOf(ref *sourcev1.GitRepositoryRef) string {
	ref = cmp.Or(ref, &sourcev1.GitRepositoryRef{})
	branch, namesBranch := strings.CutPrefix(ref.Name, "refs/heads/")
	switch {
	case ref.Commit != "":
		return ""
	case namesBranch:
		return branch
	case ref.Name != "", ref.Tag != "", ref.SemVer != "":
		return ""
	}
	return cmp.Or(ref.Branch, "master")
}
