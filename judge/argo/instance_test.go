package argo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// AWS's own rule for these families, which owes nothing to the product's catalog.
var (
	vCPUsOfSize = map[string]int{"large": 2, "xlarge": 4, "2xlarge": 8, "4xlarge": 16, "8xlarge": 32}
	gibPerVCPU  = map[byte]int{'c': 2, 'm': 4, 'r': 8}
)

func instanceTypes() (types []string) {
	for _, class := range []string{"c", "m", "r"} {
		for _, generation := range []string{"5a", "6a", "6g", "6i", "7a", "7g", "7i"} {
			for _, size := range slices.Sorted(maps.Keys(vCPUsOfSize)) {
				types = append(types, class+generation+"."+size)
			}
		}
	}
	return types
}

func capacityOf(instanceType string) (cpu, memory string) {
	_, size, _ := strings.Cut(instanceType, ".")
	vCPUs := vCPUsOfSize[size]
	return fmt.Sprint(vCPUs), fmt.Sprint(vCPUs*gibPerVCPU[instanceType[0]]*1024, "Mi")
}
