package main

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

// firstRegular is the first generation whose series each have one ratio of memory to vCPUs.
const firstRegular = 6

var (
	// regularName splits m7gd.2xlarge into m, 7, gd and 2xlarge.
	regularName = regexp.MustCompile(`^([cmr])([0-9]+)([a-z]*(?:-flex)?)\.(.+)$`)
	// multiple finds the N of Nxlarge and metal-Nxl. A bare metal does not give its size.
	multiple = regexp.MustCompile(`^(?:([0-9]+)xlarge|metal-([0-9]+)xl)$`)

	vcpusOfSize      = map[string]int{"medium": 1, "large": 2, "xlarge": 4}
	mebibytesPerVCPU = map[string]int{"c": 2048, "m": 4096, "r": 8192}
)

// figures is what a name says of a type.
type figures struct {
	vcpus, memoryMiB int
	architecture     string
	accelerators     int
}

func figuresOf(t catalog.InstanceType) figures {
	return figures{vcpus: t.VCPUs, memoryMiB: t.MemoryMiB, architecture: t.Architecture, accelerators: catalog.Accelerators(&t)}
}

// reading is a name that the rule covers.
type reading struct {
	figures
	// lineage is the family in any generation: m*gd for m7gd and m8gd.
	lineage string
}

// readName is the rule. It covers the series c, m and r, none of which has an accelerator.
func readName(name string) (reading, bool) {
	parts := regularName.FindStringSubmatch(name)
	if parts == nil {
		return reading{}, false
	}
	series, letters, size := parts[1], parts[3], parts[4]
	generation, _ := strconv.Atoi(parts[2])
	vcpus := vcpusOf(size)
	if generation < firstRegular || vcpus == 0 {
		return reading{}, false
	}
	f := figures{vcpus: vcpus, memoryMiB: vcpus * mebibytesPerVCPU[series], architecture: "amd64"}
	if strings.HasPrefix(letters, "g") {
		f.architecture = "arm64"
	}
	return reading{figures: f, lineage: series + "*" + letters}, true
}

func vcpusOf(size string) int {
	if parts := multiple.FindStringSubmatch(size); parts != nil {
		n, _ := strconv.Atoi(parts[1] + parts[2])
		return n * vcpusOfSize["xlarge"]
	}
	return vcpusOfSize[size]
}
