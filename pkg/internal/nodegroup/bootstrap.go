package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// bootstrapReader gives the reader of a kind, or nil.
func bootstrapReader(kind string) func(*builder, manifest.Field) {
	switch kind {
	case "KubeadmConfig":
		return (*builder).readKubeadm
	case "EKSConfig":
		return (*builder).readEKSConfig
	case "NodeadmConfig":
		return (*builder).readNodeadm
	case "RKE2Config", "KThreesConfig":
		return (*builder).readAgentConfig
	}
	return nil
}

func (b *builder) readBootstrap(ref bundle.Ref) {
	read := bootstrapReader(b.Bootstrap.Text)
	if ref.Kind == "" && b.Manager == declared.EKS && !b.Machine.Image.Custom() {
		return // EKS supplies the user data
	}
	switch {
	case ref.Kind == "":
		b.Kubelet.Unread = "the group refers to no bootstrap config"
	case read == nil:
		b.Kubelet.Unread = "bootstrap configs of the kind " + ref.Kind + " are not read"
	default:
		config, problem := b.resolve(ref)
		if config != nil {
			b.Sources = append(b.Sources, config)
			spec := config.Spec()
			b.Kubelet.SignsOfWindows = b.Machine.Image.Custom() && spec.Contains(suggestsWindows)
			read(b, spec)
			return
		}
		b.fail(fatal(problem))
		b.Kubelet.Unread = problem.Message
	}
	if b.Unresolved == nil {
		b.report(
			finding.BootstrapUnread.At(
				ref.At.Place(),
				"%s, so the kubelet's labels, taints and limits are not known",
				b.Kubelet.Unread,
			),
		)
	}
}

func suggestsWindows(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "npipe:") || strings.Contains(text, "powershell") || strings.Contains(text, `c:\`)
}

func (b *builder) readKubeadm(spec manifest.Field) {
	registration := b.object(spec.Get("joinConfiguration", "nodeRegistration"))
	b.Kubelet.Taints = b.taints(registration.Get("taints"))
	args := registration.Get("kubeletExtraArgs")
	if !args.IsList() {
		b.readFlagMap(args)
	}
	for _, arg := range args.Items() {
		b.readFlag(arg.Get("name").Text(), b.value(arg.Get("value")))
	}
}

func (b *builder) readEKSConfig(spec manifest.Field) {
	b.readFlagMap(spec.Get("kubeletExtraArgs"))
	b.Kubelet.OwnCommand = spec.Get("boostrapCommandOverride").Exists() //nolint:misspell // as CAPA spells it
	if use, ok := spec.Get("useMaxPods").Bool(); ok && !use {
		b.Kubelet.WithoutImagePods = true
	}
}

func (b *builder) readNodeadm(spec manifest.Field) {
	k := &b.Kubelet
	kubelet := b.object(spec.Get("kubelet"))
	config := b.object(kubelet.Get("config"))
	k.MaxPods = b.value(config.Get("maxPods"))
	k.ReservedCPUs = b.value(config.Get("reservedSystemCPUs"))
	k.MaxPodsExpression = b.value(kubelet.Get("maxPodsExpression"))
	k.Taints = b.taints(config.Get("registerWithTaints"))
	k.KubeReserved = b.settings(config.Get("kubeReserved"))
	k.SystemReserved = b.settings(config.Get("systemReserved"))
	k.EvictionHard = b.settings(config.Get("evictionHard"))
	b.readFlagList(kubelet.Get("flags")) // last, since flags win over the config
}

// readAgentConfig reads RKE2's and k3s's.
func (b *builder) readAgentConfig(spec manifest.Field) {
	agent := b.object(spec.Get("agentConfig"))
	for _, label := range b.values(agent.Get("nodeLabels")) {
		b.addLabel(label)
	}
	for _, taint := range b.values(agent.Get("nodeTaints")) {
		b.Kubelet.Taints = append(b.Kubelet.Taints, declared.ParseTaint(taint))
	}
	b.readFlagList(agent.Get("kubelet", "extraArgs").Or(agent.Get("kubeletArgs")))
}
