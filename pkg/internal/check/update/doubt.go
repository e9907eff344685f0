package update

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/admission"
	"github.com/capa-annotator/capa-annotator/pkg/internal/check/schema"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// doubtOf says why the API server may not get this edit of this object. It is "" if it will.
func doubtOf(before, after *fleet.Object) string {
	old, r := before.Resource, after.Resource
	switch {
	case before.MayDiffer || after.MayDiffer:
		return "its root was not seen whole"
	case manifest.IsPlaceholder(r.Namespace + r.Name):
		return "its name is not filled in"
	case !encloses(before.Destination, after.Destination) && !encloses(after.Destination, before.Destination):
		return "the one in " + before.Destination + " may be another cluster's"
	case schema.Of(old.APIVersion, old.Kind) == nil || schema.Of(r.APIVersion, r.Kind) == nil:
		return "its API version is not served"
	case isRefused(old):
		return "the base may never have been admitted"
	}
	return ""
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

func doubted(findings []finding.Finding, doubt string) []finding.Finding {
	if doubt == "" {
		return findings
	}
	for i, f := range findings {
		findings[i] = f.Adding(" (not certain: " + doubt + ")").With(finding.Unproven)
	}
	return findings
}
