package argo

import (
	"encoding/json"
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"
)

type object = map[string]any

func parsed(format string, args ...any) (o object) {
	text := fmt.Sprintf(format, args...)
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(fmt.Sprint(err, " in\n", text))
	}
	return o
}

var documentMarker = regexp.MustCompile(`(?m)^---.*\n`)

func objectsIn(stream string) (objects []object) {
	for _, document := range documentMarker.Split(stream, -1) {
		if o := parsed("%s", document); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func yamlOf(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func streamOf(objects []object) (stream string) {
	for _, o := range objects {
		stream += "---\n" + yamlOf(o)
	}
	return stream
}

func cloned(o object) object { return parsed("%s", jsonOf(o)) }

func at(value any, keys ...string) any {
	for _, key := range keys {
		o, _ := value.(object)
		value = o[key]
	}
	return value
}

func textAt(value any, keys ...string) string {
	text, _ := at(value, keys...).(string)
	return text
}

func listAt(value any, keys ...string) []any {
	list, _ := at(value, keys...).([]any)
	return list
}

// under gives the map at a path of keys, which it makes if need be.
func under(o object, keys ...string) object {
	for _, key := range keys {
		if o[key] == nil {
			o[key] = object{}
		}
		o = o[key].(object)
	}
	return o
}

// add appends to the list at a key.
func add(o object, key string, items ...any) { o[key] = append(listAt(o, key), items...) }

func nameOf(o any) string { return textAt(o, "metadata", "name") }

func idOf(o object) string {
	return id(textAt(o, "kind"), textAt(o, "metadata", "namespace"), nameOf(o))
}

func id(kind, namespace, name string) string { return kind + " " + namespace + "/" + name }
