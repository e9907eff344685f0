// Package argo tests capa-annotator against Argo CD: its list of fields against Argo CD's CRDs, and what it reads
// and writes in seeded repositories against what Argo CD's own servers build from them. They run on loopback, and
// need argocd, redis-server, kube-apiserver, etcd, git and Helm 4.
//
//	go test ./argo -v -seeds 200                    # so many seeds, and the counts
//	go test ./argo -run Seeded -seed 7 -keep /tmp/7 # one seed, and its repository at each step
package argo
