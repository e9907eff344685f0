package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

// inference is the new types, and what a maintainer should know of the others.
type inference struct {
	types map[string]catalog.InstanceType
	// checked counts the recorded types that the rule covers.
	checked int
	// refused has, for each lineage on which the rule fails, a recorded type that shows it.
	refused map[string]string
	// uncovered has the published names that are neither recorded nor inferred.
	uncovered      []string
	contradictions []string
}

func infer(recorded, published map[string]catalog.InstanceType) inference {
	result := inference{types: map[string]catalog.InstanceType{}, refused: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		result.checkRule(recorded[name])
		result.compare(recorded[name], published[name])
	}
	for _, name := range slices.Sorted(maps.Keys(published)) {
		if _, isRecorded := recorded[name]; !isRecorded {
			result.add(published[name])
		}
	}
	return result
}

// checkRule refuses a family's other generations with it, since a new one may well repeat an old one's ratio.
func (i *inference) checkRule(recorded catalog.InstanceType) {
	rule, isCovered := readName(recorded.Name)
	if !isCovered {
		return
	}
	i.checked++
	if rule.figures != figuresOf(recorded) {
		i.refused[rule.lineage] = recorded.Name
	}
}

// compare passes over ebsLimit, where the driver overrules EC2 on purpose for many metal types.
func (i *inference) compare(recorded, published catalog.InstanceType) {
	published.EBSLimit = ""
	for _, d := range catalog.Differences(&recorded, &published) {
		if d.Before != "" && d.After != "" {
			line := fmt.Sprintf("%s: %s is %s, and the tables say %s", recorded.Name, d.Key, d.Before, d.After)
			i.contradictions = append(i.contradictions, line)
		}
	}
}

func (i *inference) add(t catalog.InstanceType) {
	rule, isCovered := readName(t.Name)
	if !isCovered || i.refused[rule.lineage] != "" {
		i.uncovered = append(i.uncovered, t.Name)
		return
	}
	t.VCPUs = rule.vcpus
	t.MemoryMiB = rule.memoryMiB
	t.Architecture = rule.architecture
	i.types[t.Name] = t
}
