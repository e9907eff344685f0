// Package flux tests capa-annotator against Flux: its list of fields against Flux's API types, and what it
// writes in seeded repositories against what Flux would deploy from them. It needs Helm 4, and no cluster.
//
//	go test ./flux -v                                           # every seed, and the counts
//	go test ./flux -run Seeded/HelmRelease -seed 7 -keep /tmp/7 # one seed, and its repository
package flux
