package nodegroup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// readAgentConfig reads RKE2's and k3s's.
func (b *builder) readAgentConfig(spec manifest.Field, files writtenFiles) {
	agent := b.object(spec.Get("agentConfig"))
	distribution := "rke2"
	if b.Bootstrap.Text == "KThreesConfig" {
		distribution = "k3s"
		// k3s sets its own thresholds, and none for memory.
		b.Kubelet.EvictionHard = declared.Settings{
			Replaces: true,
			Values:   map[string]declared.Value{"nodefs.available": {Text: "5%"}},
		}
	}
	for _, label := range b.values(agent.Get("nodeLabels")) {
		b.addLabel(label)
	}
	b.Kubelet.Taints = parseTaints(b.values(agent.Get("nodeTaints")))
	b.applyConfigFiles(files, files.in("/var/lib/rancher/"+distribution+"/agent/etc/kubelet.conf.d", "*.conf")...)
	arguments := agent.Get("kubelet", "extraArgs").Or(agent.Get("kubeletArgs"))
	b.Kubelet.Words = agentWords(arguments)
	flags := b.flagList(arguments)
	// They merge this file into their own, where the kubelet would replace it.
	if name := path.Clean(lastFlag(flags, "config").Text); files[name].Exists() {
		b.applyConfigFiles(files, name)
		flags = slices.DeleteFunc(flags, func(f flag) bool { return f.name == "config" })
	}
	b.applyNamedConfigs(files, flags)
	b.applyFlags(flags)
}

// readK0s reads the arguments of `k0s worker`.
func (b *builder) readK0s(spec manifest.Field, files writtenFiles) {
	args := b.joinedFlags(spec.Get("args"))
	data := cmp.Or(lastFlag(args, "data-dir").Text, "/var/lib/k0s")
	b.folder = cmp.Or(lastFlag(args, "kubelet-root-dir").Text, data+"/kubelet")
	var flags []flag
	for _, arg := range args {
		switch arg.name {
		case "labels":
			flags = append(flags, flag{name: "node-labels", value: arg.value})
		case "taints":
			b.Kubelet.Taints = append(b.Kubelet.Taints, parseTaints(splitList(arg.value))...)
		case "profile":
			b.unfollowed("a worker profile", spec.Get("args"))
		}
		if manifest.IsPlaceholder(arg.name) { // it may stand for any of those
			flags = append(flags, arg)
		}
	}
	extra := lastFlag(args, "kubelet-extra-args")
	flags = append(flags, commandLine(extra)...)
	b.Kubelet.Words = splitAtSpaces(extra)
	b.Kubelet.Version = valueOf(spec.Get("version"))
	b.applyNamedConfigs(files, flags)
	b.applyFlags(flags)
}

// readTalos reads a machine config, and the patches of the one that the provider generates.
func (b *builder) readTalos(spec manifest.Field, _ writtenFiles) {
	documents := b.talosDocuments(spec.Get("data"))
	if patches := spec.Get("configPatches"); patches.IsList() {
		documents = append(documents, b.asMerges(patches)...)
	}
	for _, patch := range spec.Get("strategicPatches").Items() {
		documents = append(documents, b.talosDocuments(patch)...)
	}
	var flags []flag
	for _, document := range documents {
		machine := document.Get("machine")
		for _, label := range b.labels(machine.Get("nodeLabels"), false) {
			label.AfterStart = true
			b.Kubelet.Labels = append(b.Kubelet.Labels, label)
		}
		if image := valueOf(machine.Get("kubelet", "image")); image.Text != "" {
			_, image.Text, _ = strings.Cut(path.Base(image.Text), ":")
			b.Kubelet.Version = image
		}
		b.applyConfig(machine.Get("kubelet", "extraConfig"))
		for _, f := range b.flagMap(machine.Get("kubelet", "extraArgs")) {
			// A later patch replaces the argument.
			flags = append(slices.DeleteFunc(flags, func(earlier flag) bool { return earlier.name == f.name }), f)
		}
		for _, word := range pairWords(machine.Get("kubelet", "extraArgs")) {
			name, _, _ := strings.Cut(word.Text, "=")
			isEarlier := func(earlier declared.Value) bool { return strings.HasPrefix(earlier.Text, name+"=") }
			b.Kubelet.Words = append(slices.DeleteFunc(b.Kubelet.Words, isEarlier), word)
		}
		if taints := machine.Get("nodeTaints"); taints.Exists() {
			b.unfollowed("nodeTaints, which a worker is usually not allowed to set,", taints)
		}
		if document.Get("kind").Text() == "VolumeConfig" && document.Get("name").Text() == "EPHEMERAL" {
			b.Kubelet.FolderMoved = presence(document, "a VolumeConfig")
		}
	}
	b.applyFlags(flags)
}

func (b *builder) talosDocuments(text manifest.Field) []manifest.Field {
	documents, err := text.Embedded()
	if err != nil {
		b.unfollowed("a machine config that does not parse", text)
	}
	return documents
}
