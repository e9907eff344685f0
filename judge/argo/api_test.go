package argo

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

func (a *argoCD) call(t *testing.T, method, path string, body object) (object, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, a.url+"/api/v1/"+path, strings.NewReader(jsonOf(body)))
	harness.Must(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(response.Body)
	harness.Must(t, errors.Join(err, response.Body.Close()))
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(string(text))
	}
	return parsed("%s", text), nil
}

// generate gives the Applications of a set that its CRD admits.
func (a *argoCD) generate(t *testing.T, set object) (applications []object, err error) {
	if err := a.cluster.Create(t.Context(), &unstructured.Unstructured{Object: cloned(set)}, client.DryRunAll); err != nil {
		return nil, err
	}
	set = cloned(set)
	under(set, "metadata", "annotations")["argocd.argoproj.io/application-set-refresh"] = "true" // look for a new commit
	answer, err := a.call(t, "POST", "applicationsets/generate", object{"applicationSet": set})
	for _, made := range listAt(answer, "applications") {
		metadata := object{"name": nameOf(made), "namespace": "argocd"}
		metadata["labels"], metadata["annotations"] = at(made, "metadata", "labels"), at(made, "metadata", "annotations")
		applications = append(applications, object{"apiVersion": argoVersion, "kind": "Application", "metadata": metadata, "spec": at(made, "spec")})
	}
	return applications, err
}

// manifests gives what each source of an Application that its CRD admits builds, in their order.
func (a *argoCD) manifests(t *testing.T, application object) (objects []object, err error) {
	name := nameOf(application)
	lock, _ := a.inUse.LoadOrStore(name, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	created := &unstructured.Unstructured{Object: cloned(application)}
	if err := a.cluster.Create(t.Context(), created); err != nil {
		return nil, err
	}
	defer func() { harness.Must(t, a.cluster.Delete(t.Context(), created)) }()
	// The API server builds from its cache, which may still hold an earlier Application of this name.
	isCached := func() bool {
		list, _ := a.call(t, "GET", "applications?name="+name, nil)
		items := listAt(list, "items")
		return len(items) == 1 && textAt(items[0], "metadata", "uid") == string(created.GetUID())
	}
	if !await(isCached) {
		t.Fatalf("Argo CD does not list %s", name)
	}
	answer, err := a.call(t, "GET", "applications/"+name+"/manifests?noCache=true", nil)
	for _, manifest := range listAt(answer, "manifests") {
		objects = append(objects, parsed("%s", manifest))
	}
	return objects, err
}
