// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work on text that is no name at all.
const longestName = 256

// Nearest returns the candidate closest to name, ignoring case, or "" if there
// are none. Of equally close ones it takes that which starts most alike, and then
// the last, which in a sorted list of instance types is the newest generation.
func Nearest(name string, candidates []string) string {
	nearest, least := "", 0
	for _, candidate := range candidates {
		d := Distance(name, candidate)
		if nearest == "" || d < least || d == least && commonPrefix(name, candidate) >= commonPrefix(name, nearest) {
			nearest, least = candidate, d
		}
	}
	return nearest
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Similar reports whether one name could be a slip for the other.
func Similar(a, b string) bool {
	return Distance(a, b) <= min(max(2, len(a)/3), len(a)-1)
}

// Hint words the nearest candidate as a question.
func Hint(name string, candidates []string) string {
	return fmt.Sprintf("did you mean %q?", Nearest(name, candidates))
}

// Distance counts the edits between two names, ignoring case.
func Distance(a, b string) int {
	a = a[:min(len(a), longestName)]
	b = b[:min(len(b), longestName)]
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}
