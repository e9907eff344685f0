package helm

import (
	"cmp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"
	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/flux"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

type values = chart.Values

// parsed does not quote the parser, which may quote a value.
func (r *release) parsed(text []byte, at manifest.Field) values {
	var parsed values
	if _, err := manifest.Parse("", text); err != nil || yaml.Unmarshal(text, &parsed) != nil {
		r.Faults.Fail(at.Place(), "these values are no YAML mapping")
	}
	return parsed
}

// values merges valuesFrom in order, and then the release's own.
func (r *release) values() values {
	written := r.Spec().Get("values")
	own := r.parsed(written.JSON(), written)
	all := values{}
	for _, ref := range r.Spec().Get("valuesFrom").Items() {
		value, isRead := r.valueOf(r.DataOf(ref))
		switch {
		case !isRead:
		case ref.Get("targetPath").Text() != "":
			all = chart.Merged(all, own)
			r.setPath(all, ref, value.Text())
			if r.later != nil {
				r.setPath(r.later, ref, value.Text())
			}
			r.setters = append(r.setters, value)
		default:
			parsed := r.parsed([]byte(value.Text()), value)
			all = chart.Merged(all, parsed)
			r.addLater(parsed)
			documents, _ := value.Embedded() // it has been parsed
			r.setters = append(r.setters, documents...)
		}
	}
	r.setters = append(r.setters, written)
	r.addLater(own)
	return chart.Merged(all, own)
}

func (r *release) addLater(more values) {
	if r.later != nil {
		r.later = chart.Merged(r.later, more)
	}
}

func keyOf(ref manifest.Field) string { return cmp.Or(ref.Get("valuesKey").Text(), chart.Defaults) }

var notInName = source.Pattern(`\W`)

// valueOf gives the text that an entry of valuesFrom stands for. One value that is not known becomes a variable, named after its key.
func (r *release) valueOf(data flux.Data) (value manifest.Field, isRead bool) {
	key := keyOf(data.Ref)
	value = data.Values.Get(key)
	switch {
	case data.IsTakenAsAbsent():
		data.Assume(&r.Faults)
		return value, false
	case data.IsKnown && !slices.Contains(data.Keys, key):
		if !data.IsOptional {
			r.Faults.FailFor(source.Shared(data.Ref.Place(), "%s has no key %s, so Flux installs nothing", data.Title, key))
		}
		return value, false
	case data.IsKnown && !data.IsSecret && !manifest.IsEncrypted(value.Text()):
		return value, true
	case data.Ref.Get("targetPath").Text() == "":
		if data.IsKnown || data.IsUnclear {
			r.later = values{} // it is there, and may replace what came before
		} else {
			data.Assume(&r.Faults)
		}
		r.unread = append(r.unread, data)
		return value, false
	}
	name := notInName().ReplaceAllString(key, "_")
	given, isGiven := r.Vars[name]
	if !isGiven {
		r.Faults.Lack(source.HidesValues, data.Unknown())
		given = "${" + name + "}"
	}
	return data.Ref.Holding(given), true
}

var literal = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// setPath reads a value as helm's --set does, or as --set-string if it is in quotes or literal.
func (r *release) setPath(all values, ref manifest.Field, text string) {
	isLiteral, _ := ref.Get("literal").Bool()
	isIn := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	set := strvals.ParseIntoString
	switch {
	case isLiteral:
		text = literal.Replace(text)
	case isIn(`"`) || isIn(`'`):
		text = strings.Trim(text, `"'`)
	default:
		set = strvals.ParseInto
	}
	if set(ref.Get("targetPath").Text()+"="+text, all) != nil { // its error quotes the value
		r.Faults.Fail(ref.Place(), "its value cannot be set at its targetPath; if it has a comma, add literal: true")
	}
}
