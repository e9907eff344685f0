package argo

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// HandlingOf gives what a resource's own sync options ask for, beside those of its Application.
// Argo CD does not read Force from an Application's.
func HandlingOf(r *manifest.Resource, ofApplication ...string) source.Handling {
	var own []string
	for option := range strings.SplitSeq(r.Annotation("argocd.argoproj.io/sync-options"), ",") {
		own = append(own, strings.TrimSpace(option))
	}
	if !slices.Contains(own, "Force=true") {
		return source.Handling{}
	}
	all := slices.Concat(own, ofApplication)
	isServerSide := slices.Contains(all, "ServerSideApply=true") && !slices.Contains(own, "ServerSideApply=false")
	return source.Handling{RecreatesIfRefused: !isServerSide, AlwaysRecreates: slices.Contains(all, "Replace=true")}
}

func (a *application) handlingOf(r *manifest.Resource) source.Handling {
	return HandlingOf(r, a.spec().Get("syncPolicy", "syncOptions").Texts()...)
}
