// Package finding describes what is wrong with a manifest, and where.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Severity says how much a finding matters.
type Severity string

// The severities. Ignore exists only in the config.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
	Ignore  Severity = "ignore"
)

// Proof is how sure a rule is that a finding does harm.
type Proof int

// The proofs.
const (
	// Proven findings have their kind's severity.
	Proven Proof = iota
	// Unproven ones rest on data that may be missing or old, and are warnings at most.
	Unproven
	// Harmless ones are only worth knowing.
	Harmless
)

// ProvenIf is Proven, or else Unproven.
func ProvenIf(proven bool) Proof {
	if proven {
		return Proven
	}
	return Unproven
}

// HarmlessUnless is Proven, or else Harmless.
func HarmlessUnless(matters bool) Proof {
	if matters {
		return Proven
	}
	return Harmless
}

// Doubted is Unproven for what was Proven, and leaves the rest.
func (p Proof) Doubted() Proof {
	if p == Proven {
		return Unproven
	}
	return p
}

// Resource identifies a resource in the input. A finding about a whole file has
// one with File and Order alone.
type Resource struct {
	APIVersion, Kind, Namespace, Name string
	File                              string
	// Index is the position in the file, as a host recorded it.
	Index int
	// Order is the position in the input.
	Order int
}

func (r Resource) String() string {
	if r.Namespace == "" {
		return strings.TrimSpace(r.Kind + " " + r.Name)
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Place is a field of a resource. Line is 0 when a host read the file for us.
type Place struct {
	Resource *Resource
	Field    string
	Line     int
}

// Nowhere is the place of a finding about no resource and no file.
func Nowhere() Place { return Place{Resource: &Resource{}} }

// Position gives "file:line", or as much of it as is known.
func (p Place) Position() string {
	if p.Line == 0 {
		return p.Resource.File
	}
	return p.Resource.File + ":" + strconv.Itoa(p.Line)
}

func (p Place) String() string {
	s := strings.TrimSpace(p.Resource.String() + " " + p.Field)
	if position := p.Position(); position != "" {
		s += " (" + position + ")"
	}
	return s
}

// Kind is one sort of finding.
type Kind struct {
	// Code is stable: users match on it.
	Code string
	// Severity is the highest that the kind has by default, under check.
	Severity Severity
	// Blocks says that an error stays one while annotating.
	Blocks bool
	Doc    string
}

// At makes a finding of this kind.
func (k *Kind) At(place Place, format string, args ...any) Finding {
	message := fmt.Sprintf(format, args...)
	return Finding{Kind: k, Severity: k.Severity, Message: message, Place: place, cause: cmp.Or(causeOf(format, args), message)}
}

// Finding is one thing to tell the user.
type Finding struct {
	Kind *Kind
	// Proof is what a rule says. The pipeline grades it once, which settles Severity.
	Proof    Proof
	Severity Severity
	// Message is the rule's own words. [Finding.Text] is for showing.
	Message string
	Place
	// Worker names the topology's entry that is at Place, which has no resource of its own.
	Worker string
	// Units names the roots that it was found in.
	Units []string
	// Once says that it need be given at one place only.
	Once bool

	// cause is what it was made from, less what each build may change.
	cause string
}

// With returns the finding with another proof.
func (f Finding) With(proof Proof) Finding {
	f.Proof = proof
	return f
}

// Adding returns the finding with more words at the end of its message.
func (f Finding) Adding(words string) Finding {
	f.Message += words
	return f
}

// Text is the message, with the worker and the roots that it is about.
func (f Finding) Text() string {
	message := f.Message
	if f.Worker != "" {
		message = "worker " + f.Worker + ": " + message
	}
	isAboutItsRoot := len(f.Units) == 1 && f.Units[0] == f.Resource.String()
	if len(f.Units) > 0 && !isAboutItsRoot {
		message += " (in " + someUnits(f.Units) + ")"
	}
	return message
}

// someUnits names fewer if their names are long.
func someUnits(units []string) string {
	const mostNamed, longest = 5, 80
	named := mostNamed
	for named > 1 && len(text.Some(units, named)) > longest {
		named--
	}
	return text.Some(units, named)
}

// Summary is the resource, the message and the field.
func (f Finding) Summary() string {
	s := f.Text()
	if resource := f.Resource.String(); resource != "" {
		s = resource + ": " + s
	}
	if f.Field != "" {
		s += " (" + f.Field + ")"
	}
	return s
}

// String gives the finding on one line, in the form that editors jump from.
func (f Finding) String() string {
	s := fmt.Sprintf("%s: %s [%s]", f.Severity, f.Summary(), f.Kind.Code)
	if position := f.Position(); position != "" {
		s = position + ": " + s
	}
	return text.Plain(s)
}

// Failed reports whether any finding is an error.
func Failed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}
