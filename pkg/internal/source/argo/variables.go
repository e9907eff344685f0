package argo

import (
	"cmp"
	"os"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// expand fills in Argo CD's variables. One that it does not have becomes empty, and the commit stays a placeholder.
func (o *origin) expand(text string) string {
	return os.Expand(text, func(name string) string {
		switch name {
		case "$":
			return "$"
		case "ARGOCD_APP_NAME":
			return o.instanceName()
		case "ARGOCD_APP_NAMESPACE":
			return o.namespace()
		case "ARGOCD_APP_PROJECT_NAME":
			return cmp.Or(o.spec().Get("project").Text(), "default")
		case "ARGOCD_APP_SOURCE_PATH":
			return o.field.Get("path").Text()
		case "ARGOCD_APP_SOURCE_REPO_URL":
			return source.ShownURL(o.field.Get("repoURL").Text())
		case "ARGOCD_APP_SOURCE_TARGET_REVISION":
			return o.field.Get("targetRevision").Text()
		case "ARGOCD_APP_REVISION", "ARGOCD_APP_REVISION_SHORT", "ARGOCD_APP_REVISION_SHORT_8":
			return o.Vars.Fill("${" + name + "}")
		}
		if slices.Contains(o.Unfilled, name) { // it is for what deploys the Application
			return "${" + name + "}"
		}
		return ""
	})
}
