// Flux-build prints what Flux's kustomize-controller would apply, by making the same calls to Flux's library.
//
//	flux-build TOP FOLDER <STREAM
//
// The stream has a Flux Kustomization, and then the cluster's ConfigMaps. Like the controller, the command
// overwrites the kustomization in the folder.
//
// It is a command so that the product's tests can use it, while Flux keeps its own version of kustomize.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	ssautil "github.com/fluxcd/pkg/ssa/utils"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: flux-build TOP FOLDER <STREAM")
	}
	if err := build(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func build(top, folder string) error {
	objects, err := ssautil.ReadObjects(os.Stdin)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return errors.New("the stream has no Kustomization")
	}
	deployer, cluster := objects[0], objects[1:]
	stream, err := controllers.Flux{}.Build(cluster, deployer, top, folder)
	if err != nil {
		return err
	}
	fmt.Printf("---\n%s", stream)
	return nil
}
