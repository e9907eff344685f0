package update

import (
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/admission"
	"github.com/capa-annotator/capa-annotator/pkg/internal/check/schema"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// doubtOf says why the API server may not get this edit of this object. It is "" if it will.
func doubtOf(pair fleet.Pair) string {
	if cause := causeOfDoubt(pair); cause != "" {
		return "not certain: " + cause
	}
	return ""
}

func causeOfDoubt(pair fleet.Pair) string {
	before, after := pair.Before, pair.After
	old, r := before.Resource, after.Resource
	switch {
	case before.MayDiffer || after.MayDiffer:
		return "its build was only partly read"
	case before.NeverUpdates:
		return "Flux may never have applied the base"
	case manifest.IsPlaceholder(r.Namespace + r.Name):
		return "its name is not filled in"
	case old.Namespace != r.Namespace:
		return "the namespace is not in git on one side"
	case pair.IsGuess || !staysInCluster(before, after):
		return "the one in " + before.Destination + " may be another cluster's"
	case schema.Of(old.APIVersion, old.Kind) == nil || schema.Of(r.APIVersion, r.Kind) == nil:
		return "its API version is not served"
	case isRefused(old):
		return "the base may never have been admitted"
	}
	return ""
}

// staysInCluster is false for a file that has both another folder and another name, which may well be another cluster's.
func staysInCluster(before, after *fleet.Object) bool {
	from, to := before.Destination, after.Destination
	isNewFile := before.Unit.ID == "" && after.Unit.ID == "" && path.Base(before.Home) != path.Base(after.Home)
	return from == to || !isNewFile && (encloses(from, to) || encloses(to, from))
}

// encloses takes a folder and those below it to go to one cluster. Two beside each other may be dev and prod.
func encloses(outer, inner string) bool {
	isElsewhere := strings.Contains(inner, " via ") && inner != outer
	return !isElsewhere && (outer == "." || strings.HasPrefix(inner+"/", outer+"/"))
}

func isRefused(r *manifest.Resource) bool {
	check := admission.Check
	if strings.HasSuffix(r.Kind, "Template") {
		check = admission.CheckUnpatched // a template is stored even if no machine can be made from it
	}
	return slices.ContainsFunc(check(r), func(f finding.Finding) bool {
		return f.Proof == finding.Proven && (f.Kind == finding.SchemaInvalid || f.Kind == finding.AdmissionRejected)
	})
}

// qualified makes warnings of findings, with the reason.
func qualified(findings []finding.Finding, reason string) []finding.Finding {
	if reason == "" {
		return findings
	}
	for i, f := range findings {
		findings[i] = f.Adding(" (" + reason + ")").With(finding.Unproven)
	}
	return findings
}
