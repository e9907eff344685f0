package argo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"dario.cat/mergo"

	"github.com/capa-annotator/capa-annotator/pkg/internal/read/render"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// matrixRows has each row of the first generator with each that the second gives for it.
func (s *set) matrixRows(matrix manifest.Field, depth int) (rows []row, err error) {
	generators := matrix.Get("generators").Items()
	if len(generators) != 2 {
		return nil, errorAt(matrix, "a matrix has two generators, and this has %d", len(generators))
	}
	outer, err := s.rowsOf(generators[0], row{}, depth)
	for i := 0; err == nil && i < len(outer); i++ {
		var inner []row
		inner, err = s.rowsOf(generators[1], outer[i], depth)

		for _, each := range inner {
			if key := clash(outer[i].params, each.params); key != "" && !s.dialect.isGo() && outer[i].unknown == nil {
				return nil, errorAt(matrix, "both generators give %s; for git generators, set pathParamPrefix", key)
			}
			rows = append(rows, outer[i].with(each, s.merged(each.params, outer[i].params)))
		}
	}
	return rows, err
}

// clash gives a key that two rows have different values for, or "".
func clash(a, b params) string {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if other, isShared := b[key]; isShared && fmt.Sprint(other) != fmt.Sprint(a[key]) {
			return key
		}
	}
	return ""
}

// merged changes neither.
func (s *set) merged(under, over params) params {
	all := render.Copy(under).(params)
	if !s.dialect.isGo() {
		maps.Copy(all, over)
		return all
	}
	_ = mergo.Merge(&all, render.Copy(over), mergo.WithOverride) // both are maps
	return all
}

// mergeRows has the rows of the first generator, each overridden by those of the others that agree with it on the keys.
func (s *set) mergeRows(merge manifest.Field, depth int) ([]row, error) {
	generators, keys := merge.Get("generators").Items(), merge.Get("mergeKeys").Texts()
	if len(generators) < 2 || keys == nil {
		return nil, errorAt(merge, "a merge needs mergeKeys, and two generators or more")
	}
	var base []row
	for i, generator := range generators {
		rows, err := s.rowsOf(generator, row{}, depth)
		if err != nil {
			return nil, err
		}
		byKey := map[string]row{}
		var unknown *source.Problem
		for _, each := range rows {
			unknown = cmp.Or(unknown, each.unknown)
			if _, isTaken := byKey[each.keyBy(keys)]; isTaken && each.unknown == nil {
				return nil, errorAt(generator, "two of its rows agree on all of the mergeKeys")
			}
			byKey[each.keyBy(keys)] = each
		}
		if i == 0 {
			base = rows
			continue
		}
		base = s.overridden(base, byKey, keys, unknown)
	}
	return base, nil
}

// overridden takes why the overrides are not known in full, or nil. A row that is not known may match any of them.
func (s *set) overridden(base []row, overrides map[string]row, keys []string, unknown *source.Problem) (rows []row) {
	for _, each := range base {
		if s.rowCount > mostRows {
			break
		}
		if each.unknown != nil && each.params[keys[0]] == nil {
			for _, key := range slices.Sorted(maps.Keys(overrides)) {
				rows = append(rows, overrides[key].with(each, s.merged(each.params, overrides[key].params)))
			}
			s.rowCount += len(overrides)
		} else if override, isMatched := overrides[each.keyBy(keys)]; isMatched {
			each = override.with(each, s.merged(each.params, override.params))
		}
		each.unknown = cmp.Or(each.unknown, unknown)
		rows = append(rows, each)
	}
	return rows
}

func (r row) keyBy(keys []string) string {
	var values []any
	for _, key := range keys {
		values = append(values, r.params[key])
	}
	key, _ := json.Marshal(values) // they were decoded from JSON
	return string(key)
}
