package flux

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	kustomized "sigs.k8s.io/kustomize/api/resource"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

// substitution is a Kustomization's variables. One whose value is not known stays a placeholder.
type substitution struct {
	at     manifest.Field
	values variable.Values
	// hidden has the source of each variable that is set to what we may not read.
	hidden map[string]Data
	// unseen are the sources that the repository lacks.
	unseen []Data
	// runs is false if Flux would have no variable, and so leave the text alone.
	runs bool
	// refusal is for a key that is no variable's name.
	refusal *source.Problem
	// met are the gaps of the build that is under way.
	met source.Faults
	// unfilled are the variables that it has left.
	unfilled []string
}

var variableName = source.Pattern(`^[_A-Za-z]\w*$`)

// readPostBuild takes the sources in order, since a later one wins.
func (o *Object) readPostBuild(top *kustomize.Layer) *substitution {
	postBuild := o.Spec().Get("postBuild")
	s := &substitution{at: postBuild, values: variable.Values{}, hidden: map[string]Data{}}
	s.runs = postBuild.Get("substituteStrategy").Text() == "Always"
	for _, ref := range postBuild.Get("substituteFrom").Items() {
		data := o.DataOf(ref)
		if !data.IsKnown {
			s.unseen = append(s.unseen, data)
			s.runs = s.runs || !data.IsTakenAsAbsent()
			data.Assume(&o.Faults)
		}
		if data.IsUnclear {
			clear(s.values)
		}
		s.take(data)
		top.AddValues(data.Values)
	}
	own := postBuild.Get("substitute")
	s.take(Data{Ref: own, Title: "substitute", Keys: slices.Collect(own.Keys()), Values: own})
	top.AddValues(own)
	s.hideInherited(o)
	given := s.values
	s.values = variable.Values{}
	maps.Copy(s.values, o.Vars)
	maps.Copy(s.values, given)
	return s
}

// hideInherited is for a variable in the object's own spec that the root above would have filled in.
func (s *substitution) hideInherited(o *Object) {
	for _, use := range (variable.Values{}).Missing(string(o.Spec().JSON())) {
		if slices.Contains(o.Unfilled, use.Name) {
			delete(s.values, use.Name)
			s.hidden[use.Name] = Data{}
		}
	}
}

func (s *substitution) take(data Data) {
	for _, name := range data.Keys {
		s.runs = true
		value := data.Values.Get(name)
		if !variableName().MatchString(name) && s.refusal == nil {
			const refused = "the key %q of %s is no name for a variable, so Flux applies nothing; use letters, digits and _"
			s.refusal = new(source.Shared(data.Ref.Or(value).Place(), refused, name, data.Title))
		}
		if data.IsSecret || manifest.IsEncrypted(value.Text()) {
			delete(s.values, name)
			s.hidden[name] = data
		} else {
			s.values[name] = strings.ReplaceAll(value.Text(), "\n", "")
		}
	}
}

// sourceOf gives what may set a variable that has no value here. An optional ConfigMap does not displace a default.
func (s *substitution) sourceOf(use variable.Use) (data Data, exists bool) {
	if data, isHidden := s.hidden[use.Name]; isHidden {
		return data, true
	}
	for _, data := range slices.Backward(s.unseen) {
		if use.IsRequired || !s.runs || !data.IsTakenAsAbsent() {
			return data, true
		}
	}
	return Data{}, false
}

func (s *substitution) isUnknown(use variable.Use) bool {
	_, isUnknown := s.sourceOf(use)
	return isUnknown
}

// fill puts the variables into a built resource.
func (s *substitution) fill(built *kustomized.Resource) error {
	const switchKey = "kustomize.toolkit.fluxcd.io/substitute"
	if !s.at.Exists() || built.GetLabels()[switchKey] == "disabled" || built.GetAnnotations()[switchKey] == "disabled" {
		return nil
	}
	if s.refusal != nil {
		return kustomize.EncodeError{Problem: *s.refusal}
	}
	if content, err := built.MarshalJSON(); err != nil || !bytes.Contains(content, []byte("${")) {
		return err
	}
	text, err := built.AsYAML()
	if err != nil {
		return err
	}
	filled, err := s.fillText(string(text), source.IsNodeKind(built.GetGvk().Group, built.GetKind()))
	if err != nil {
		return fmt.Errorf("%s %s: %w", built.GetKind(), built.GetName(), err)
	}
	content, err := k8syaml.YAMLToJSON([]byte(filled))
	if err != nil {
		cause := secret.WithoutQuotes(err.Error())
		return fmt.Errorf("%s %s, with its variables filled in: %s", built.GetKind(), built.GetName(), cause)
	}
	return built.UnmarshalJSON(content)
}

func (s *substitution) fillText(text string, isOfNodes bool) (string, error) {
	missing := s.values.Missing(text)
	for _, use := range missing {
		s.noteMissing(use, isOfNodes)
	}
	switch {
	case !s.runs:
		return text, nil
	case slices.ContainsFunc(missing, s.isUnknown):
		return s.values.FillExcept(text, s.isUnknown), nil
	}
	return s.values.FillAll(text)
}

func (s *substitution) noteMissing(use variable.Use, isOfNodes bool) {
	const unset = "the variable %s has no value, so Flux 2.9 applies nothing, and older ones leave it empty; define it, or write $${%[1]s}"
	gap := source.Gap{Problem: source.Shared(s.at.Place(), unset, use.Name), Effect: source.StopsSome}
	switch data, isUnknown := s.sourceOf(use); {
	case isUnknown:
		s.unfilled = append(s.unfilled, use.Name)
		if data.Title == "" {
			return // the gap is that of the root above
		}
		gap = source.Gap{Problem: data.Unknown(), Effect: source.HidesValues}
	case !use.IsRequired || !s.runs:
		return
	case isOfNodes:
		gap.Effect = source.StopsOrSpoils
	}
	if !slices.Contains(s.met.Gaps, gap) {
		s.met.Add(gap)
	}
}
