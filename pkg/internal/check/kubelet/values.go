package kubelet

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	netutils "k8s.io/utils/net"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// parses reports a value that is not of its flag's type.
func (j *judge) parses(f flag) bool {
	if j.kubelet.FillsIn(f.Text) {
		return true
	}
	want := wantedForm(f)
	if want != "" {
		j.refuseIf(true, f.Place, "the kubelet exits on --%s=%s; it must be %s", f.name, f.Text, want)
	}
	return want == ""
}

// wantedForm is "" for a value that parses.
func wantedForm(f flag) string {
	unless := func(parses bool, form string) string {
		if parses {
			return ""
		}
		return form
	}
	switch f.typeName {
	case "bool":
		return unless(isBool(f.Text), "true or false")
	case "int32":
		_, err := strconv.ParseInt(f.Text, 0, 32)
		return unless(err == nil, "a whole number")
	case "int":
		_, err := strconv.ParseInt(f.Text, 0, 64)
		return unless(err == nil, "a whole number")
	case "Level":
		_, err := strconv.ParseUint(f.Text, 10, 31)
		return unless(err == nil, "a whole number")
	case "duration":
		_, err := time.ParseDuration(f.Text)
		return unless(err == nil, "a duration with its unit, such as 30s")
	case "ip":
		return unless(f.Text == "" || netutils.ParseIPSloppy(f.Text) != nil, "an IP address")
	case "mapStringString":
		_, isMap := f.entries()
		return unless(isMap, "a list of name"+f.separator()+"value")
	case "mapStringBool":
		entries, isMap := f.entries()
		isNoBool := func(v declared.Value) bool { return !isBool(v.Text) }
		return unless(isMap && !slices.ContainsFunc(slices.Collect(maps.Values(entries)), isNoBool), "a list of Name=true or Name=false")
	case "[]v1.Taint":
		return unless(areTaints(f.Text), "a list of key=value:Effect, with no key and effect twice")
	}
	return ""
}

func isBool(text string) bool {
	_, err := strconv.ParseBool(text)
	return err == nil
}

func areTaints(list string) bool {
	seen := sets.New[[2]string]()
	for entry := range strings.SplitSeq(list, ",") {
		taint := declared.ParseTaint(declared.Value{Text: entry})
		identity := [2]string{taint.Key, taint.Effect}
		isRemoval := strings.HasSuffix(entry, "-")
		if list != "" && !isRemoval && (node.TaintFault(taint) != "" || seen.Has(identity)) {
			return false
		}
		seen.Insert(identity)
	}
	return true
}

func (f flag) separator() string {
	if f.name == "eviction-hard" || f.name == "eviction-soft" {
		return "<"
	}
	return "="
}

// entries is false if one lacks its separator.
func (f flag) entries() (map[string]declared.Value, bool) {
	entries := map[string]declared.Value{}
	isMap := true
	for entry := range strings.SplitSeq(f.Text, ",") {
		key, value, found := strings.Cut(entry, f.separator())
		if found {
			entries[strings.TrimSpace(key)] = declared.Value{Text: strings.TrimSpace(value), Place: f.Place}
		}
		isMap = isMap && (found || entry == "" || f.name == "node-labels")
	}
	return entries, isMap
}
