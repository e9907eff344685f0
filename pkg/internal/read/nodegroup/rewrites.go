package nodegroup

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var (
	// generatedFiles are those in which a provider hands the kubelet what the bootstrap config says.
	generatedFiles = text.LazyRegexp(`/run/kubeadm|kubeadm[\w-]*\.ya?ml|kubeadm-flags|/etc/eks/(kubelet|bootstrap\.sh)|` +
		`kubelet/(kubelet-)?config|kubelet-extra-args\.conf|/etc/rancher/|k0sworker`)
	// harmlessLine matches a line that changes nothing of a file but its variables or its name.
	harmlessLine = text.LazyRegexp(`^\s*(#|(envsubst|mv|mkdir|chmod|chown) [^;&|]*$)`)
	marker       = text.LazyRegexp(`_*[A-Z][A-Z0-9_]{2,}`)
)

// readRewrites notes the boot commands that may edit what was read for the kubelet. unread has the other files.
func (b *builder) readRewrites(spec manifest.Field, unread writtenFiles) {
	k := &b.Kubelet
	var wasRead []string
	for name := range filesOf(spec) {
		if !unread[name].Exists() {
			wasRead = append(wasRead, name)
		}
	}
	edits := func(line string) bool {
		names := func(name string) bool { return strings.Contains(line, name) }
		return !harmlessLine().MatchString(line) && (generatedFiles().MatchString(line) || slices.ContainsFunc(wasRead, names))
	}
	scripts, hidesOne := scriptsOf(spec, unread)
	k.Rewritten = k.Rewritten || hidesOne
	for _, script := range scripts {
		if strings.Contains(script, "envsubst") {
			k.Markers = append(k.Markers, "$")
		}
		if slices.ContainsFunc(strings.Split(script, "\n"), edits) {
			k.Rewritten = true
			k.Markers = append(k.Markers, marker().FindAllString(script, -1)...)
		}
	}
}

// scriptsOf gives the text of each command and file. hidesOne is for one that runs unseen, or that starts the kubelet itself.
func scriptsOf(spec manifest.Field, files writtenFiles) (scripts []string, hidesOne bool) {
	commands := commandsOf(spec)
	for _, command := range commands {
		scripts = append(scripts, command.Text())
	}
	for name, file := range files {
		text, readable := content(file)
		startsKubelet := strings.Contains(name, "kubelet.service") && strings.Contains(text.Text(), "ExecStart=")
		hidesOne = hidesOne || startsKubelet || !readable && isRun(name, commands)
		scripts = append(scripts, text.Text())
	}
	return scripts, hidesOne
}
