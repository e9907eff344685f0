package argo

import (
	"errors"
	"strings"
	"sync"
	gotemplate "text/template"

	"github.com/gosimple/slug"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/read/render"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// goDialect has Sprig, less what reads the controller's surroundings, and Argo CD's own functions.
var goDialect = sync.OnceValue(func() *render.Dialect {
	own := gotemplate.FuncMap{
		"normalize": normalized, "slugify": slugified,
		"toYaml": toYAML, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any],
	}
	return render.NewDialect(own, "env", "expandenv", "getHostByName")
})

var notInName = source.Pattern(`[^a-z0-9.-]`)

// normalized makes a name for a resource of any text.
func normalized(text string) string {
	name := notInName().ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), validation.DNS1123SubdomainMaxLength)], "-.")
}

// slugSettings guards the library's options, which are those of the whole process.
var slugSettings sync.Mutex

// slugified takes its text last, after a length and whether to cut only between words, if those are given.
func slugified(operands ...any) (string, error) {
	length, cutsAtWords, text := 50, true, ""
	isRight := true
	for i, operand := range operands {
		switch {
		case !isRight:
		case i == len(operands)-1:
			text, isRight = operand.(string)
		case i == 0:
			length, isRight = operand.(int)
		case i == 1:
			cutsAtWords, isRight = operand.(bool)
		}
	}
	if !isRight {
		return "", errors.New("it takes a number, true or false, and a text")
	}
	slugSettings.Lock()
	defer slugSettings.Unlock()
	slug.MaxLength, slug.EnableSmartTruncate = length, cutsAtWords
	return slug.Make(normalized(text)), nil
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n"), err
}

// fromYAML has our own parser refuse what would run away, such as aliases without end.
func fromYAML[T any](text string) (value T, err error) {
	if _, err := manifest.Parse("", []byte(text)); err != nil || yaml.Unmarshal([]byte(text), &value) != nil {
		return value, errors.New("the text is no YAML of that shape")
	}
	return value, nil
}
