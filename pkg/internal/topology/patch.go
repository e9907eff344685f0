package topology

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// patcher applies a class's inline patches to one template.
type patcher struct {
	*Topology
	part       Part
	template   *manifest.Resource
	apiVersion string

	// The rest is set once a patch selects the template.
	variables *variables
	content   []byte
	origins   []manifest.Origin
}

func (p *patcher) run() (*manifest.Resource, *finding.Finding) {
	for _, patch := range p.classSpec.Get("patches").Items() {
		if problem := p.applyPatch(patch); problem != nil {
			return nil, problem
		}
	}
	if p.content == nil {
		return p.template, nil
	}
	patched, err := p.template.Patched(p.content, p.origins)
	if err != nil {
		return nil, p.failed(p.classSpec.Get("patches"), err.Error())
	}
	return patched, nil
}

func (p *patcher) applyPatch(patch manifest.Field) *finding.Finding {
	var operations []manifest.Field
	for _, definition := range patch.Get("definitions").Items() {
		if p.selectedBy(definition.Get("selector")) {
			operations = append(operations, definition.Get("jsonPatches").Items()...)
		}
	}
	if operations == nil {
		return nil
	}
	if p.content == nil {
		p.variables = p.variablesFor(p.part)
		p.content = p.template.Root().JSON()
	}
	condition := patch.Get("enabledIf")
	enabled := rendered{json: []byte("true")}
	if condition.Text() != "" {
		var err error
		enabled, err = render(condition.Text(), p.variables)
		if err != nil {
			return p.failed(condition, err.Error())
		}
	}
	for _, operation := range operations {
		if enabled.unknown != "" {
			// The patch may or may not apply, so what it would write is unknown too.
			_ = p.apply("add", operation, jsonString(enabled.unknown), condition)
		} else if string(enabled.json) == "true" {
			if problem := p.applyOperation(operation); problem != nil {
				return problem
			}
		}
	}
	return nil
}

func (p *patcher) selectedBy(selector manifest.Field) bool {
	if selector.Get("kind").Text() != p.template.Kind || selector.Get("apiVersion").Text() != p.apiVersion {
		return false
	}
	if p.part.Role == InfrastructureCluster || p.part.Role == ControlPlane {
		selected, _ := selector.Get("matchResources", string(p.part.Role)).Bool()
		return selected
	}
	class := p.part.Spec.Get("class").Text()
	return slices.ContainsFunc(
		selector.Get("matchResources", string(p.part.Role)+"Class", "names").Texts(),
		func(name string) bool {
			suffix, openStart := strings.CutPrefix(name, "*")
			prefix, openEnd := strings.CutSuffix(name, "*")
			return name == class || openStart && strings.HasSuffix(class, suffix) || openEnd && strings.HasPrefix(class, prefix)
		},
	)
}

func (p *patcher) applyOperation(operation manifest.Field) *finding.Finding {
	op := operation.Get("op").Text()
	var value []byte
	source := operation
	switch op {
	case "add", "replace":
		var problem *finding.Finding
		value, source, problem = p.valueOf(operation)
		if problem != nil {
			return problem
		}
	case "remove":
	default:
		return p.failed(operation.Get("op"), "its op must be add, replace or remove")
	}
	err := p.apply(op, operation, value, source)
	if err != nil && !p.belowPlaceholder(operation.Get("path").Text()) {
		return p.failed(operation, err.Error())
	}
	return nil
}

func (p *patcher) valueOf(operation manifest.Field) (value []byte, source manifest.Field, problem *finding.Finding) {
	literal := operation.Get("value")
	variable := operation.Get("valueFrom", "variable")
	template := operation.Get("valueFrom", "template")
	switch {
	case literal.Exists() && !variable.Exists() && !template.Exists():
		return literal.JSON(), literal, nil
	case literal.Exists() || variable.Exists() == template.Exists():
		return nil, source, p.failed(operation, "it needs exactly one of value, valueFrom.variable and valueFrom.template")
	case variable.Exists():
		found, source, ok := p.variables.lookup(variable.Text())
		if !ok {
			return nil, source, new(p.variableMissing(variable.Text()))
		}
		value, _ = json.Marshal(found)
		return value, source.Or(variable), nil
	}
	result, err := render(template.Text(), p.variables)
	if err != nil {
		return nil, source, p.failed(template, err.Error())
	}
	// Cluster API lets a missing variable print so; as an instance type it cannot be meant.
	if noValue := jsonString("<no value>"); strings.HasSuffix(operation.Get("path").Text(), "/instanceType") &&
		bytes.Contains(result.json, noValue[1:len(noValue)-1]) {
		return nil, source, new(
			finding.VariableMissing.At(
				template.Place(),
				"the template prints a variable that %s does not set; set it",
				p.cluster,
			),
		)
	}
	return result.json, template, nil
}

func (p *patcher) apply(op string, operation manifest.Field, value json.RawMessage, source manifest.Field) error {
	pointer := operation.Get("path").Text()
	step := jsonpatch.Operation{"op": new(jsonString(op)), "path": new(jsonString(pointer))}
	if value != nil {
		step["value"] = &value
	}
	if !strings.HasPrefix(pointer, "/spec/") {
		return errOutsideSpec
	}
	content, err := jsonpatch.Patch{step}.Apply(p.content)
	if errors.Is(err, jsonpatch.ErrMissing) && isDefaulted(pointer) {
		if op != "remove" {
			step["op"] = new(jsonString("add"))
		}
		content, err = jsonpatch.Patch{
			step,
		}.ApplyWithOptions(
			p.content,
			&jsonpatch.ApplyOptions{EnsurePathExistsOnAdd: true, AllowMissingPathOnRemove: true},
		)
	}
	if err != nil {
		return err
	}
	if len(content) > maxTemplateSize {
		return errTemplateSize
	}
	p.content = content
	p.origins = append(p.origins, manifest.Origin{Pointer: pointer, Place: source.Place()})
	return nil
}

// isDefaulted reports whether a path leads into a field that CAPA's webhooks fill
// in. The stored template has it, so its absence from the manifest proves nothing.
func isDefaulted(pointer string) bool {
	field, rest, _ := strings.Cut(strings.TrimPrefix(pointer, "/spec/template/spec/"), "/")
	// The library pads a list up to any index that it is given.
	hasIndex := slices.ContainsFunc(
		strings.Split(rest, "/"),
		func(step string) bool { return strings.Trim(step, "0123456789") == "" && len(step) > 2 },
	)
	return !hasIndex && slices.Contains([]string{
		"ami", "cloudInit", "instanceMetadataOptions",
		"bastion", "network", "identityRef", "controlPlaneEndpoint", "controlPlaneLoadBalancer",
		"endpointAccess", "vpcCni", "kubeProxy", "tokenMethod", "associateOIDCProvider",
	}, field)
}

// belowPlaceholder reports whether a path leads into a value that is not known,
// where an operation's failure proves nothing.
func (p *patcher) belowPlaceholder(pointer string) bool {
	var content variables
	_ = json.Unmarshal(p.content, &content.values)
	value, _, _ := content.lookup(strings.ReplaceAll(pointer, "/", "."))
	return placeholderIn(value) != ""
}

func (p *patcher) failed(at manifest.Field, reason string) *finding.Finding {
	return new(finding.PatchFailed.At(at.Place(), "cannot patch %s for %s: %s", p.template, p.cluster, reason))
}

func jsonString(text string) json.RawMessage {
	encoded, _ := json.Marshal(text)
	return encoded
}
