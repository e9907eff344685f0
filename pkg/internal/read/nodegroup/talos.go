package nodegroup

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// readTalos reads a machine config, and the patches of the one that the provider generates.
func (b *builder) readTalos(spec manifest.Field, _ writtenFiles) {
	documents := b.talosDocuments(spec.Get("data"))
	if patches := spec.Get("configPatches"); patches.IsList() {
		documents = append(documents, b.asMerges(patches)...)
	}
	for _, patch := range spec.Get("strategicPatches").Items() {
		documents = append(documents, b.talosDocuments(patch)...)
	}
	// A later patch replaces an argument, or deletes it.
	arguments := map[string]manifest.Field{}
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
		maps.Insert(arguments, b.object(machine.Get("kubelet", "extraArgs")).Entries())
		if taints := machine.Get("nodeTaints"); taints.Exists() {
			b.unfollowed("nodeTaints, which a worker is usually not allowed to set,", taints)
		}
		if document.Get("kind").Text() == "VolumeConfig" && document.Get("name").Text() == "EPHEMERAL" {
			b.Kubelet.FolderMoved = presence(document, "a VolumeConfig")
		}
	}
	var flags []flag
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if value := arguments[name]; value.Get("$patch").Text() != "delete" {
			flags = append(flags, newFlag(name, b.value(value)))
			b.Kubelet.Words = append(b.Kubelet.Words, pairWord(name, value))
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
