package nodegroup

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// kubeletWords are those of a script or a patch that may change what the node offers.
const kubeletWords = `(?i)max-?pods|pods-?per-?core|node-?(labels?|taints?)|with-?taints|(kube|system)-?reserved|` +
	`reserved-?(system)?cpus|eviction-?hard|kubelet.?(extra.?args|config)|kubelet/config|kubelet\.(conf|service)\.d|` +
	`(default|sysconfig)/kubelet|kubeadm-flags|(rke2|k3s)/config\.yaml|bootstrap\.sh`

var kubeletPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(kubeletWords) })

func concernsKubelet(text string) bool { return kubeletPattern().MatchString(text) }

// commandsOf gives every command of a bootstrap config, whatever its provider calls the lists.
func commandsOf(spec manifest.Field) (commands []manifest.Field) {
	for key, value := range spec.Entries() {
		if strings.HasSuffix(key, "Commands") {
			commands = append(commands, value.Items()...)
		} else if strings.HasSuffix(key, "CommandOverride") {
			commands = append(commands, value)
		}
	}
	if additional := spec.Get("ignition", "containerLinuxConfig", "additionalConfig"); additional.Exists() {
		commands = append(commands, additional)
	}
	return commands
}

// readScripts notes what the commands and the unread files may do.
func (b *builder) readScripts(spec manifest.Field, files writtenFiles) {
	commands := commandsOf(spec)
	for _, command := range commands {
		b.readScript("a command", command)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text, readable := content(files[name])
		switch {
		case concernsKubelet(name) || !readable && isRun(name, commands):
			b.unfollowed("the file "+name, files[name])
		case readable:
			b.readScript("the file "+name, text)
		}
	}
}

func isRun(file string, commands []manifest.Field) bool {
	return slices.ContainsFunc(commands, func(command manifest.Field) bool { return strings.Contains(command.Text(), file) })
}

func (b *builder) readScript(what string, script manifest.Field) {
	text := script.Text()
	if concernsKubelet(text) {
		b.unfollowed(what, script)
	}
	if b.movesFolder(text) {
		b.Kubelet.FolderMoved = declared.Value{Text: what, Place: script.Place()}
	}
	b.Kubelet.ExpandsAtBoot = b.Kubelet.ExpandsAtBoot || strings.Contains(text, "envsubst")
}

func (b *builder) readSignsOfWindows(spec manifest.Field) {
	mentions := func(words ...string) bool {
		return spec.Contains(func(text string) bool {
			lower := strings.ToLower(text)
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
		})
	}
	b.Kubelet.HintsAtWindows = mentions("powershell", `c:\`)
	b.Kubelet.ShowsWindows = mentions("npipe:", "<powershell>", "#ps1", "kubernetes.io/os=windows") ||
		spec.Contains(func(text string) bool { return strings.EqualFold(text, "windows") })
	if b.Kubelet.ShowsWindows {
		b.Machine.Image.Windows = presence(spec, "windows")
	}
}
