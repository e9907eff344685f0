package annotation

import (
	"crypto/sha256"
	"encoding/base32"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// record is the managed annotation: "v1:" and sorted fingerprints, with commas
// between. Users keep it in git, so its format is fixed.
//
// Each entry that the function wrote has the fingerprint of its key and text.
// One that came from the bootstrap config has a second, which also covers what
// else it rests on; that one keeps it while the config is out of sight.
type record []string

const (
	recordVersion = 1
	// fingerprintLength gives 30 bits: an edit by hand goes unnoticed once in tens of millions.
	fingerprintLength = 6
	statedBasis       = "bootstrap"
)

var fingerprintAlphabet = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

func fingerprint(e Entry, basis string) string {
	sum := sha256.Sum256([]byte(e.Key + "\n" + e.Text + "\n" + basis))
	return fingerprintAlphabet.EncodeToString(sum[:5])[:fingerprintLength]
}

// parseRecord gives version 0 for text that is no record.
func parseRecord(text string) (r record, version int) {
	head, list, _ := strings.Cut(text, ":")
	if digits, ok := strings.CutPrefix(head, "v"); ok {
		version, _ = strconv.Atoi(digits)
	}
	if version != recordVersion {
		return nil, version
	}
	r = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
	slices.Sort(r)
	return r, version
}

// has is for a record that was parsed, and so is sorted.
func (r record) has(e Entry, basis string) bool {
	if len(r) == 0 {
		return false
	}
	_, found := slices.BinarySearch(r, fingerprint(e, basis))
	return found
}

func (r record) String() string {
	if len(r) == 0 {
		return ""
	}
	slices.Sort(r)
	return "v" + strconv.Itoa(recordVersion) + ":" + strings.Join(slices.Compact(r), ",")
}

// WithoutOurs gives some annotations less the record and the entries that it owns.
func WithoutOurs(annotations map[string]string) map[string]string {
	owned, version := parseRecord(annotations[managedKey])
	if version != recordVersion {
		return annotations
	}
	users := maps.Clone(annotations)
	delete(users, managedKey)
	for _, key := range writtenKeys {
		entries := Parse(key, users[key])
		var kept []string
		for _, e := range entries {
			if !owned.has(e, "") {
				kept = append(kept, e.Text)
			}
		}
		switch {
		case len(kept) == len(entries):
		case kept == nil:
			delete(users, key)
		default:
			users[key] = strings.Join(kept, ",")
		}
	}
	return users
}
