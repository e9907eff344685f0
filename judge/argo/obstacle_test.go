package argo

import (
	"fmt"
	"strings"
)

// The only reasons for which a group may stay without its figures, and check --stale red.
const (
	noValuesPath  = "a chart has no values-path"
	noOwnValues   = "Helm Applications with one spec need different figures, and have no values of their own"
	sharedList    = "a pool is in a list that only shared values define"
	madeByChart   = "an Application that a chart makes needs a write into itself"
	sharedPatches = "kustomize Applications with one file or one override file need different patches"
	hiddenValues  = "an overlay replaces an Application's values text"
	needsPatch    = "a directory source needs a patch"
	refusedByArgo = "Argo CD refuses an Application"
)

// obstacle is a reason that holds for a family under a condition, which an edit can bring about or end.
type obstacle struct {
	reason string
	holds  condition
}

// condition is given the right figures of each Application in the family.
type condition func(figures []string) bool

func always([]string) bool { return true }

func ifSeveral(figures []string) bool { return len(figures) > 1 }

func ifFiguresDiffer(figures []string) bool {
	for _, each := range figures {
		if each != figures[0] {
			return true
		}
	}
	return false
}

func (f *family) meets(reason string, holds condition) {
	f.obstacles = append(f.obstacles, obstacle{reason, holds})
}

func (f *family) has(application string) bool { return strings.HasPrefix(application, f.name+"-") }

// obstacle gives the first reason that holds, or nothing.
func (f *family) obstacle(right deployment) string {
	var figures []string
	for name, b := range right.built {
		if !f.has(name) {
			continue
		}
		var ofGroups []string
		for _, group := range b.groups() {
			ofGroups = append(ofGroups, fmt.Sprint(group.figures()))
		}
		figures = append(figures, fmt.Sprint(ofGroups))
	}
	for _, o := range f.obstacles {
		if o.holds(figures) {
			return o.reason
		}
	}
	return ""
}
