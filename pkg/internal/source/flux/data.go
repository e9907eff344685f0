package flux

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Data is a ConfigMap or a Secret that an object reads from its cluster.
type Data struct {
	// Ref is the entry that names it.
	Ref manifest.Field
	// Title has its kind and name.
	Title string
	// IsKnown says that the repository has it. Keys are then its own, and Values those of a ConfigMap.
	IsKnown bool
	Keys    []string
	Values  manifest.Field

	// IsUnclear says that the repository may have it, and does not show what it holds.
	IsUnclear bool

	IsSecret, IsOptional bool
}

// DataOf never reads a Secret's values. One with no keys is taken for a stand-in that something else fills.
func (o *Object) DataOf(ref manifest.Field) Data {
	kind, name := ref.Get("kind").Text(), ref.Get("name").Text()
	d := Data{Ref: ref, Title: kind + " " + name, IsSecret: kind == "Secret"}
	d.IsOptional, _ = ref.Get("optional").Bool()
	if kind != "ConfigMap" && !d.IsSecret {
		o.Faults.Fail(ref.Place(), "Flux reads only a ConfigMap or a Secret here")
		return d
	}
	switch found := o.Nearby(kind, o.Resource.Namespace, name); {
	case found.Resource == nil:
		d.IsUnclear = found.IsUnclear
	case d.IsSecret:
		d.Keys = source.SecretKeys(found.Resource)
		d.IsKnown = d.Keys != nil
	default:
		d.IsKnown = true
		d.Values = found.Get("data")
		for key := range d.Values.Keys() {
			d.Keys = append(d.Keys, key)
		}
	}
	return d
}

// IsTakenAsAbsent reports whether it is an optional ConfigMap that the repository lacks.
func (d Data) IsTakenAsAbsent() bool {
	return !d.IsKnown && !d.IsUnclear && d.IsOptional && !d.IsSecret
}

// Unknown is the problem of a value that it may give.
func (d Data) Unknown() source.Problem {
	switch {
	case d.IsUnclear:
		return source.Shared(d.Ref.Place(), "%s may replace any variable, and the builds that make it differ or are only partly read", d.Title)
	case !d.IsKnown && !d.IsSecret:
		const absent = "nothing here deploys %s to its cluster and namespace; mend that, or give the values that a node depends on with --var"
		return source.Shared(d.Ref.Place(), absent, d.Title)
	}
	return source.Shared(d.Ref.Place(), "the values of %s are not known; give those that a node depends on with --var", d.Title)
}

// Assume says what is taken for granted of one whose values are not known.
func (d Data) Assume(faults *source.Faults) {
	if d.IsUnclear {
		return
	}
	if d.IsTakenAsAbsent() {
		faults.Assume("the optional %s is not in the repository, and is taken to be absent", d.Title)
	} else {
		faults.Assume("what %s holds is not known, and is taken not to override a value that the repository gives", d.Title)
	}
}
