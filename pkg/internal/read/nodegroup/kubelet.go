package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// The kubelet takes the image's defaults, then its config files in order, then its flags.

// applyConfig merges one KubeletConfiguration into the settings.
func (b *builder) applyConfig(config manifest.Field) {
	k := &b.Kubelet
	config = b.object(config)
	if config.Exists() {
		k.Configs = append(k.Configs, config)
	}
	k.MaxPods = b.value(config.Get("maxPods")).Or(k.MaxPods)
	k.PodsPerCore = b.value(config.Get("podsPerCore")).Or(k.PodsPerCore)
	k.ReservedCPUs = b.value(config.Get("reservedSystemCPUs")).Or(k.ReservedCPUs)
	if taints := config.Get("registerWithTaints"); taints.Exists() {
		k.Taints = b.kubeletTaints(taints)
	}
	b.mergeSettings(&k.KubeReserved, config.Get("kubeReserved"))
	b.mergeSettings(&k.SystemReserved, config.Get("systemReserved"))
	b.mergeSettings(&k.EvictionHard, config.Get("evictionHard"))
	// The kubelet's own thresholds hold only while none is set. EKS's images set them in their file.
	mergesDefaults, _ := config.Get("mergeDefaultEvictionSettings").Bool()
	if config.Get("evictionHard").IsMap() && !b.HasEKSBootstrap() && !mergesDefaults {
		k.EvictionHard.Replaces = true
	}
}

func (b *builder) mergeSettings(s *declared.Settings, f manifest.Field) {
	for key, value := range b.object(f).Entries() {
		if s.Values == nil {
			s.Values = map[string]declared.Value{}
		}
		s.Values[key] = b.value(value)
	}
}

// applyFlags takes a whole command line.
func (b *builder) applyFlags(flags []flag) {
	k := &b.Kubelet
	seen := map[string]bool{}
	for _, f := range flags {
		switch f.name {
		case "node-labels":
			for _, label := range splitList(f.value) {
				b.addLabel(label)
			}
		case "register-with-taints":
			k.Taints = parseTaints(splitList(f.value))
		case "max-pods":
			k.MaxPods = f.number()
		case "pods-per-core":
			k.PodsPerCore = f.number()
		case "reserved-cpus":
			k.ReservedCPUs = f.value
		case "root-dir":
			b.folder = f.value.Text
		case "kube-reserved":
			setByFlag(&k.KubeReserved, f.value, "=", seen[f.name])
		case "system-reserved":
			setByFlag(&k.SystemReserved, f.value, "=", seen[f.name])
		case "eviction-hard":
			setByFlag(&k.EvictionHard, f.value, "<", seen[f.name])
		}
		if manifest.IsPlaceholder(f.name) {
			k.Unfollowed = append(k.Unfollowed, declared.Value{Text: "an argument that is not known", Place: f.value.Place})
		}
		seen[f.name] = true
	}
}

// setByFlag drops what the files set. A repeated flag adds to the first.
func setByFlag(s *declared.Settings, list declared.Value, separator string, repeated bool) {
	if !repeated {
		*s = declared.Settings{Values: map[string]declared.Value{}, Replaces: true}
	}
	for _, entry := range splitList(list) {
		key, value, ok := strings.Cut(entry.Text, separator)
		if !ok || manifest.IsPlaceholder(key) {
			s.Unknown = entry
			continue
		}
		s.Values[strings.TrimSpace(key)] = declared.Value{Text: strings.TrimSpace(value), Place: list.Place}
	}
}

// addLabel gives a bare key the empty value, as the kubelet does.
func (b *builder) addLabel(entry declared.Value) {
	key, value, _ := strings.Cut(entry.Text, "=")
	label := declared.Label{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value), Place: entry.Place}
	b.Kubelet.Labels = append(b.Kubelet.Labels, label)
}

func parseTaints(entries []declared.Value) (taints []declared.Taint) {
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Text, "-") { // kubectl's way to remove one, which the kubelet passes over
			taints = append(taints, declared.ParseTaint(entry))
		}
	}
	return taints
}

func (b *builder) unfollowed(what string, at manifest.Field) {
	b.Kubelet.Unfollowed = append(b.Kubelet.Unfollowed, declared.Value{Text: what, Place: at.Place()})
}
