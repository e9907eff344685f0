package nodegroup

import (
	"bytes"
	"compress/gzip"
	"net/url"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// specFrom gives the spec of the resource of an API group that was read, if one was.
func (b *builder) specFrom(group string) manifest.Field {
	for _, source := range b.Sources {
		if source.Group == group {
			return source.Spec()
		}
	}
	return manifest.Field{}
}

// readUserData follows the bootstrap data to EC2: through a secret store, through a bucket, or as it is.
func (b *builder) readUserData(kind string, config manifest.Field) {
	spec := b.specFrom(InfrastructureGroup)
	format := config.Get("format").Or(config.Get("agentConfig", "format")) // kubeadm's, or RKE2's
	ignition := spec.Get("ignition")
	storage := ignition.Get("storageType")
	cloudInit := spec.Get("cloudInit")
	if !b.Machine.Known || placeholderAmong(format, ignition, storage).Exists() || cloudInit.Contains(manifest.IsPlaceholder) {
		return
	}
	isMachine := b.Kind != "MachinePool"
	isIgnition := format.Text() == "ignition"
	// A machine goes by either sign of Ignition, and a pool only by both.
	usesIgnition := isIgnition && ignition.Exists() || isMachine && (isIgnition || ignition.Exists())
	skip := cloudInit.Get("insecureSkipSecretsManager")
	skipsSecrets, _ := skip.Bool()
	switch {
	case usesIgnition && storage.Text() != "UnencryptedUserData":
		b.Machine.BucketUserData = declared.Value{Text: "set", Place: storage.Place()}
	case usesIgnition || !isMachine:
		b.limitUserData(config, len(leastUserData(kind, config)))
	case !skipsSecrets:
		b.Machine.SecretUserData = declared.Value{Text: "set", Place: skip.Place()}
	default:
		b.limitUserData(config, sizeAsSent(leastUserData(kind, config), spec.Get("uncompressedUserData")))
	}
}

func (b *builder) limitUserData(config manifest.Field, size int) {
	if size > declared.MostUserData {
		b.Machine.ExcessUserData = declared.Value{Text: strconv.Itoa(size), Place: config.Place()}
	}
}

func sizeAsSent(data string, uncompressed manifest.Field) int {
	isPlain, _ := uncompressed.Bool()
	if isPlain || !uncompressed.Exists() || len(data) <= declared.MostUserData {
		return len(data)
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write([]byte(data)) // a buffer takes it all
	_ = writer.Close()
	// In its real order, the same text may compress a little better.
	return compressed.Len() * 95 / 100
}

// commandLists has the kinds whose user data is known to hold each file and command in full.
var commandLists = map[string][]string{
	"KubeadmConfig": {"bootCommands", "preKubeadmCommands", "postKubeadmCommands"},
	"EKSConfig":     {"preBootstrapCommands", "postBootstrapCommands"},
	"NodeadmConfig": {"preNodeadmCommands"},
}

// leastUserData gives a part of the user data, which is never longer than the whole.
func leastUserData(kind string, config manifest.Field) string {
	lists, isKnown := commandLists[kind]
	if !isKnown {
		return ""
	}
	texts := []string{config.Get("containerd", "config").Text(), config.Get("dockerConfigJson").Text()}
	for _, list := range lists {
		texts = append(texts, config.Get(list).Texts()...)
	}
	for _, user := range config.Get("users").Items() {
		texts = append(texts, user.Get("sshAuthorizedKeys").Texts()...)
	}
	// A cloud-config indents each line of a file. Ignition holds it decoded, in a URL.
	isIgnition := config.Get("format").Text() == "ignition"
	for _, file := range config.Get("files").Items() {
		text := file.Get("content").Text()
		switch {
		case file.Get("contentFormat").Text() == "Template": // a condition may drop any part
		case !isIgnition:
			texts = append(texts, strings.ReplaceAll(text, "\n", "\n      "))
		case file.Get("encoding").Text() == "base64":
			decoded, _ := content(file)
			texts = append(texts, inDataURL(decoded.Text()))
		default:
			words := strings.Fields(withoutVariables(text))
			texts = append(texts, inDataURL(strings.Join(words, " ")))
		}
	}
	return withoutVariables(texts...)
}

// inDataURL leaves as they are the signs that only Go's escaping would touch.
func inDataURL(text string) string {
	return strings.NewReplacer("+", "%20", "%21", "!", "%2A", "*", "%27", "'", "%28", "(", "%29", ")").Replace(url.QueryEscape(text))
}

// withoutVariables joins texts, less each line that may shrink when it is filled in.
func withoutVariables(texts ...string) string {
	var kept strings.Builder
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if !manifest.IsPlaceholder(line) {
				kept.WriteString(line)
			}
		}
	}
	return kept.String()
}
