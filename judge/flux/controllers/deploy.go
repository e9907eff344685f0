package controllers

import (
	"errors"
	"reflect"
	"slices"
)

// Flux is one installation of Flux, and the repository that it pulls.
type Flux struct {
	Checkout string // the repository's folder
	Remote   string // its host and path, in lower case
	Branch   string // the branch that is checked out
	Scratch  string // a folder for artifacts and charts
	Memory   Memory

	// Applied is what was applied by hand, such as the bootstrap.
	Applied []Object
	// Hidden is what the cluster holds whatever git says: a Secret as decrypted, or a ConfigMap that is not in git.
	Hidden []Object
	// Strict fails a build on a variable with no value, as kustomize-controller does from 1.9.
	Strict bool
	// Upgrading takes each Helm release to be installed already.
	Upgrading bool
	// Admit, if set, may change each of Flux's objects before a controller reads it.
	Admit func(Object)
}

// Outcome is what Flux has made of the repository, once nothing changes any more.
type Outcome struct {
	Deployed []Object         // in any cluster, without Flux's own objects
	Refused  map[string]error // by the ID of the Kustomization or HelmRelease
	Foreign  []Object         // each Kustomization or HelmRelease whose source is another tree
}

// Deploy reconciles each Kustomization and HelmRelease, and those that they deploy, until the cluster settles.
func (f Flux) Deploy() (Outcome, error) {
	const patience = 10
	cluster := f.admitted(f.Applied)
	for range patience {
		outcome, applied := f.reconcileAll(cluster)
		next := f.admitted(applied)
		if reflect.DeepEqual(next, cluster) {
			return outcome, nil
		}
		cluster = next
	}
	return Outcome{}, errors.New("the cluster does not settle")
}

// reconcileAll also gives all that has been applied to Flux's own cluster.
func (f Flux) reconcileAll(cluster Cluster) (outcome Outcome, applied []Object) {
	outcome.Refused = map[string]error{}
	applied = slices.Clone(f.Applied)
	deployed := Cluster{}.with(f.Applied...)
	for _, deployer := range cluster {
		objects, err := f.reconcile(cluster, deployer)
		if errors.Is(err, errAnotherTree) {
			outcome.Foreign = append(outcome.Foreign, deployer)
		} else if err != nil {
			outcome.Refused[ID(deployer)] = err
		}
		deployed = deployed.with(objects...)
		if !deploysElsewhere(deployer) {
			applied = append(applied, objects...)
		}
	}
	outcome.Deployed = slices.DeleteFunc(deployed, IsFlux)
	return outcome, applied
}

func (f Flux) reconcile(cluster Cluster, o Object) ([]Object, error) {
	switch o.GetKind() {
	case "Kustomization":
		return f.reconcileKustomization(cluster, o)
	case "HelmRelease":
		return f.reconcileRelease(cluster, o)
	}
	return nil, nil
}

func deploysElsewhere(deployer Object) bool {
	spec, _ := deployer.Object["spec"].(map[string]any)
	return spec["kubeConfig"] != nil
}

// admitted keeps only what a controller reads, so that a new node group does not cost another round.
func (f Flux) admitted(applied []Object) (cluster Cluster) {
	for _, o := range applied {
		if IsFlux(o) && f.Admit != nil {
			o = o.DeepCopy()
			f.Admit(o)
		}
		if IsFlux(o) || o.GetKind() == "ConfigMap" {
			cluster = cluster.with(o)
		}
	}
	return cluster.with(f.Hidden...)
}
