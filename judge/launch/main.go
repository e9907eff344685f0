// Command launch runs CAPA's controllers against a stand-in for AWS on loopback. It reads one trial at a time
// as JSON, and answers each with an outcome.
//
// It is a module of its own since those controllers build only with the Cluster API that CAPA pins.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
)

type object = map[string]any

// trial is one group, as admission has defaulted it.
type trial struct {
	// Machines is the AWSMachine or the pool, and Network the AWSCluster or the managed control plane.
	Group, Machines, Network object
	// EKSConfig is a bootstrap config of one of CAPA's kinds. Without one, UserData and Format are the secret's.
	EKSConfig object
	UserData  []byte
	Format    string
}

// outcome has what AWS was asked for, or why nothing was.
type outcome struct {
	Request *request
	Refusal string
}

func main() {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	aws := startCloud()
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for i := 0; input.More(); i++ {
		var t trial
		must(input.Decode(&t))
		// CAPA keeps its clients, and limits their rate, by the cluster's namespace.
		must(output.Encode(aws.launch(sceneOf(t, fmt.Sprint("trial-", i)))))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
