package annotation

import (
	"maps"
	"testing"
)

func TestARecordIsReadHoweverItWasFolded(t *testing.T) {
	for text, want := range map[string]struct {
		version int
		written string
	}{
		"v1:b,a,b":    {1, "v1:a,b"},
		"v1:c, b,\na": {1, "v1:a,b,c"},
		"v1:a":        {1, "v1:a"},
		"v1:":         {1, ""},
		"v2:a":        {2, ""},
		"1:a":         {0, ""},
		"vx:a":        {0, ""},
		"":            {0, ""},
	} {
		if r, version := parseRecord(text); version != want.version || r.String() != want.written {
			t.Errorf("%q: got version %d and %q", text, version, r)
		}
	}
}

func TestARecordOutOfOrderStillHoldsItsEntries(t *testing.T) {
	r, _ := parseRecord("v1:zzzzzz,yyyyyy,imtrvc")
	if !r.has(newEntry(CPU, "4"), "") || r.has(newEntry(CPU, "5"), "") || r.has(newEntry(CPU, "4"), statedBasis) {
		t.Errorf("wrong answers from %v", r)
	}
}

func TestWithoutOursKeepsWhatTheUserWroteOrEdited(t *testing.T) {
	var owned record
	for key, text := range map[string]string{CPU: "2", Memory: "8Gi", Labels: "ours=1"} {
		owned = append(owned, fingerprint(newEntry(key, text), ""))
	}
	got := WithoutOurs(map[string]string{managedKey: owned.String(), CPU: "2", Memory: "7Gi", Labels: "team=a,ours=1,z=1", "other": "x"})
	if want := map[string]string{Memory: "7Gi", Labels: "team=a,z=1", "other": "x"}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if later := map[string]string{managedKey: "v2:x", CPU: "2"}; !maps.Equal(WithoutOurs(later), later) {
		t.Error("a record of a later release is not left alone")
	}
}
