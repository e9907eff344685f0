package argo

import (
	"fmt"
	"strings"
)

// chart makes a group of each of its pools.
type chart struct {
	folder        string
	pools         []string
	hasList       bool // or else a map, by the pools' names
	hasValuesPath bool
	defaultType   string // for a pool that has none
}

func (g *generator) chart(folder string) chart {
	c := chart{folder: folder, hasValuesPath: !g.has("helm: no values-path", 8)}
	c.hasList = g.oneOf("helm: pools in a map", "helm: pools in a map", "helm: pools in a list") == "helm: pools in a list"
	if g.has("helm: a default type", 4) {
		c.defaultType = deal(&g.types)
	}
	for range pick(g, 1, 2) {
		c.pools = append(c.pools, deal(&g.groupNames))
	}
	g.files[folder+"/Chart.yaml"] = "apiVersion: v2\nname: pools\nversion: 1.0.0\n"
	g.files[folder+"/values.yaml"] = g.written(g.allPools(c, deal(&g.types)))
	g.files[folder+"/templates/pools.yaml"] = g.chartTemplate(c)
	return c
}

func (g *generator) chartTemplate(c chart) string {
	poolName := "$key"
	if c.hasList {
		poolName = "$pool.name"
	}
	annotations := []string{"{{- range $k, $v := $pool.annotations }}", "{{ $k }}: {{ quote $v }}", "{{- end }}"}
	if c.hasValuesPath {
		annotations = append(annotations, "capa-annotator.io/values-path: pools.{{ $key }}.annotations")
	}
	pool := group{g.shape(), "{{ $name }}"}
	instanceType := "{{ $pool.type }}"
	if c.defaultType != "" {
		instanceType = fmt.Sprintf("{{ $pool.type | default %q }}", c.defaultType)
	}
	manifests := pool.withoutTemplate(annotations...) + pool.templateOf(instanceType)
	if g.has("helm: the release's namespace", 2) {
		manifests = inNamespace(manifests, "{{ $.Release.Namespace }}")
	}
	return strings.Join([]string{
		"{{- range $key, $pool := .Values.pools }}",
		`{{- $name := print ($.Values.prefix | default $.Release.Name) "-" ` + poolName + " }}",
		manifests + "{{- end }}\n",
	}, "\n")
}

// allPools gives values that define each pool, the first with this type.
func (g *generator) allPools(c chart, instanceType string) object {
	values := object{}
	for i, name := range c.pools {
		if i > 0 {
			instanceType = deal(&g.types)
		}
		pool := g.pool(instanceType)
		if c.hasList {
			pool["name"] = name
			add(values, "pools", pool)
		} else {
			under(values, "pools")[name] = pool
		}
	}
	return values
}

// valuesWith gives values that set a pool's type. Helm merges maps, and takes a list whole.
func (g *generator) valuesWith(c chart, instanceType string) object {
	if c.hasList {
		return g.allPools(c, instanceType)
	}
	return object{"pools": object{pick(g, c.pools...): g.pool(instanceType)}}
}

func (g *generator) pool(instanceType string) object {
	pool := object{"type": instanceType}
	if g.has("helm: a pool has the user's annotations", 8) {
		pool["annotations"] = object{"example.com/team": "data"}
	}
	return pool
}

// typeKey gives the name of a parameter that sets a pool's type.
func (g *generator) typeKey(c chart) string {
	i := g.dice.IntN(len(c.pools))
	if c.hasList {
		return fmt.Sprintf("pools[%d].type", i)
	}
	return "pools." + c.pools[i] + ".type"
}
