package nodegroup

import (
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// bootstrapReader gives the reader of a kind, or nil.
func bootstrapReader(kind string) func(*builder, manifest.Field, writtenFiles) {
	switch kind {
	case "KubeadmConfig":
		return (*builder).readKubeadm
	case "EKSConfig":
		return (*builder).readEKSConfig
	case "NodeadmConfig":
		return (*builder).readNodeadm
	case "RKE2Config", "KThreesConfig":
		return (*builder).readAgentConfig
	case "K0sWorkerConfig":
		return (*builder).readK0s
	case "TalosConfig":
		return (*builder).readTalos
	}
	return nil
}

func (b *builder) readBootstrap(ref bundle.Ref) {
	b.Kubelet.Unread = "the group refers to no bootstrap config"
	if ref.Kind != "" {
		b.Kubelet.Unread = ""
		b.readBootstrapConfig(ref)
	}
	if b.Kubelet.Unread != "" && b.Unresolved == nil {
		const consequence = "%s, so the kubelet's labels, taints and limits are not known"
		b.report(finding.BootstrapUnread.At(ref.At.Place(), consequence, b.Kubelet.Unread))
	}
}

func (b *builder) readBootstrapConfig(ref bundle.Ref) {
	read := bootstrapReader(b.Bootstrap.Text)
	config, problem := b.resolve(ref)
	if config != nil {
		b.BootstrapAnnotations = annotationsOf(config.Get("metadata"))
	}
	if config != nil && b.Machine.Image.Custom() {
		b.readSignsOfWindows(config.Spec())
	}
	switch {
	case read == nil:
		b.Kubelet.Unread = "bootstrap configs of the kind " + ref.Kind + " are not read"
	case config == nil:
		b.fail(fatal(problem))
		b.Kubelet.Unread = problem.Message
	case placeholderAmong(config.Spec(), config.Spec().Get("joinConfiguration")).Exists():
		b.Kubelet.Unread = "the bootstrap config depends on a value that is not known"
	default:
		b.Sources = append(b.Sources, config)
		spec := config.Spec()
		files := filesOf(spec)
		read(b, spec, files)
		b.readRewrites(spec, files)
		b.readMounts(spec)
		b.readScripts(spec, files)
	}
}

func (b *builder) readKubeadm(spec manifest.Field, files writtenFiles) {
	join := spec.Get("joinConfiguration")
	registration := b.object(join.Get("nodeRegistration"))
	if folder := join.Get("patches", "directory").Text(); folder != "" {
		patches := slices.DeleteFunc(files.in(folder, "kubeletconfiguration*"), func(name string) bool {
			return path.Ext(name) != ".json" && path.Ext(name) != ".yaml"
		})
		b.applyConfigFiles(files, patches...)
	}
	arguments := registration.Get("kubeletExtraArgs")
	own := b.flagMap(arguments)
	extra := environmentArguments(files)
	flags := slices.Concat(own, commandLine(extra))
	b.applyNamedConfigs(files, flags)
	words := pairWords(arguments)
	// kubeadm makes these the flag register-with-taints, unless the user has one.
	if taints := b.kubeletTaints(registration.Get("taints")); taints != nil && !hasFlag(own, "register-with-taints") {
		b.Kubelet.Taints = taints
		words = append(words, taintsWord(taints))
	}
	b.applyFlags(flags)
	b.Kubelet.Words = splitAtSpaces(append(words, extra)...)
	b.Kubelet.NodeName = valueOf(registration.Get("name"))
}

func (b *builder) readEKSConfig(spec manifest.Field, files writtenFiles) {
	b.Kubelet.OwnCommand = spec.Get("boostrapCommandOverride").Exists() //nolint:misspell // as CAPA spells it
	if use, ok := spec.Get("useMaxPods").Bool(); ok && !use {
		b.Kubelet.WithoutImagePods = true
	}
	arguments := spec.Get("kubeletExtraArgs")
	flags := b.flagMap(arguments)
	b.applyNamedConfigs(files, flags)
	b.applyFlags(flags)
	b.Kubelet.Words = splitAtSpaces(pairWords(arguments)...)
	// CAPA puts the arguments in a shell's single quotes, so one of the user's lets the shell in.
	if arguments.Contains(func(text string) bool { return strings.Contains(text, "'") }) {
		b.Kubelet.Markers = append(b.Kubelet.Markers, "$", "`")
	}
	b.Kubelet.Rewritten = b.Kubelet.Rewritten || b.Kubelet.OwnCommand
}

func (b *builder) readNodeadm(spec manifest.Field, files writtenFiles) {
	// nodeadm writes the config into this folder as 40-nodeadm.conf, and only then has the kubelet read it.
	const dropIns = "/etc/kubernetes/kubelet/config.json.d"
	kubelet := b.object(spec.Get("kubelet"))
	if config := kubelet.Get("config"); config.Exists() {
		paths := files.in(dropIns, "*.conf")
		earlier, _ := slices.BinarySearch(paths, dropIns+"/40-nodeadm.conf")
		b.applyKubeletFiles(files, paths[:earlier]...)
		b.applyConfig(config)
		b.applyKubeletFiles(files, paths[earlier:]...)
	}
	flags := b.joinedFlags(kubelet.Get("flags"))
	b.applyNamedConfigs(files, flags)
	b.applyFlags(flags)
	b.Kubelet.Words = splitAtSpaces(listWords(kubelet.Get("flags"))...)
}
