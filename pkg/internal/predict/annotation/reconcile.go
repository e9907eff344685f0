package annotation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Change is what annotating does to one group: to its annotations, and to its pool's tags and their record.
type Change struct {
	Entries
	Tags, TagRecord Entries
}

// Value gives an annotation as the group has it after the change.
func (c Change) Value(g *declared.Group, key string) string {
	if value, ok := c.Set[key]; ok {
		return value
	}
	if slices.Contains(c.Remove, key) {
		return g.Inherited[key].Text
	}
	return g.Annotation(key).Text
}

// Reconcile applies the ownership rules to a group whose node is known.
func Reconcile(g *declared.Group, n *node.Node, o Options) (Change, []finding.Finding) {
	r := reconciler{
		group:   g,
		options: o.forGroup(g),
		skips:   skipsOf(g),
		derived: Derive(g, n, o),
		change:  Change{Entries: Entries{Set: map[string]string{}}},
	}
	var version int
	r.before, version = parseRecord(g.Annotations[managedKey].Text)
	if version > recordVersion {
		return Change{}, nil // Validate says why
	}
	if Skipped(g) {
		r.skipUsersValues()
	}
	r.hardwareBasis = hardwareBasis(n, o)
	r.noAccelerator = n.Accelerator == "" && o.AutoscalerDialect
	r.yieldAccelerators()
	for _, key := range writtenKeys {
		r.reconcileKey(key)
	}
	r.write(managedKey, r.after.String())
	return r.change, r.findings
}

// hardwareBasis names all that a sized entry depends on, apart from the bootstrap config.
func hardwareBasis(n *node.Node, o Options) func(key string) string {
	types := statedBasis
	for _, t := range n.Types {
		types += " " + t.Name
	}
	return func(key string) string {
		switch {
		case key == MaxPods:
			return types
		case !o.Allocatable:
			return "capacity"
		case key == Disk:
			return types + " " + node.Whole(n.Disk.Capacity.Value)
		}
		return types
	}
}

type reconciler struct {
	group         *declared.Group
	options       Options
	skips         skipList
	derived       []Entry
	hardwareBasis func(key string) string
	noAccelerator bool
	// countIsTheirs says that gpu-count is the user's, whoever wrote it.
	countIsTheirs bool

	before, after record
	change        Change
	findings      []finding.Finding
}

// usersValue gives a scalar that the user set, on the group or on its class.
func (r *reconciler) usersValue(key string) string {
	if own := r.group.Annotations[key].Text; own != "" && !r.before.has(newEntry(key, own), "") {
		return own
	}
	return r.group.Inherited[key].Text
}

// skipUsersValues leaves only our own entries to be reconciled.
func (r *reconciler) skipUsersValues() {
	for _, key := range writtenKeys {
		if !isList(key) && r.usersValue(key) != "" {
			r.skips = append(r.skips, shortName(key))
		}
	}
}

// yieldAccelerators withholds our count from a user who names the device.
func (r *reconciler) yieldAccelerators() {
	usersType := r.usersValue(GPUType)
	dra := r.group.Annotation(draDriver).Text != ""
	if r.options.Existing == Replace && !r.skips.hasKey(GPUType) {
		usersType = ""
	}
	r.countIsTheirs = dra || usersType != ""
	sameDevice := !dra &&
		slices.ContainsFunc(r.derived, func(e Entry) bool { return e.Key == GPUType && e.Text == usersType })
	// Counts of the same device can still be compared.
	if r.countIsTheirs && (!sameDevice || r.group.Annotation(GPUCount).Text == "") {
		r.derived = slices.DeleteFunc(r.derived, func(e Entry) bool { return e.Key == GPUCount || dra && e.Key == GPUType })
	}
	if dra || usersType != "" && !catalog.IsAccelerator(usersType) {
		r.noAccelerator = false // it may be a resource of their own making
	}
}

func (r *reconciler) reconcileKey(key string) {
	existing := r.group.Annotations[key]
	if r.skips.hasKey(key) || existing.Unquoted && existing.Placeholder() {
		for _, e := range Parse(key, existing.Text) {
			r.carryRecord(e)
		}
		return
	}
	var wanted []Entry
	for _, e := range r.derived {
		if e.Key == key && !r.skips.has(e) {
			wanted = append(wanted, e)
		}
	}
	writesAny := len(wanted) > 0
	kept := staying(Parse(key, existing.Text), wanted, func(e Entry, derived *Entry) bool {
		return r.keeps(e, derived, existing.Place)
	})
	wanted = withoutSubjectsOf(wanted, kept)

	// A worker's value replaces its class's whole, so a list must repeat the class's items.
	inherited := r.group.Inherited[key]
	carried := staying(withoutSubjectsOf(Parse(key, inherited.Text), kept), wanted, func(e Entry, derived *Entry) bool {
		return r.skips.has(e) || r.usersEntryStays(e, derived, inherited.Place)
	})
	wanted = withoutSubjectsOf(wanted, carried)
	if isList(key) && writesAny {
		wanted = append(wanted, carried...)
	}
	for _, e := range wanted {
		r.own(e)
	}
	// A lone scalar of the user's stays exactly as it was written.
	if isList(key) || len(kept) == 0 {
		r.write(key, join(append(kept, wanted...)))
	}
}

func withoutSubjectsOf(entries, winners []Entry) []Entry {
	if len(winners) == 0 {
		return entries
	}
	taken := bySubject(winners)
	return slices.DeleteFunc(entries, func(e Entry) bool { return taken[e.subject()] != nil })
}

