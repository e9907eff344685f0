package nodegroup

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var (
	// generatedFiles are those in which a provider hands the kubelet what the bootstrap config says.
	generatedFiles = text.LazyRegexp(`/run/kubeadm|kubeadm[\w-]*\.ya?ml|kubeadm-flags|/etc/eks/(kubelet|bootstrap\.sh)|` +
		`kubelet/(kubelet-)?config|kubelet-extra-args\.conf|(rke2|k3s)/config\.yaml|k0sworker`)
	// harmlessLine changes nothing of a file but its variables, or puts back the copy that has them filled in.
	harmlessLine = text.LazyRegexp(`^\s*(#|(envsubst|mkdir|chmod|chown|mv \S*kubeadm\S*) [^;&|]*$)`)
	// sedMarker matches what sed replaces, where that could be nothing but a marker.
	sedMarker = text.LazyRegexp(`\bs[/|#,~!@:]([_@%<]{1,2}[\w-]+[_@%>]|[A-Z][A-Z0-9_-]{2,})[/|#,~!@:]`)
	// plainMarker matches one in a value.
	plainMarker = text.LazyRegexp(`\b__[A-Za-z]\w*__\b|@@\w+@@`)
	runScript   = text.LazyRegexp(`[\w/.-]+\.(sh|py)\b|\| *(sudo )?(ba)?sh\b`)
)

// readRewrites notes the boot commands that may edit what was read for the kubelet. unread has the other files.
func (b *builder) readRewrites(spec manifest.Field, unread writtenFiles) {
	k := &b.Kubelet
	wasRead := slices.DeleteFunc(slices.Collect(maps.Keys(filesOf(spec))), func(name string) bool { return unread[name].Exists() })
	edits := func(line string) bool {
		names := func(name string) bool { return strings.Contains(line, name) }
		return !harmlessLine().MatchString(line) && (generatedFiles().MatchString(line) || slices.ContainsFunc(wasRead, names))
	}
	isUnseen := func(script string) bool { return !unread[script].Exists() }
	scripts, hidesOne := scriptsOf(spec, unread)
	k.Rewritten = k.Rewritten || hidesOne
	runsUnseen := hidesOne
	for _, script := range scripts {
		runsUnseen = runsUnseen || slices.ContainsFunc(runScript().FindAllString(script, -1), isUnseen)
		for line := range strings.SplitSeq(strings.ReplaceAll(script, "\\\n", " "), "\n") {
			if edits(line) {
				k.Rewritten = true
				k.Markers = append(k.Markers, markersIn(line)...)
			}
		}
	}
	for i := 0; (runsUnseen || k.Rewritten) && i < len(k.Words); i++ {
		k.Markers = append(k.Markers, plainMarker().FindAllString(k.Words[i].Text, -1)...)
	}
}

func markersIn(line string) (markers []string) {
	for _, match := range sedMarker().FindAllStringSubmatch(line, -1) {
		markers = append(markers, match[1])
	}
	return markers
}

// scriptsOf gives the text of each command and file. hidesOne is for one that runs unseen, or that starts the kubelet itself.
func scriptsOf(spec manifest.Field, files writtenFiles) (scripts []string, hidesOne bool) {
	// A node whose kubelet has not started by then does not join.
	isTooLate := func(command manifest.Field) bool { return strings.Contains(command.Path(), "postKubeadmCommands") }
	commands := slices.DeleteFunc(commandsOf(spec), isTooLate)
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
