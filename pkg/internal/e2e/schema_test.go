package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/annotator"
	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/report"
)

func schemaFor[T any](t *testing.T) *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	must(t, err)
	return schema
}

func configSchema(t *testing.T) *jsonschema.Schema {
	spec := schemaFor[annotator.Config](t)
	for _, option := range config.Options {
		spec.Properties[option.Key].Description = option.Usage
	}
	profile := spec.Properties["images"].Items
	for _, holder := range []*jsonschema.Schema{spec, spec.Properties["instanceTypes"].Items, profile, profile.Properties["taints"].Items} {
		for key, property := range holder.Properties {
			if property.Items != nil {
				property = property.Items
			}
			for _, choice := range config.Choices[key] {
				property.Enum = append(property.Enum, choice)
			}
		}
	}
	fallback := spec.Properties["defaultImage"] // it takes the names of profiles too
	fallback.Examples, fallback.Enum = fallback.Enum, nil
	severity := spec.Properties["severity"]
	severity.AdditionalProperties.Enum = severity.Enum
	severity.Enum = nil
	severity.PropertyNames = &jsonschema.Schema{}
	for _, kind := range check.Kinds() {
		severity.PropertyNames.Enum = append(severity.PropertyNames.Enum, kind.Code)
	}
	return &jsonschema.Schema{
		Type: "object", Required: []string{"apiVersion", "kind"}, AdditionalProperties: spec.AdditionalProperties.CloneSchemas(),
		Properties: map[string]*jsonschema.Schema{
			"apiVersion": {Enum: []any{config.APIVersion}}, "kind": {Enum: []any{config.Kind}}, "metadata": {Type: "object"}, "spec": spec,
			"argsOneLiner": {Type: "string"}, "argsFromFile": {Type: "string"},
		},
	}
}

func TestPublishedSchemasMatchTheGoTypes(t *testing.T) {
	inventory := schemaFor[report.Report](t)
	inventory.Properties["clusters"].Items.Properties["strategy"].Enum = []any{"Auto Mode", "Karpenter", "MNG", "Fargate", "Self-managed", "Mixed", "Unknown"}
	for name, schema := range map[string]*jsonschema.Schema{
		"config.json": configSchema(t), "report.json": inventory, "report-base.json": schemaFor[report.Changes](t),
	} {
		schema.Schema = "https://json-schema.org/draft/2020-12/schema"
		encoded, err := json.MarshalIndent(schema, "", "  ")
		must(t, err)
		golden(t, inRepository("docs", "schemas", name), string(encoded)+"\n")
	}
}

func validate(t *testing.T, schemaName, document string) error {
	t.Helper()
	var schema jsonschema.Schema
	must(t, json.Unmarshal([]byte(read(t, inRepository("docs", "schemas", schemaName))), &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	var value any
	must(t, yaml.Unmarshal([]byte(document), &value))
	return resolved.Validate(value)
}

func TestTheSampleConfigHasEveryOptionAndIsValid(t *testing.T) {
	sample := read(t, inRepository("functionconfig.yaml"))
	uncommented := regexp.MustCompile(`(?m)^  # ([a-z]\w+: [^ ]+$|[a-z]\w+: [\[{].*)`).ReplaceAllString(sample, "  $1")
	for key := range configSchema(t).Properties["spec"].Properties {
		if !strings.Contains(uncommented, "\n  "+key+":") {
			t.Errorf("functionconfig.yaml lacks %s", key)
		}
		if !strings.Contains(read(t, inRepository("docs", "config.md")), "`"+key+"`") {
			t.Errorf("docs/config.md lacks %s", key)
		}
	}
	must(t, validate(t, "config.json", uncommented))
	if validate(t, "config.json", strings.Replace(sample, "existing: keep", "existing: kept", 1)) == nil {
		t.Error("the schema takes an unknown value")
	}
	dir := t.TempDir()
	write(t, dir+"/config.yaml", uncommented)
	write(t, dir+"/ec2-snapshot.txt", read(t, inRepository("pkg/internal/ec2/catalog/snapshot.txt")))
	succeed(t, "", "", "capa-annotator", "types", "m9z.large", "--config", dir+"/config.yaml")

	input := read(t, inRepository("kustomization-example/base/gpu.yaml"))
	if annotate(t, input, "--config", inRepository("functionconfig.yaml")) != annotate(t, input) {
		t.Error("the sample's values are not the defaults")
	}
}
