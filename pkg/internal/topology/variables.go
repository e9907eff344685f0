package topology

import (
	"cmp"
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// variables are what patches can read. Values are untyped, since each class
// gives its own schemas.
type variables struct {
	values map[string]any
	// sources has the field that each value was read from.
	sources map[string]manifest.Field
}

// variablesFor puts a part's overrides over the Cluster's values over the defaults.
func (t *Topology) variablesFor(part Part) *variables {
	v := &variables{values: map[string]any{}, sources: map[string]manifest.Field{}}
	overrides := part.Spec.Get("variables", "overrides").Items()
	given := t.spec.Get("variables").Items()
	for _, definition := range t.classSpec.Get("variables").Items() {
		name := definition.Get("name").Text()
		schema := definition.Get("schema", "openAPIV3Schema")
		source := named(
			overrides,
			"name",
			name,
		).Get("value").
			Or(named(given, "name", name).Get("value")).
			Or(schema.Get("default"))
		if source.Exists() {
			v.values[name] = withDefaults(decoded(source), schema)
			v.sources[name] = source
		}
	}
	v.values["builtin"] = t.builtins(part)
	return v
}

// MissingVariables reports the required variables that admission would miss.
func (t *Topology) MissingVariables() []finding.Finding {
	var findings []finding.Finding
	given := t.spec.Get("variables").Items()
	for _, definition := range t.classSpec.Get("variables").Items() {
		name := definition.Get("name").Text()
		required, _ := definition.Get("required").Bool()
		if required && !named(given, "name", name).Exists() &&
			!definition.Get("schema", "openAPIV3Schema", "default").Exists() {
			findings = append(findings, t.variableMissing(name))
		}
	}
	return findings
}

func (t *Topology) variableMissing(name string) finding.Finding {
	return finding.VariableMissing.At(t.spec.Get("variables").Place(),
		"%s needs the variable %q, which has no value and no default; set it", t.class, name)
}

func decoded(field manifest.Field) (value any) {
	_ = field.Decode(&value) // the JSON is our own, and any value fits
	return value
}

// withDefaults fills in nested defaults as the API server does: only inside objects that exist.
func withDefaults(value any, schema manifest.Field) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = withDefaults(value[i], schema.Get("items"))
		}
	case map[string]any:
		for key, property := range schema.Get("properties").Entries() {
			if fallback := property.Get("default"); value[key] == nil && fallback.Exists() {
				value[key] = decoded(fallback)
			}
		}
		for key := range value {
			value[key] = withDefaults(value[key], schema.Get("properties", key).Or(schema.Get("additionalProperties")))
		}
	}
	return value
}

type object = map[string]any

// generated stands for a builtin that exists only in the cluster.
func generated(name string) string { return "${builtin." + name + "}" }

func (t *Topology) builtins(part Part) object {
	namespace := cmp.Or(t.cluster.Namespace, generated("cluster.namespace"))
	classNamespace := cmp.Or(t.classRef.Namespace, namespace)
	version := t.Version().Text()
	network := t.cluster.Get("spec", "clusterNetwork")
	cluster := object{
		"name": t.cluster.Name, "namespace": namespace, "uid": generated("cluster.uid"),
		"metadata": metadataOf(t.cluster.Get("metadata")),
		"topology": object{
			"version": version, "class": t.classRef.Name, "classNamespace": classNamespace,
			"classRef": object{"name": t.classRef.Name, "namespace": classNamespace},
		},
	}
	if network.Exists() {
		cluster["network"] = withoutNulls(object{
			"serviceDomain": decoded(network.Get("serviceDomain")),
			"services":      decoded(network.Get("services", "cidrBlocks")),
			"pods":          decoded(network.Get("pods", "cidrBlocks")),
		})
	}
	role := string(part.Role)
	nameOf := func(path string) object { return object{"name": generated(role + "." + path + ".name")} }
	own := object{
		"version": version, "name": generated(role + ".name"), "replicas": decoded(part.Spec.Get("replicas")),
		"metadata": metadataOf(part.ClassMetadata(), part.Spec.Get("metadata")),
	}
	labels := own["metadata"].(object)["labels"].(object)
	labels[clusterv1.ClusterNameLabel], labels[clusterv1.ClusterTopologyOwnedLabel] = t.cluster.Name, ""
	switch part.Role {
	case InfrastructureCluster:
		return object{"cluster": cluster}
	case ControlPlane:
		own["machineTemplate"] = object{"infrastructureRef": nameOf("machineTemplate.infrastructureRef")}
	default:
		own["class"], own["topologyName"] = part.Spec.Get("class").Text(), part.Spec.Get("name").Text()
		own["bootstrap"], own["infrastructureRef"] = object{
			"configRef": nameOf("bootstrap.configRef"),
		}, nameOf(
			"infrastructureRef",
		)
		labels[NameLabels[part.Role]] = own["topologyName"]
	}
	return object{"cluster": cluster, role: withoutNulls(own)}
}

// NameLabels has the label by which a generated group names its worker.
var NameLabels = map[Role]string{
	MachineDeployment: clusterv1.ClusterTopologyMachineDeploymentNameLabel,
	MachinePool:       clusterv1.ClusterTopologyMachinePoolNameLabel,
}

func metadataOf(layers ...manifest.Field) object {
	merged := object{}
	for _, key := range []string{"labels", "annotations"} {
		entries := object{}
		for _, layer := range layers {
			for name, value := range layer.Get(key).Entries() {
				entries[name] = value.Text()
			}
		}
		merged[key] = entries
	}
	return merged
}

func withoutNulls(o object) object {
	maps.DeleteFunc(o, func(_ string, value any) bool { return value == nil })
	return o
}

// lookup follows a path such as "pools[0].type". It stops at a placeholder,
// which may stand for a whole object. source exists if the value has a field.
func (v *variables) lookup(path string) (value any, source manifest.Field, ok bool) {
	value = v.values
	for i, step := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		next := source.Get(step)
		switch holder := value.(type) {
		case object:
			value, ok = holder[step]
			if !ok {
				return nil, source, false
			}
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(holder) {
				return nil, source, false
			}
			value = holder[index]
			if index < len(source.Items()) {
				next = source.Items()[index]
			}
		default:
			return value, source, placeholderIn(value) != ""
		}
		source = next.Or(source)
		if i == 0 {
			source = v.sources[step]
		}
	}
	return value, source, ok
}

func placeholderIn(value any) string {
	if text, _ := value.(string); strings.Contains(text, "${") {
		return text
	}
	return ""
}

// copied gives values that a template may change, as sprig's set and merge do.
func (v *variables) copied() (values object) {
	encoded, _ := json.Marshal(v.values)
	_ = json.Unmarshal(encoded, &values)
	return values
}
