package syntax

import "fmt"

// The limits on input. The largest CRDs nest under 100 deep.
const (
	// maxDepth is the nesting of one document.
	maxDepth = 500
	// maxAliased is the weight that the aliases of one document may stand for:
	// one for each value, and one more for each 64 bytes of text.
	maxAliased = 1_000_000
)

var (
	errTooDeep = fmt.Errorf("values are nested deeper than the limit of %d", maxDepth)
	// ErrTooAliased is the cause of an Error for aliases that expand too far.
	ErrTooAliased = fmt.Errorf("aliases expand beyond the limit of %d values", maxAliased)
)
