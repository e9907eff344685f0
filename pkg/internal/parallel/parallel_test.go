package parallel

import (
	"runtime"
	"testing"
)

// Each item waits for the other, so the test ends only if both run at once.
func TestTwoSlowItemsGetAWorkerEach(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	meeting := make(chan string)
	met := ""
	EachSlow([]string{"sender", "receiver"}, func(string) bool { return true }, func(role string) {
		if role == "sender" {
			meeting <- role
		} else {
			met = <-meeting
		}
	})
	if met != "sender" {
		t.Error("the items did not meet")
	}
}
