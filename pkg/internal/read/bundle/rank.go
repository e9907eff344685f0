package bundle

import (
	"cmp"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// rank is how good a claim is. Each field outweighs those after it.
type rank struct {
	// inOwnRoot is for a referrer whose root could not be built here, and whose files are read as they stand.
	inOwnRoot                                   bool
	underSameDeployer, isBuilt, inSameNamespace bool
	// inSameCluster tells apart the roots that one deployer sends to several.
	inSameCluster bool
	// folders and files count the scopes that the two units share, and the two resources.
	folders, files int
}

func (o offer) rankFor(ref Ref, own *part) rank {
	from := ref.At.Resource()
	return rank{
		inOwnRoot:         o.unit.FailsForGaps && own.Root == nil && o.unit.originals[originalOf(from)],
		underSameDeployer: o.unit.Ancestor() == own.Ancestor(),
		isBuilt:           o.unit.Root != nil,
		inSameNamespace:   o.Namespace == ref.wantedNamespace(),
		inSameCluster:     o.unit.Destination == own.Destination,
		folders:           manifest.Nearness(homeOf(o.unit, o.Resource), homeOf(own, from)),
		files:             manifest.Nearness(o.File, from.File),
	}
}

func (r rank) compare(other rank) int {
	return cmp.Or(
		prefer(r.inOwnRoot, other.inOwnRoot),
		prefer(r.underSameDeployer, other.underSameDeployer),
		prefer(r.isBuilt, other.isBuilt),
		prefer(r.inSameNamespace, other.inSameNamespace),
		prefer(r.inSameCluster, other.inSameCluster),
		cmp.Compare(r.folders, other.folders),
		cmp.Compare(r.files, other.files),
	)
}

// prefer orders true above false.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// homeOf gives the folder of a root, or the file of a resource that stands as it is.
func homeOf(p *part, r *manifest.Resource) string {
	if p.Root == nil && r.Source != nil {
		return r.Source.Path
	}
	return p.Home
}
