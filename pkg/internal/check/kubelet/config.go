package kubelet

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// typed is a value in a config, and the type that the kubelet decodes it into.
type typed struct {
	manifest.Field
	typeName string
}

// mergeConfigs judges the types last, since the kubelet decodes only what the files come to together.
func (j *judge) mergeConfigs() {
	for _, file := range j.kubelet.Files {
		if file.Get("apiVersion").Text() == "" || file.Get("kind").Text() == "" {
			const advice = "add apiVersion: kubelet.config.k8s.io/v1beta1 and kind: KubeletConfiguration"
			j.refuseIf(true, file.Place(), "the kubelet exits on a config file that does not say what it is; "+advice)
		}
	}
	values := map[string]typed{}
	for _, config := range j.kubelet.Configs {
		j.merge("", config, values)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		path, _, _ := strings.Cut(key, "/")
		if v := values[key]; v.Exists() && !j.decodes(v, key) {
			j.settle(path)
		}
	}
}

// merge passes over a field that the release does not know, as the kubelet does. A map's entry has the key PATH/KEY in values.
func (j *judge) merge(prefix string, object manifest.Field, values map[string]typed) {
	for name, value := range object.Entries() {
		path := prefix + name
		cell := j.release.cell(fieldRows, path)
		typeName, keepsZero := strings.CutPrefix(cell, "*")
		entryType, isMap := strings.CutPrefix(typeName, "map:")
		if typeName == "" {
			continue
		}
		values[path] = typed{Field: value, typeName: typeName}
		s := setting{name: path, Value: declared.Value{Place: value.Place()}}
		switch {
		case typeName == "object" && value.IsMap():
			j.merge(path+".", value, values)
		case isMap && value.IsMap():
			if !value.Get("$patch").Exists() {
				s.entries = j.settings[path].entries
			}
			for key, entry := range value.Entries() {
				if strings.HasPrefix(key, "$") && !j.kubelet.FillsIn(key) { // a strategic patch's directive
					continue
				}
				values[path+"/"+key] = typed{Field: entry, typeName: entryType}
				delete(s.entries, key)
				if entry.Exists() {
					s.setEntry(key, scalar(entry), j.kubelet)
				}
			}
		case value.IsList():
			for _, item := range value.Items() {
				s.items = append(s.items, scalar(item))
			}
			s.isOpen = value.Contains(j.kubelet.FillsIn)
		case !value.Exists() || !keepsZero && isZero(values[path]):
			s.Value = declared.Value{Text: kubeletDefaults[path]}
		default:
			s.Value = scalar(value)
			s.isOpen = j.kubelet.FillsIn(s.Text)
		}
		j.settings[path] = s
	}
}

// scalar spells a boolean in one way, however YAML has it.
func scalar(f manifest.Field) declared.Value {
	v := declared.Value{Text: f.Normalized(), Place: f.Place()}
	if value, isBool := f.Bool(); isBool && !f.IsString() {
		v.Text = strconv.FormatBool(value)
	}
	return v
}

func isZero(v typed) bool {
	d, err := time.ParseDuration(v.Normalized())
	return v.Text() == "" || v.typeName != "string" && err == nil && d == 0
}

// decodes reports a value that is not of its field's type.
func (j *judge) decodes(v typed, name string) bool {
	if j.kubelet.FillsIn(v.Text()) {
		return true
	}
	if name == "registerWithTaints" && !j.decodesTaints(v.Items()) {
		return false
	}
	if itemType, isList := strings.CutPrefix(v.typeName, "[]"); isList && v.IsList() {
		isRefused := func(item manifest.Field) bool {
			return item.Exists() && !j.decodes(typed{Field: item, typeName: itemType}, "an item of "+name)
		}
		return !slices.ContainsFunc(v.Items(), isRefused)
	}
	want, fits := v.form()
	if !fits {
		// A file that was not read may come later, and replace the value.
		j.refuse(v.Place(), "the kubelet cannot read its config, and exits: %s must be %s", strings.Replace(name, "/", ".", 1), want)
	}
	return fits
}

func (j *judge) decodesTaints(taints []manifest.Field) bool {
	for _, taint := range taints {
		for _, key := range []string{"key", "value", "effect"} {
			if part := taint.Get(key); part.Exists() && !j.decodes(typed{Field: part, typeName: "string"}, "a taint's "+key) {
				return false
			}
		}
	}
	return true
}

func (v typed) form() (want string, fits bool) {
	written := string(v.JSON())
	switch kind := v.typeName; {
	case kind == "string":
		return "a string; put it in quotes", v.IsString()
	case kind == "bool":
		return "true or false, without quotes", written == "true" || written == "false"
	case kind == "duration":
		_, err := time.ParseDuration(v.Text())
		return "a duration with its unit, such as 30s", v.IsString() && err == nil
	case kind == "float64":
		_, err := strconv.ParseFloat(written, 64)
		return "a number, without quotes", err == nil
	case kind == "int32", kind == "int64", kind == "uint32":
		n, err := strconv.ParseInt(written, 10, 64)
		isInRange := kind == "int64" || kind == "int32" && n == int64(int32(n)) || kind == "uint32" && n == int64(uint32(n))
		return "a whole number, without quotes", err == nil && isInRange
	case kind == "object", strings.HasPrefix(kind, "map:"):
		return "a mapping", v.IsMap()
	case strings.HasPrefix(kind, "[]"):
		return "a list", v.IsList()
	}
	return "", true
}
