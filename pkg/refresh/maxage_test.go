package refresh

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestMaxAgeGoesByTheHeaderAndTheRegions(t *testing.T) {
	for name, hidden := range map[string]string{"a region is not enabled": "nothing", "every region is enabled": "not-opted-in"} {
		var calls atomic.Int32
		serveFaulty(t, func(r *reply) {
			calls.Add(1)
			r.items = slices.DeleteFunc(r.items, func(item string) bool { return strings.Contains(item, hidden) })
		})
		path, _ := goodFile(t) // new on disk, old by its header
		for _, step := range []struct {
			flags string
			asks  bool
		}{
			{"--region us-east-1", true},
			{"--region us-east-1", false},
			{"--region us-east-1 --region eu-west-1", true},
			{"--region eu-west-1,us-east-1,eu-west-1", false},
			{"", true},
			{"", false},
			{"--region eu-west-1 --date 2999-01-01", true},
			{"--region eu-west-1", true}, // a date to come is no proof of youth
			{"--region us-east-1 --date 2026-01-01", true},
			{"--region us-east-1", true},
		} {
			calls.Store(0)
			args := append([]string{"refresh", "--file", path, "--max-age", "24h"}, strings.Fields(step.flags)...)
			if code, _, stderr := command(t.Context(), args...); code != 0 || (calls.Load() > 0) != step.asks {
				t.Errorf("%s, %q: exit %d after %d calls: %s", name, step.flags, code, calls.Load(), stderr)
			}
		}
	}
}
