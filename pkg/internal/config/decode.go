package config

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// fault is an error in a config, at its place.
type fault struct{ finding.Finding }

func (e *fault) Error() string { return strings.TrimPrefix(e.Position()+": "+e.Summary(), ": ") }

func errorAt(f manifest.Field, format string, args ...any) *fault {
	return &fault{finding.ConfigInvalid.At(f.Place(), format, args...)}
}

// FindingOf words any error from reading a config as a finding.
func FindingOf(err error) finding.Finding {
	if f, ok := errors.AsType[*fault](err); ok {
		return f.Finding
	}
	return manifest.FindingOf(finding.ConfigInvalid, err)
}

// topLevelKeys includes those that kustomize's older exec plugins may have.
var topLevelKeys = []string{"apiVersion", "kind", "metadata", "spec", "argsOneLiner", "argsFromFile"}

// Decode reads a CapacityAnnotator or a ConfigMap, strictly. An absent or empty
// root gives the defaults.
func Decode(root manifest.Field) (Config, error) {
	var c Config
	if !root.Exists() || string(root.JSON()) == "{}" {
		return c, nil
	}
	var err *fault
	options := root.Get("spec")
	switch r := root.Resource(); {
	case r.DuplicateKey() != nil:
		err = &fault{*r.DuplicateKey()}
		err.Kind = finding.ConfigInvalid
	case r.Kind == "ConfigMap":
		options = root.Get("data")
		err = c.readData(root)
	case r.Kind != Kind:
		err = errorAt(root.Get("kind"), "a function config's kind is %s or ConfigMap, and this is %q", Kind, r.Kind)
	case r.APIVersion != APIVersion:
		err = errorAt(root.Get("apiVersion"), "unknown apiVersion %q; did you mean %q?", r.APIVersion, APIVersion)
	default:
		err = c.readSpec(root)
	}
	if err != nil {
		return c, err
	}
	if problem := c.validate(); problem != nil {
		for _, step := range problem.path {
			options = options.Step(step)
		}
		return c, errorAt(options, "%s", problem.message)
	}
	return c, nil
}

func unknownKeys(f manifest.Field, valid []string) *fault {
	if f.Exists() && !f.IsMap() {
		return errorAt(f, "this must be a mapping")
	}
	for key, value := range f.Entries() {
		if !slices.Contains(valid, key) {
			return errorAt(value, "unknown key %q; %s", key, suggest.Hint(key, valid))
		}
	}
	return nil
}

func (c *Config) readData(root manifest.Field) *fault {
	if spec := root.Get("spec"); spec.Exists() {
		return errorAt(spec, "a ConfigMap's options go under data")
	}
	data := root.Get("data")
	for _, key := range []string{"instanceTypes", "severity", "images"} {
		if data.Get(key).Exists() {
			return errorAt(data.Get(key), "%s does not fit in a ConfigMap; use a config of the kind %s", key, Kind)
		}
	}
	var keys []string
	for _, option := range Options {
		keys = append(keys, option.Key)
	}
	if err := unknownKeys(data, keys); err != nil {
		return err
	}
	for _, option := range Options {
		value := data.Get(option.Key)
		if value.IsMap() || value.IsList() {
			return errorAt(value, "a ConfigMap's values are strings; write a list with commas")
		}
		if !value.Exists() {
			continue
		}
		if err := option.Set(c, value.Text()); err != nil {
			return errorAt(value, "%v", err)
		}
	}
	return nil
}

func (c *Config) readSpec(root manifest.Field) *fault {
	for key, value := range root.Entries() {
		if slices.Contains(keysOf(reflect.TypeFor[Config]()), key) {
			return errorAt(value, "%s goes under spec", key)
		}
	}
	spec := root.Get("spec")
	if err := cmp.Or(unknownKeys(root, topLevelKeys), fits(spec, reflect.TypeFor[Config]())); err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(spec.JSON()))
	decoder.KnownFields(true)
	if err := decoder.Decode(c); err != nil {
		return errorAt(spec, "%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		keys = append(keys, keyOf(field))
	}
	return keys
}

// fits checks a value against a Go type before it is decoded. The decoder names
// no nearest key, knows nothing of the user's lines, and reads 2.5 as 2.
func fits(f manifest.Field, t reflect.Type) (err *fault) {
	if !f.Exists() {
		return nil
	}
	want := func(ok bool, what string) *fault {
		if ok {
			return nil
		}
		if bytes.ContainsRune(f.JSON(), '@') || bytes.Contains(f.JSON(), []byte("://")) { // a URL may hold a credential
			return errorAt(f, "this must be %s", what)
		}
		return errorAt(f, "this must be %s, and is %.60s", what, f.JSON())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return fits(f, t.Elem())
	case reflect.Struct:
		err = unknownKeys(f, keysOf(t))
		for field := range t.Fields() {
			err = cmp.Or(err, fits(f.Get(keyOf(field)), field.Type))
		}
	case reflect.Map:
		err = want(f.IsMap(), "a mapping")
		for _, value := range f.Entries() {
			if isNumber := value.Decode(new(float64)) == nil; !isNumber || t != reflect.TypeFor[image.Amounts]() {
				err = cmp.Or(err, fits(value, t.Elem()))
			}
		}
	case reflect.Slice:
		err = want(f.IsList(), "a list")
		for _, item := range f.Items() {
			err = cmp.Or(err, fits(item, t.Elem()))
		}
	case reflect.String:
		err = want(f.IsString(), "a string")
	case reflect.Bool:
		err = want(f.Decode(new(bool)) == nil, "true or false")
	case reflect.Int:
		err = want(f.Decode(new(int32)) == nil, "a whole number")
	default:
		err = want(f.Decode(new(float64)) == nil, "a number")
	}
	return err
}
