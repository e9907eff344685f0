package nodegroup

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// resolver gives the resource that a reference means: as it stands, or as a class patches it.
type resolver func(bundle.Ref) (*manifest.Resource, *finding.Finding)

// builder is a group being read.
type builder struct {
	*declared.Group
	fields
	resolve resolver
	images  image.Known
	// folder is the kubelet's, where it is not the default.
	folder string
}

// begin reads what every group has. object is the resource's root, or a worker's entry.
func (r *Reader) begin(kind string, object manifest.Field, path []string) *builder {
	resource := object.Resource()
	metadata := object.Get("metadata")
	b := &builder{resolve: r.bundle.Resolve, images: r.images, Group: &declared.Group{
		Kind: kind, Name: resource.Name, Place: object.Place(),
		Target: manifest.Target{Resource: resource, Path: path}, Annotations: annotationsOf(metadata),
	}}
	b.Live = resource.Get("metadata", "uid").Exists()
	b.Sources = []*manifest.Resource{resource}
	b.fail(r.bundle.Unreadable(resource))
	for _, f := range []manifest.Field{metadata, metadata.Get("annotations")} {
		if manifest.IsPlaceholder(f.Text()) {
			const advice = "%q is not filled in, so annotations cannot be added; expand it first"
			b.fail(new(finding.Placeholder.At(f.Place(), advice, f.Text())))
		} else if f.Exists() && !f.IsMap() {
			b.fail(new(finding.InputInvalid.At(f.Place(), "this must be a mapping")))
		}
	}
	for _, value := range metadata.Get("annotations").Entries() {
		if value.IsMap() || value.IsList() {
			b.fail(new(finding.InputInvalid.At(value.Place(), "an annotation's value must be a string")))
		}
	}
	return b
}

// fail records the first reason that the group cannot be resolved.
func (b *builder) fail(problem *finding.Finding) {
	if b.Unresolved == nil {
		b.Unresolved = problem
	}
}

// withoutTemplate handles a template that cannot be had. The group still resolves if the user named its type.
func (b *builder) withoutTemplate(problem finding.Finding) {
	b.Machine.Image.Origin = declared.ImageByID
	if problem.Kind == finding.TemplateAmbiguous || problem.Kind == finding.InputInvalid {
		b.fail(&problem)
	} else if b.Annotation(declared.InstanceTypeAnnotation).Text == "" {
		if problem.Kind == finding.TemplateMissing || problem.Kind == finding.ClassMissing {
			problem = problem.Adding("; add it, or name the type with the annotation " + declared.InstanceTypeAnnotation)
		}
		b.fail(&problem)
	}
}

// setType reads a field that must name the instance type.
func (b *builder) setType(f manifest.Field) {
	b.Types = []declared.Value{valueOf(f)}
	if f.IsMap() || f.IsList() {
		b.Types[0].Text = string(f.JSON())
	}
}

func (b *builder) finish() *declared.Group {
	if named := b.Annotation(declared.InstanceTypeAnnotation); named.Text != "" {
		if len(b.Types) == 1 && !b.Types[0].Default && b.Types[0].Text != named.Text && named.Known() &&
			catalog.WellFormed(b.Types[0].Text) {
			b.report(finding.AnnotationDiffers.At(named.Place,
				"this annotation names %q, and is used, but the template names %q; delete it, or correct it",
				named.Text, b.Types[0].Text).With(finding.Unproven))
		}
		b.Types = []declared.Value{named}
	}
	if len(b.Types) > 0 && b.Types[0].Text == "" {
		b.fail(new(finding.InstanceTypeMissing.At(b.Types[0].Place, "no instance type is named; set one")))
	}
	b.chooseImage()
	b.Findings = b.findings
	return b.Group
}

func (b *builder) contents() Contents { return Contents{Groups: []*declared.Group{b.finish()}} }
