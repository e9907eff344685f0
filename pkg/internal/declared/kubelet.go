package declared

// Kubelet is what the bootstrap config says of the node.
type Kubelet struct {
	// Unread says why the bootstrap config was not read.
	Unread string

	SignsOfWindows bool
	// OwnCommand says that the user's own command runs in place of the image's bootstrap.
	OwnCommand bool

	Labels []Label
	Taints []Taint

	MaxPods, MaxPodsExpression Value
	// WithoutImagePods says that the image's pod limit is turned off.
	WithoutImagePods                           bool
	KubeReserved, SystemReserved, EvictionHard Settings
	ReservedCPUs                               Value

	// ByService says that a service configures the kubelet, and no bootstrap config applies.
	ByService bool
}

// Settings is a kubelet setting that holds a value for each resource or signal.
type Settings struct {
	Values map[string]Value
	// Flag is set when a flag gave them: it replaces the image's defaults whole,
	// where a config is merged into them.
	Flag Value
	// Unknown is an entry that is a placeholder, and so may set anything.
	Unknown Value
}
