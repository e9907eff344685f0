package nodegroup

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// writtenFiles are those of a bootstrap config, by path. A file leaves once it has been read.
type writtenFiles map[string]manifest.Field

func filesOf(spec manifest.Field) writtenFiles {
	files := writtenFiles{}
	for _, file := range spec.Get("files").Items() {
		files[path.Clean(file.Get("path").Text())] = file
	}
	return files
}

// in lists the paths in one folder whose names match a pattern, in the order that they are applied.
func (files writtenFiles) in(folder, pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		matches, _ := path.Match(pattern, path.Base(name))
		return !matches || path.Dir(name) != path.Clean(folder)
	})
}

// content is false for a file that is a secret, or is compressed.
func content(file manifest.Field) (manifest.Field, bool) {
	text := file.Get("content")
	if file.Get("encoding").Text() == "base64" {
		decoded, err := base64.StdEncoding.DecodeString(text.Text())
		return text.Holding(string(decoded)), err == nil && text.Exists()
	}
	return text, text.Exists() && !file.Get("encoding").Exists()
}

// applyConfigFiles merges in files that hold a KubeletConfiguration, or a patch of one.
func (b *builder) applyConfigFiles(files writtenFiles, paths ...string) {
	for _, name := range paths {
		file, written := files[name]
		if !written {
			continue
		}
		delete(files, name)
		text, readable := content(file)
		documents, err := text.Embedded()
		if !readable || err != nil {
			b.unfollowed("the file "+name, file)
			continue
		}
		for _, document := range documents {
			for _, config := range b.asMerges(document) {
				b.applyConfig(config)
			}
		}
	}
}

// applyKubeletFiles is for files that the kubelet reads itself, and which must therefore say what they are.
func (b *builder) applyKubeletFiles(files writtenFiles, paths ...string) {
	before := len(b.Kubelet.Configs)
	b.applyConfigFiles(files, paths...)
	b.Kubelet.Files = append(b.Kubelet.Files, b.Kubelet.Configs[before:]...)
}

// asMerges gives a document as it is, or for a JSON patch the document that each operation would merge in.
func (b *builder) asMerges(document manifest.Field) []manifest.Field {
	if !document.IsList() {
		return []manifest.Field{document}
	}
	var merges []manifest.Field
	for _, operation := range document.Items() {
		value := operation.Get("value")
		op := operation.Get("op").Text()
		steps := manifest.PointerSteps(operation.Get("path").Text())
		if op != "add" && op != "replace" || slices.ContainsFunc(steps, isIndex) {
			if operation.Contains(concernsKubelet) {
				b.unfollowed("a patch", operation)
			}
			isOnKubelet := b.Bootstrap.Text != "TalosConfig" || slices.Contains(steps, "kubelet")
			b.Kubelet.Rewritten = b.Kubelet.Rewritten || isOnKubelet && (op == "remove" || op == "move")
			continue
		}
		merged := string(value.JSON())
		for _, step := range slices.Backward(steps) {
			merged = "{" + strconv.Quote(step) + ":" + merged + "}"
		}
		documents, _ := value.Holding(merged).Embedded()
		merges = append(merges, documents...)
	}
	return merges
}

func isIndex(step string) bool { return strings.Trim(step, "-0123456789") == "" }

// applyNamedConfigs reads the files that the flags config and config-dir name.
func (b *builder) applyNamedConfigs(files writtenFiles, flags []flag) {
	k := &b.Kubelet
	name := path.Clean(lastFlag(flags, "config").Text)
	k.HidesConfig = hasFlag(flags, "config") && !files[name].Exists()
	if files[name].Exists() {
		// It takes the place of the image's file, and of all that was patched into that.
		k.OwnConfig = true
		k.Configs = nil
		k.MaxPods = declared.Value{}
		k.PodsPerCore = declared.Value{}
		k.ReservedCPUs = declared.Value{}
		k.KubeReserved = declared.Settings{Replaces: true}
		k.SystemReserved = declared.Settings{Replaces: true}
		k.EvictionHard = declared.Settings{}
		k.Taints = nil
		k.WithoutImagePods = true
		b.applyKubeletFiles(files, name)
	}
	if folder := lastFlag(flags, "config-dir").Text; folder != "" {
		dropIns := files.in(folder, "*.conf")
		k.HidesConfig = k.HidesConfig || len(dropIns) == 0
		b.applyKubeletFiles(files, dropIns...)
	}
}

// environmentArguments reads KUBELET_EXTRA_ARGS, which kubeadm's unit puts last on the command line.
func environmentArguments(files writtenFiles) (arguments declared.Value) {
	for _, name := range []string{"/etc/default/kubelet", "/etc/sysconfig/kubelet"} {
		text, readable := content(files[name])
		if !readable {
			continue
		}
		delete(files, name)
		for line := range strings.Lines(strings.ReplaceAll(text.Text(), "\\\n", "")) {
			if args, ok := strings.CutPrefix(strings.TrimSpace(line), "KUBELET_EXTRA_ARGS="); ok {
				arguments = declared.Value{Text: unquoted(args), Place: text.Place()}
			}
		}
	}
	return arguments
}
