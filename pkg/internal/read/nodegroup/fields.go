package nodegroup

import (
	"cmp"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// fields reads typed values, and reports those of another type, so that none
// is silently taken for absent.
type fields struct{ findings []finding.Finding }

func (r *fields) report(f finding.Finding) { r.findings = append(r.findings, f) }

func (r *fields) wrongType(f manifest.Field, want string) {
	if manifest.IsPlaceholder(f.Text()) {
		const advice = "%q is not filled in, so what it holds is left out; expand it first"
		r.report(finding.Placeholder.At(f.Place(), advice, f.Text()).With(finding.Unproven))
	} else {
		r.report(finding.FieldInvalid.At(f.Place(), "this must be %s", want))
	}
}

func (r *fields) value(f manifest.Field) declared.Value {
	if f.IsMap() || f.IsList() {
		r.wrongType(f, "a single value")
	}
	return valueOf(f)
}

func valueOf(f manifest.Field) declared.Value {
	return declared.Value{Text: f.Normalized(), Place: f.Place(), Unquoted: f.Exists() && !f.IsString()}
}

// object gives f, after checking that it is a mapping or absent.
func (r *fields) object(f manifest.Field) manifest.Field {
	if f.Exists() && !f.IsMap() {
		r.wrongType(f, "a mapping")
		return manifest.Field{}
	}
	return f
}

func (r *fields) list(f manifest.Field) []manifest.Field {
	if f.Exists() && !f.IsList() {
		r.wrongType(f, "a list")
	}
	return f.Items()
}

// values reads a list of scalars, or with keys a scalar in each of its items.
func (r *fields) values(f manifest.Field, keys ...string) []declared.Value {
	var values []declared.Value
	for _, item := range r.list(f) {
		if v := r.value(item.Get(keys...)); v.Text != "" {
			values = append(values, v)
		}
	}
	return values
}

func (r *fields) one(f manifest.Field) []declared.Value {
	if v := r.value(f); v.Text != "" {
		return []declared.Value{v}
	}
	return nil
}

// presence gives text if the field exists, for those where `{}` turns something on.
func presence(f manifest.Field, text string) declared.Value {
	if !f.Exists() {
		return declared.Value{}
	}
	if manifest.IsPlaceholder(f.Text()) { // it may stand for nothing
		text = f.Text()
	}
	return declared.Value{Text: text, Place: f.Place()}
}

func (r *fields) labels(f manifest.Field, onMachine bool) []declared.Label {
	var labels []declared.Label
	for key, value := range r.object(f).Entries() {
		label := declared.Label{Key: key, Value: r.value(value).Text, Place: value.Place(), OnMachine: onMachine}
		labels = append(labels, label)
	}
	return labels
}

// taints also takes the spellings of CAPA's managed pools.
func (r *fields) taints(f manifest.Field) []declared.Taint {
	taints := r.kubeletTaints(f)
	for i, taint := range taints {
		taints[i].Effect = cmp.Or(managedEffects[taint.Effect], taint.Effect)
	}
	return taints
}

func (r *fields) kubeletTaints(f manifest.Field) []declared.Taint {
	var taints []declared.Taint
	for _, item := range r.list(f) {
		if r.object(item).Exists() {
			taints = append(taints, TaintAt(item))
		}
	}
	return taints
}

var managedEffects = map[string]string{
	"no-schedule":        "NoSchedule",
	"no-execute":         "NoExecute",
	"prefer-no-schedule": "PreferNoSchedule",
}

// TaintAt reads a mapping of key, value and effect.
func TaintAt(f manifest.Field) declared.Taint {
	return declared.Taint{
		Key:    f.Get("key").Text(),
		Value:  f.Get("value").Text(),
		Effect: f.Get("effect").Text(),
		Place:  f.Place(),
	}
}

func annotationsOf(metadata manifest.Field) map[string]declared.Value {
	var annotations map[string]declared.Value
	for key, value := range metadata.Get("annotations").Entries() {
		if annotations == nil {
			annotations = map[string]declared.Value{}
		}
		annotations[key] = valueOf(value)
	}
	return annotations
}

func (r *fields) orDefault(f manifest.Field, fallback string) declared.Value {
	return r.value(f).Or(declared.Value{Text: fallback, Place: f.Place(), Default: true})
}

// placeholderAmong gives the first of some blocks that a placeholder stands for.
func placeholderAmong(blocks ...manifest.Field) manifest.Field {
	for _, block := range blocks {
		if manifest.IsPlaceholder(block.Text()) {
			return block
		}
	}
	return manifest.Field{}
}
