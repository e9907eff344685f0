package chart

import (
	"path"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

const schemaFile = "values.schema.json"

var (
	// reference matches a keyword for which Helm may load another schema. It has the drafts built in.
	reference = source.Pattern(`"\$(?:schema|ref|dynamicRef|recursiveRef)"\s*:\s*"([^"]*)"`)
	needsNone = source.Pattern(`^#|^https?://json-schema\.org/(draft-0[467]/|draft/20(19-09|20-12)/)?schema#?$`)
)

// WithoutSchemas gives a copy that takes any values.
func (c *Chart) WithoutSchemas() *Chart { return c.withoutSchemas(func(File) bool { return true }) }

// offline gives a copy without the schemas that Helm would fetch a part of.
func (c *Chart) offline() *Chart {
	return c.withoutSchemas(func(schema File) bool {
		isFetched := func(match [][]byte) bool { return !needsNone().Match(match[1]) }
		hidesKeyword := source.HasAny(schema.Data, `\u002`, `\u006`, `\u007`)
		return hidesKeyword || slices.ContainsFunc(reference().FindAllSubmatch(schema.Data, -1), isFetched)
	})
}

func (c *Chart) withoutSchemas(drop func(File) bool) *Chart {
	unpacked := &Chart{Path: c.Path, Title: c.Title, Files: c.parts()}
	return unpacked.Without(func(file File) bool { return path.Base(file.Name) == schemaFile && drop(file) })
}
