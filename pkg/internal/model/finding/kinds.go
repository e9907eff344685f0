package finding

// The kinds that reading and annotating raise. Package check has the rest.
var (
	TemplateMissing = blocking("template-missing",
		"The referenced template is not in the input.")
	TemplateAmbiguous = blocking("template-ambiguous",
		"Two different resources match one reference.")
	InstanceTypeMissing = blocking("instance-type-missing",
		"A template that must name an instance type does not.")
	InstanceTypeInvalid = blocking("instance-type-invalid",
		"No EC2 instance type can have this name or size.")
	InstanceTypeNotInSnapshot = blocking("instance-type-not-in-snapshot",
		"The instance type may be new: the snapshot of EC2's types does not list it.")
	Placeholder = blocking("placeholder",
		"A value that the node depends on is not filled in.")
	InputInvalid = blocking("input-invalid",
		"The input cannot be read, or cannot be edited safely.")
	ConfigInvalid = blocking("config-invalid",
		"The config has an unknown key or value.")

	AnnotationDiffers = &Kind{
		Code:     "annotation-differs",
		Severity: Warning,
		Blocks:   true,
		Doc:      "An annotation, label or taint that you wrote differs from the node that would boot.",
	}
	AnnotationReplaced = advisory("annotation-replaced", Warning,
		"A value that contradicts the hardware was replaced.")
	AnnotationInvalid = advisory("annotation-invalid", Warning,
		"The autoscaler would reject or drop a value that you wrote.")
	AnnotationStale = advisory("annotation-stale", Error,
		"Annotating would change this group.")
	AnnotationUnverified = advisory("annotation-unverified", Error,
		"A deployed group's node is not known, so nothing shows that its annotations are right.")

	SchemaInvalid = advisory("schema-invalid", Error,
		"The CRD refuses a value, or has no such field.")
	AdmissionRejected = advisory("admission-rejected", Error,
		"A webhook refuses the resource, or each machine made from it.")
	LaunchRefused = advisory("launch-refused", Error,
		"It is admitted, and then CAPA or AWS refuses to launch.")
	EditRefused = advisory("edit-refused", Error,
		"With --base: a field that cannot change was edited, or one whose edit CAPA never carries out.")

	FieldInvalid = advisory("field-invalid", Error,
		"A field has a type or a value that its reader rejects.")
	BootstrapUnread = advisory("bootstrap-unread", Info,
		"The bootstrap config is absent, or of a kind that is not read.")
	ClassMissing = advisory("class-missing", Error,
		"The ClusterClass, or the worker's class in it, is not in the input.")
	VariableMissing = advisory("variable-missing", Error,
		"A variable that the ClusterClass needs has no value.")
	VariableInvalid = advisory("variable-invalid", Error,
		"The class does not define the variable, or its schema refuses the value.")
	PatchFailed = advisory("patch-failed", Error,
		"A ClusterClass patch cannot be applied.")
	PatchExternal = advisory("patch-external", Warning,
		"A webhook patches the templates, so the node cannot be known.")
	OverlayChanges = advisory("overlay-changes-node", Warning,
		"An overlay, Flux or Argo CD changes a group's node, and has no patch to correct its annotations.")
	NotWritten = advisory("not-written", Warning,
		"A file is left as it is, since SOPS has signed it, it lies outside the repository, or the edit fails a trial build.")
	EditRollsNodes = advisory("edit-rolls-nodes", Warning,
		"What would be written replaces the group's nodes.")
	ASGTagMissing = advisory("asg-tag-missing", Warning,
		"No tag tells the autoscaler's aws provider of a label, a taint or a device.")
	ASGTagDiffers = advisory("asg-tag-differs", Warning,
		"A node-template tag contradicts the node, or is malformed.")
	BuildFailed = advisory("build-failed", Error,
		"A kustomization, a Flux object or an Argo CD Application does not build.")
	NotRendered = advisory("not-rendered", Warning,
		"A build is only partly read, because of a remote base, a chart, a plugin, a secret or an unknown field.")
	InputEmpty = advisory("input-empty", Error,
		"Nothing came through the pipe.")
	FileSkipped = advisory("file-skipped", Warning,
		"A file or a partial group was passed over.")
	ScaledExternally = advisory("scaled-externally", Info,
		"The pool's autoscaler reads no annotations.")
)

// Kinds lists the kinds above.
var Kinds = []*Kind{
	TemplateMissing, TemplateAmbiguous, InstanceTypeMissing, InstanceTypeInvalid, InstanceTypeNotInSnapshot,
	Placeholder, InputInvalid, ConfigInvalid,
	AnnotationDiffers, AnnotationReplaced, AnnotationInvalid, AnnotationStale, AnnotationUnverified,
	SchemaInvalid, AdmissionRejected, LaunchRefused, EditRefused,
	FieldInvalid, BootstrapUnread, ClassMissing, VariableMissing, VariableInvalid, PatchFailed, PatchExternal,
	EditRollsNodes, ASGTagMissing, ASGTagDiffers,
	OverlayChanges, NotWritten, BuildFailed, NotRendered, InputEmpty, FileSkipped, ScaledExternally,
}

func blocking(code, doc string) *Kind {
	return &Kind{Code: code, Severity: Error, Blocks: true, Doc: doc}
}

func advisory(code string, severity Severity, doc string) *Kind {
	return &Kind{Code: code, Severity: severity, Blocks: false, Doc: doc}
}
