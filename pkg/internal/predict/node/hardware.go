package node

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

func lookUpTypes(names []declared.Value, c *catalog.Catalog) ([]*catalog.InstanceType, []finding.Finding) {
	var types []*catalog.InstanceType
	var problems []finding.Finding
	for _, name := range names {
		switch t := c.Type(name.Text); {
		case t != nil:
			types = append(types, t)
		case name.Placeholder():
			problems = append(problems, finding.Placeholder.At(name.Place,
				"the instance type depends on %q, which is not filled in; expand it first, or name the type with the annotation %s",
				name.Text, declared.InstanceTypeAnnotation))
		case !catalog.WellFormed(name.Text):
			problems = append(problems, finding.InstanceTypeInvalid.At(name.Place,
				"instance type %q does not exist; did you mean %q?", name.Text, c.Nearest(name.Text)))
		default:
			problems = append(problems, notInSnapshot(name, c))
		}
	}
	return types, problems
}

// notInSnapshot offers no figures: a like-named type is a poor guide, above all to the pod limit.
func notInSnapshot(name declared.Value, c *catalog.Catalog) finding.Finding {
	const format = "instance type %q is not in the snapshot of %s; did you mean %q? If it is new, %s"
	advice := "add it to instanceTypes, with any acceleratorCount, as `ec2-snapshot refresh --types " + name.Text + " -o config` prints it"
	if c.Own {
		advice = "refresh your snapshot, under which no type is inferred"
	}
	return finding.InstanceTypeNotInSnapshot.At(name.Place, format, name.Text, c.Date, c.Nearest(name.Text), advice)
}

func noteInferred(m machine, notes *notes) {
	for _, t := range m.types {
		if m.catalog.Inferred(t.Name) {
			notes.assume(t.Name + " is as its name and these tables say, since the snapshot lacks it: " + m.catalog.InferredFrom())
		}
	}
}

// xenAttachments is the limit that the EBS CSI driver uses for every Xen type.
const xenAttachments = 39

func ebsVolumes(m machine, notes *notes) Amount {
	const what = "the EBS volume limit"
	launch := m.group.Machine
	if !launch.Known {
		notes.gap(what, "the template is not known")
		return Amount{}
	}
	limit := m.least(func(t *catalog.InstanceType) Amount { return freeAttachments(t, launch) })
	if !limit.Known {
		notes.gap(what, "the instance type has no ebsAttachments")
	}
	return limit
}

func freeAttachments(t *catalog.InstanceType, launch declared.Machine) Amount {
	attachments := t.EBSAttachments
	if t.Hypervisor == "xen" {
		attachments = xenAttachments
	}
	if attachments == 0 {
		return Amount{}
	}
	interfaces := 0
	if t.EBSLimit == "shared" {
		interfaces = launch.OtherInterfaces
	}
	volumes := 1 + len(launch.OtherVolumes)
	note := fmt.Sprintf("%d attachments - %d for volumes - %d for extra interfaces", attachments, volumes, interfaces)
	return known(int64(max(attachments-volumes-interfaces, 1)), Source{Note: note})
}

func accelerators(m machine, notes *notes) (name string, count Amount) {
	name, shared := sharedBy(m.types, func(t *catalog.InstanceType) string { return t.Accelerator })
	if !shared {
		notes.gap("accelerators", "the pool's types do not all have the same kind")
		return "", Amount{}
	}
	count = m.nominal(catalog.Accelerators)
	if count.Value == 0 {
		return "", Amount{}
	}
	return name, count
}
