package nodegroup

import (
	"cmp"
	"path"
	"slices"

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
	dropIns := files.in("/var/lib/rancher/"+distribution+"/agent/etc/kubelet.conf.d", "*.conf")
	b.applyKubeletFiles(files, dropIns...)
	// Older ones do not read that folder by themselves.
	b.Kubelet.Rewritten = b.Kubelet.Rewritten || len(dropIns) > 0 && b.Version.Before("1.32")
	arguments := agent.Get("kubelet", "extraArgs").Or(agent.Get("kubeletArgs"))
	b.Kubelet.Words = agentWords(arguments, distribution == "rke2")
	flags := b.flagList(arguments)
	// They merge this file into their own, where the kubelet would replace it.
	if name := path.Clean(lastFlag(flags, "config").Text); files[name].Exists() {
		b.applyKubeletFiles(files, name)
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
