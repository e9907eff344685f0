package argo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helm": fleettest.FakeHelm}) }

const url = "https://git.example.com/fleet"

var options = input.Options{Options: deployers.Options{Helm: true}, RepositoryURLs: []string{url}}

// application has the name app, and more in its spec.
func application(spec string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app, namespace: argocd}\n" +
		"spec: {destination: {namespace: to}, " + spec + "}\n"
}

func from(rest string) string { return "{repoURL: " + url + ", " + rest + "}" }

func group(name string) string {
	return "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {name: " + name + "}\nspec: {replicas: 1}\n"
}

// declared gives the units of Argo CD's objects.
func declared(t *testing.T, files fleettest.Files) (units []*source.Unit) {
	t.Helper()
	for _, u := range files.Units(t, options) {
		if strings.HasPrefix(u.Name, "Application") {
			units = append(units, u)
		}
	}
	return units
}

// outcome gives a unit's first fault, or else the names of its resources.
func outcome(u *source.Unit) string {
	switch {
	case u.Failure != nil:
		return "fails: " + u.Failure.Reason
	case u.Doubt() != nil:
		return "in doubt: " + u.Doubt().Reason
	case u.Gaps != nil:
		return "lacks: " + u.Gaps[0].Reason
	}
	var names []string
	for _, r := range u.Resources {
		names = append(names, fmt.Sprint(r.Namespace, "/", r.Name))
	}
	return strings.Join(names, " ")
}

func expectStart(t *testing.T, what, got, want string) {
	t.Helper()
	if isFault := strings.Contains(want, ": "); got != want && (!isFault || !strings.HasPrefix(got, want)) {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
