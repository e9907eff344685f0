package argo

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var commit = source.Pattern(`^[0-9a-fA-F]{7,40}$`)

// ownershipOf judges a source or a git generator, as a row has filled it in. isThisRepository says that its URL may be ours, whatever its revision.
func (o *object) ownershipOf(block manifest.Field, revisionKey string, given row) (ownership source.Ownership, isThisRepository bool) {
	address := block.Get("repoURL").Text()
	name := cmp.Or(source.ShownURL(o.Vars.Fill(address)), "its repoURL")
	if chart := block.Get("chart").Text(); chart != "" {
		return source.Another("the chart "+chart, "is not in this repository"), false
	}
	if strings.HasPrefix(address, "oci://") {
		return source.Another(name, "is no git repository"), false
	}
	byURL := o.ownershipOfURL(name, address)
	isThisRepository = byURL.IsOurs() || byURL.IsUnknown
	switch revision := o.Vars.Fill(block.Get(revisionKey).Text()); {
	case !isThisRepository, given.unknown != nil && strings.Contains(revision, wildcard):
	case isPinned(revision) || block.Get("tagPrefix").Text() != "":
		return source.Another(name, "is pinned by its "+revisionKey), true
	case manifest.IsPlaceholder(revision):
		return source.Unknown(name, "its "+revisionKey+" has a variable; give that with --var"), true
	}
	return byURL, isThisRepository
}

func (o *object) ownershipOfURL(name, address string) source.Ownership {
	if strings.Contains(address, wildcard) {
		return source.Unknown("its repoURL", "the generator gives that")
	}
	if _, isJudged := o.ownerships[address]; !isJudged {
		o.ownerships[address] = o.Judge(func(e source.Evidence) source.Ownership { return e.OwnershipOf(name, address, o.OwnURLs(e)) })
	}
	return o.ownerships[address]
}

// isPinned takes any other name for a branch, since the text cannot tell one from a tag.
func isPinned(revision string) bool {
	if revision == "" {
		return false
	}
	_, err := semver.NewConstraint(revision)
	return err == nil || commit().MatchString(revision) || strings.HasPrefix(revision, "refs/tags/")
}
