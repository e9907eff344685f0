package fit

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// given is all that comes with the workload.
type given struct {
	workloads, daemons []*workload
	passedOver         []string
	// objects has the claims, volumes and classes that pods refer to.
	objects map[objectKey]*manifest.Resource
	// defaults has the default class of each kind.
	defaults map[string]*manifest.Resource
	// freeVolumes has those that no claim holds, by class.
	freeVolumes map[string][]*manifest.Resource
	// latest stands in for the time now.
	latest time.Time
}

type objectKey struct{ kind, namespace, name string }

var referredKinds = []string{"PersistentVolumeClaim", "PersistentVolume", "StorageClass", "PriorityClass"}

func readGiven(resources []*manifest.Resource, options Options) (*given, error) {
	g := &given{
		objects:     map[objectKey]*manifest.Resource{},
		defaults:    map[string]*manifest.Resource{},
		freeVolumes: map[string][]*manifest.Resource{},
		passedOver:  []string{},
		latest:      latestTime(slices.Concat(resources, options.Dumped)),
	}
	resources = slices.DeleteFunc(slices.Clone(resources), g.addObject)
	isDump := options.AsIs && slices.ContainsFunc(resources, isDumpedPod)
	var podless, settled []string
	for _, r := range resources {
		pods := podsIn(r)
		switch {
		case pods == nil:
			podless = append(podless, r.String())
		case isDump && isSettled(r):
			settled = append(settled, r.String())
		default:
			if err := g.addWorkloads(pods); err != nil {
				return nil, err
			}
		}
	}
	if podless != nil {
		g.passedOver = append(g.passedOver, "no pod template in "+strings.Join(podless, ", "))
	}
	if settled != nil {
		g.passedOver = append(g.passedOver, "not waiting for a node: "+text.Some(settled, 5))
	}
	if hasNodes := options.AsIs && len(options.Dumped) > 0; g.workloads == nil && !isDump && !hasNodes {
		return nil, errors.New(strings.Join(append([]string{"the workload has no pod"}, g.passedOver...), "; "))
	}
	return g, nil
}

func isDumpedPod(r *manifest.Resource) bool {
	return r.Is("", "Pod") && r.Get("status", "phase").Exists()
}

func (g *given) addObject(r *manifest.Resource) bool {
	if !slices.Contains(referredKinds, r.Kind) {
		return false
	}
	g.objects[objectKey{kind: r.Kind, namespace: r.Namespace, name: r.Name}] = r
	// A released volume still names its old claim, and a new one of that name does not get it.
	isLetGo := slices.Contains([]string{"Released", "Failed"}, r.Get("status", "phase").Text())
	if claim := r.Get("spec", "claimRef"); claim.Exists() && !isLetGo {
		g.objects[objectKey{kind: "volume of", namespace: claim.Get("namespace").Text(), name: claim.Get("name").Text()}] = r
	}
	if r.Kind == "PersistentVolume" && isFree(r) {
		class := classNameOf(r.Root()).Text()
		g.freeVolumes[class] = append(g.freeVolumes[class], r)
	}
	isGlobalDefault, _ := r.Get("globalDefault").Bool()
	if isGlobalDefault || r.Annotation("storageclass.kubernetes.io/is-default-class") == "true" {
		g.defaults[r.Kind] = r
	}
	return true
}

// object gives nil for one that was not given. A namespace that is not written is the default one.
func (g *given) object(kind, namespace, name string) *manifest.Resource {
	inNamespace := g.objects[objectKey{kind: kind, namespace: cmp.Or(namespace, "default"), name: name}]
	return cmp.Or(inNamespace, g.objects[objectKey{kind: kind, name: name}])
}

// isSettled reports whether a resource of a dump needs no new node. Its Pods stand for their owners.
func isSettled(r *manifest.Resource) bool {
	if !r.Is("", "Pod") {
		return r.Kind != "DaemonSet" && r.Get("metadata", "uid").Or(r.Get("status")).Exists()
	}
	isDaemon := r.Get("metadata", "ownerReferences").Contains(func(text string) bool { return text == "DaemonSet" })
	isPending := cmp.Or(r.Get("status", "phase").Text(), "Pending") == "Pending"
	return !isPending || r.Get("spec", "nodeName").Exists() || isDaemon
}

func (g *given) addWorkloads(pods []podTemplate) error {
	for _, pod := range pods {
		w, err := readWorkload(pod.spec)
		if err != nil {
			return err
		}
		if len(pods) > 1 {
			w.title += " (" + w.field + ")"
		}
		if w.resource.Kind == "DaemonSet" {
			g.daemons = append(g.daemons, w)
			continue
		}
		g.readPriority(w)
		w.readGates()
		g.readDelay(w, pod.metadata)
		if err := g.readVolumes(w); err != nil {
			return err
		}
		g.workloads = append(g.workloads, w)
	}
	return nil
}
