// Package kubelet says what would make a group's kubelet exit at its start. The tests in judge/kubelet hold it to real ones.
package kubelet

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
)

// Refused is the kind of this package's findings.
var Refused = &finding.Kind{
	Code: "kubelet-refused", Severity: finding.Error,
	Doc: "The kubelet or kubeadm of this version would exit on these flags or this config.",
}

// Check goes in the kubelet's own order: the command line, the config files, and then the settings that result.
// types are those that the group may boot.
func Check(g *declared.Group, types []*catalog.InstanceType) []finding.Finding {
	k := &g.Kubelet
	j := &judge{group: g, kubelet: k, types: types}
	j.nodeName()
	if k.Words == nil && k.Configs == nil {
		return j.findings
	}
	j.release = releaseOf(k.Version.Or(g.KubeletVersion()).Text)
	flags := j.commandLine()
	j.settings = j.defaults()
	j.mergeConfigs()
	j.applyFlags(flags)

	j.gates()
	j.ranges()
	j.amounts()
	j.choices()
	j.reservations()
	j.eviction()
	j.enforcement()
	j.managers()
	j.pairs()
	return j.findings
}

type judge struct {
	group    *declared.Group
	kubelet  *declared.Kubelet
	types    []*catalog.InstanceType
	release  release
	settings settings
	findings []finding.Finding
}

// refuseIf is for a fault in the text itself, which no other setting can mend.
func (j *judge) refuseIf(proven bool, at finding.Place, format string, args ...any) {
	f := Refused.At(at, format, args...).With(finding.ProvenIf(proven))
	switch {
	case j.kubelet.Rewritten:
		f = f.With(finding.Unproven).Adding(", unless this is changed at boot")
	case j.mayBeWindows(): // a script of the image's starts the kubelet
		f = f.With(finding.Unproven).Adding(", unless the Windows image mends it")
	}
	j.findings = append(j.findings, f)
}

// refuse is for the value of a setting, which something that was not read may replace.
func (j *judge) refuse(at finding.Place, format string, args ...any) {
	j.refuseValueIf(true, at, format, args...)
}

func (j *judge) refuseValueIf(proven bool, at finding.Place, format string, args ...any) {
	if !j.isSeenWhole() && !j.kubelet.Rewritten {
		format += ", unless another file replaces it"
	}
	j.refuseIf(proven && j.isSeenWhole(), at, format, args...)
}

// refuseAlone is for a setting whose partner is not in the bootstrap config. A script or a file that was not read may well have it.
func (j *judge) refuseAlone(at finding.Place, format string, args ...any) {
	switch {
	case !j.isSeenWhole() || j.kubelet.Rewritten:
		f := Refused.At(at, format+", unless a script or another file does", args...)
		j.findings = append(j.findings, f.With(finding.Harmless))
	case !j.knowsDefaults():
		j.refuseIf(false, at, format+", unless the image does", args...)
	default:
		j.refuseIf(true, at, format, args...)
	}
}

func (j *judge) isSeenWhole() bool { return j.kubelet.ReadInFull() && !j.kubelet.HidesConfig }

func (j *judge) mayBeWindows() bool {
	return j.kubelet.HintsAtWindows || j.group.Machine.Image.Family.Windows
}

// isKnown reports whether a value is written, and reaches the kubelet as it is.
func (j *judge) isKnown(v declared.Value) bool { return v.Text != "" && !j.kubelet.FillsIn(v.Text) }

// unknownName words a flag or a gate that the release lacks.
func (j *judge) unknownName(kind, name, what string, at finding.Place) {
	r := j.release
	nearest := suggest.Nearest(name, r.names(kind))
	switch {
	case r.had(kind, name):
		j.refuseIf(r.isTabled, at, "%s has been removed, so %s exits; delete it", what, r)
	case r.gains(kind, name):
		// A patch release may have been given a gate of a later version.
		isSure := r.isTabled && (kind == flagRows || !r.isLaterPatch)
		j.refuseIf(isSure, at, "%s is too new for %s, which exits on it; delete it, or raise the version", what, r)
	case suggest.Distance(name, nearest) <= 2:
		j.refuseIf(r.isTabled, at, "%s exits on %s, which it does not know; did you mean %q?", r, what, finding.Aside(nearest))
	case r.isTabled:
		j.refuseIf(true, at, "%s exits on %s, which it does not know; correct it, or delete it", r, what)
	case kind == flagRows: // each version has new gates, and hardly a new flag
		j.refuseIf(false, at, "no kubelet that this release knows has %s; unless it is new, %s exits on it", what, r)
	}
}

// nodeName is kubeadm's own check. It lowers the name first.
func (j *judge) nodeName() {
	name := j.kubelet.NodeName
	if j.isKnown(name) && validation.IsDNS1123Subdomain(strings.ToLower(strings.TrimSpace(name.Text))) != nil {
		j.refuseIf(true, name.Place, "kubeadm exits on the node name %q; use letters, digits, '-' and '.'", name.Text)
	}
}

// oneOf words some choices.
func oneOf(choices []string) string {
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