// keeps decides whether one of the group's entries stays as it is.
func (r *reconciler) keeps(e Entry, derived *Entry, place finding.Place) bool {
	switch {
	case r.skips.has(e):
		r.carryRecord(e)
		return true
	case !r.before.has(e, "") || e.Key == GPUCount && r.countIsTheirs:
		return r.usersEntryStays(e, derived, place)
	case r.fromUnreadBootstrap(e) && (!isList(e.Key) || derived == nil), r.fromMissingResource(e, derived != nil):
		r.carryRecord(e)
		return true
	}
	return false
}

// fromUnreadBootstrap reports whether our entry came from a bootstrap config that cannot be read now.
func (r *reconciler) fromUnreadBootstrap(e Entry) bool {
	if r.group.Kubelet.Unread == "" || e.Key != Labels && !r.options.AutoscalerDialect {
		return false
	}
	return r.before.has(e, statedBasis) || r.before.has(e, r.hardwareBasis(e.Key))
}

// usersEntryStays judges a user's entry against the derived one.
func (r *reconciler) usersEntryStays(e Entry, wanted *Entry, place finding.Place) bool {
	if wanted == nil {
		phantom := r.noAccelerator &&
			(e.Key == GPUCount && e.Text != "0" || e.Key == GPUType && r.options.Existing == Replace)
		if phantom && r.options.Existing != Replace {
			r.differs(e, place, "the instance type has no accelerator")
		}
		return !phantom || r.options.Existing != Replace
	}
	derived := *wanted
	switch {
	case derived.fact:
		if !e.agrees(derived) {
			r.findings = append(r.findings, finding.AnnotationReplaced.At(place,
				"%s contradicts the hardware, and was replaced with %q; remove it from the source", e, derived.Text))
		}
		return false
	case r.options.Existing == Replace:
		return false
	case !e.agrees(derived) && !e.within(derived) && !manifest.IsPlaceholder(e.Text):
		r.differs(e, place, fmt.Sprintf("the derived value is %q", derived.Text))
	}
	return true
}

func (r *reconciler) differs(e Entry, place finding.Place, derived string) {
	r.findings = append(r.findings, finding.AnnotationDiffers.At(place,
		"your %s is kept, but %s; delete it or run with --existing replace, or add %q to the annotation %s",
		e, derived, e.skipName(), skipKey))
}

func (r *reconciler) own(e Entry) {
	r.after = append(r.after, fingerprint(e, ""))
	switch {
	case r.group.Kubelet.Unread != "": // a default stood in for the config
	case e.bootstrap == node.OnConfig:
		r.after = append(r.after, fingerprint(e, statedBasis))
	case e.bootstrap == node.OnConfigAndHardware:
		r.after = append(r.after, fingerprint(e, r.hardwareBasis(e.Key)))
	}
}

// carryRecord keeps whatever the record says of an entry that stays untouched.
func (r *reconciler) carryRecord(e Entry) {
	for _, basis := range []string{"", statedBasis, r.hardwareBasis(e.Key)} {
		if r.before.has(e, basis) {
			r.after = append(r.after, fingerprint(e, basis))
		}
	}
}

func (r *reconciler) write(key, value string) {
	switch existing := r.group.Annotations[key]; {
	case value == "" && existing.Text != "":
		r.change.Remove = append(r.change.Remove, key)
	case value != "" && (value != existing.Text || existing.Unquoted):
		r.change.Set[key] = value
	}
}

// fromMissingResource reports whether our entry came from a cluster, a template or a class that the input lacks.
func (r *reconciler) fromMissingResource(e Entry, isDerived bool) bool {
	g := r.group
	lacksNetwork := g.Cluster.Network == nil && g.Manager != declared.OpenShift
	isZone := e.Key == Labels && strings.HasSuffix(e.name, "/zone")
	switch {
	case e.Key != Labels && !r.options.AutoscalerDialect:
		return false
	case e.Key == MaxPods: // the control plane may turn prefix delegation on
		return lacksNetwork && g.Kubelet.ByService && r.before.has(e, r.hardwareBasis(MaxPods))
	case isDerived:
		return false
	case e.Key == Labels && e.name == corev1.LabelTopologyRegion:
		return lacksNetwork
	case isZone && lacksNetwork && g.Machine.Subnets != nil:
		return true
	case isZone || e.Key == Disk:
		return !g.Machine.Known
	}
	// A generated group's lists repeat its class's entries.
	return g.GeneratedFor != "" && (e.Key == Labels || e.Key == Taints)
}

// After gives the group's own annotations once the change is made.
func (c Change) After(g *declared.Group) map[string]string {
	after := textsOf(g.Annotations)
	c.applyTo(after)
	return after
}

func textsOf(values map[string]declared.Value) map[string]string {
	texts := map[string]string{}
	for key, value := range values {
		texts[key] = value.Text
	}
	return texts
}

// Entries are changes to one map.
type Entries struct {
	Set    map[string]string
	Remove []string
}

// Len counts them.
func (e Entries) Len() int { return len(e.Set) + len(e.Remove) }

// Empty reports whether the map is up to date.
func (e Entries) Empty() bool { return e.Len() == 0 }

func (e Entries) applyTo(texts map[string]string) {
	for _, key := range e.Remove {
		delete(texts, key)
	}
	maps.Copy(texts, e.Set)
}

// staying gives the entries that stay, each judged against the derived one of its subject, or nil.
func staying(entries, wanted []Entry, stays func(e Entry, derived *Entry) bool) []Entry {
	if len(entries) == 0 {
		return nil
	}
	derived := bySubject(wanted)
	return slices.DeleteFunc(entries, func(e Entry) bool { return !stays(e, derived[e.subject()]) })
}
