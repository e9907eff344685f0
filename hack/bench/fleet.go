//go:build unix

package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
)

// cluster has nine documents, two of them node groups. Every cluster uses the
// same names in a namespace of its own, which is the hard case for references.
//
//go:embed cluster.yaml
var cluster string

const groupsPerCluster = 2

var instanceTypes = []string{
	"m5.large",
	"m6g.xlarge",
	"c7i.2xlarge",
	"r6i.4xlarge",
	"g5.xlarge",
	"t3.medium",
	"i4i.large",
}

// writeFleet streams, since a child's peak memory counts from its parent's.
func writeFleet(path string, clusters int, asResourceList bool) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file) // keeps its first error for Flush
	if asResourceList {
		_, _ = out.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	}
	for i := range clusters {
		text := strings.NewReplacer("NAME", fmt.Sprintf("cluster-%05d", i),
			"TYPE1", instanceTypes[i%len(instanceTypes)], "TYPE2", instanceTypes[(i+3)%len(instanceTypes)]).Replace(cluster)
		for document := range strings.SplitSeq(text, "---\n") {
			if asResourceList {
				_, _ = out.WriteString("- " + strings.ReplaceAll(strings.TrimSuffix(document, "\n"), "\n", "\n  ") + "\n")
			} else {
				_, _ = out.WriteString("---\n" + document)
			}
		}
	}
	return errors.Join(out.Flush(), file.Close())
}
