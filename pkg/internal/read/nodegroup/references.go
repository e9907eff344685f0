package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// A MachinePool waits on the very objects that it names. Every other group copies spec.template out of them.

func (b *builder) checkInfrastructureKind(ref bundle.Ref) {
	switch isPool := b.Kind == "MachinePool"; {
	case isPool && !strings.HasSuffix(ref.Kind, "Pool"):
		const format = "a MachinePool gets no machines from the kind %s; refer to an AWSMachinePool or an AWSManagedMachinePool"
		b.report(finding.LaunchRefused.At(ref.At.Place(), format, ref.Kind))
	case !isPool && ref.Kind != "AWSMachineTemplate":
		const format = "a %s gets no machines from the kind %s; refer to an AWSMachineTemplate"
		b.report(finding.LaunchRefused.At(ref.At.Place(), format, b.Kind, ref.Kind))
	}
}

func (b *builder) checkBootstrapKind(ref bundle.Ref, secretName manifest.Field) {
	plain, isTemplate := strings.CutSuffix(ref.Kind, "Template")
	switch isPool := b.Kind == "MachinePool"; {
	case ref.Kind == "" && b.Manager == declared.EKS && b.Machine.Known && !b.Kubelet.ByService && secretName.Text() == "":
		const advice = "with a launch template, CAPA waits for bootstrap data, and the pool names none; refer to a bootstrap config"
		b.report(finding.LaunchRefused.At(secretName.Place(), advice).With(finding.Unproven))
	case ref.Kind == "" || manifest.IsPlaceholder(ref.Kind):
	case isPool && isTemplate:
		const format = "a MachinePool waits for its bootstrap data, and a template never gives any; refer to the kind %s"
		// The pool then never reports that it runs, but CAPA may not wait for that.
		needsData := !b.Kubelet.ByService && !secretName.Exists() && (b.Machine.Known || b.Manager == declared.ClusterAPI)
		b.report(finding.LaunchRefused.At(ref.At.Place(), format, plain).With(finding.ProvenIf(needsData)))
	case !isPool && !isTemplate:
		const format = "a %s copies only a template, so each machine gets an empty %s, or none; refer to a %[2]sTemplate"
		b.report(finding.LaunchRefused.At(ref.At.Place(), format, b.Kind, ref.Kind).With(finding.Unproven))
	}
}
