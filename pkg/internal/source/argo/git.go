package argo

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// gitRows gives a row for each folder, or for each mapping in some files. If the repository may be ours, they are guesses.
func (s *set) gitRows(git manifest.Field, outer row) (rows []row, err error) {
	var unknown *source.Problem
	if ownership, isThisRepository := s.ownershipOf(git, "revision", outer); !ownership.IsOurs() {
		unknown = new(source.Shared(git.Get("repoURL").Place(), "%s", ownership.Objection))
		if !isThisRepository {
			return unknownRows(*unknown), nil
		}
	}
	folders, files := git.Get("directories").Items(), git.Get("files").Items()
	if len(folders)+len(files) == 0 {
		return nil, errorAt(git, "a git generator needs directories or files")
	}
	start, _, _ := strings.Cut(slices.Concat(folders, files)[0].Get("path").Text(), "*")
	tracked := s.listingOf(s.tree().TopFor(s.Resource.InFile().File, path.Dir(start)))
	if len(folders) > 0 {
		for _, folder := range those(tracked.folders, chooser(folders, matchesFolder)) {
			rows = append(rows, row{params: s.pathParams(git, folder, "")})
		}
	} else if rows, err = s.fileRows(git, tracked); err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].unknown = unknown
		if err := s.addValues(&rows[i], git.Get("values")); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// chooser gives the test of whether an entry matches a name. One that excludes wins, wherever it stands.
func chooser(entries []manifest.Field, matcherOf func(pattern string) func(name string) bool) func(string) bool {
	var including, excluding []func(string) bool
	for _, entry := range entries {
		if excludes, _ := entry.Get("exclude").Bool(); excludes {
			excluding = append(excluding, matcherOf(entry.Get("path").Text()))
		} else {
			including = append(including, matcherOf(strings.ReplaceAll(entry.Get("path").Text(), wildcard, "*")))
		}
	}
	return func(name string) bool {
		matches := func(matcher func(string) bool) bool { return matcher(name) }
		return slices.ContainsFunc(including, matches) && !slices.ContainsFunc(excluding, matches)
	}
}

func (s *set) fileRows(git manifest.Field, tracked *listing) (rows []row, err error) {
	entries := git.Get("files")
	isChosen := chooser(entries.Items(), matchesFile)
	s.collect(tracked.top, string(entries.JSON()), entries, isChosen)
	for _, name := range those(tracked.files, isChosen) {
		at := s.tree().Real(filepath.Join(tracked.top, name))
		file, err := s.tree().Parse(at)
		if err != nil {
			return nil, err
		}
		for _, block := range blocksIn(file) {
			each, err := rowIn(block)
			if err != nil {
				return nil, err
			}
			if !s.dialect.isGo() {
				each.params = flattened(each.params)
			}
			maps.Copy(each.params, s.pathParams(git, path.Dir(name), path.Base(name)))
			each.files = []string{at}
			rows = append(rows, each)
		}
	}
	return rows, nil
}

// blocksIn gives a block for each row. A file that is empty is one row.
func blocksIn(file *manifest.File) []manifest.Field {
	documents := file.Documents()
	switch {
	case len(documents) == 0:
		return []manifest.Field{{}}
	case documents[0].IsList():
		return documents[0].Items()
	}
	return documents[:1]
}

// pathParams takes "" for the file of a row that is a folder's.
func (s *set) pathParams(git manifest.Field, folder, file string) params {
	names := params{"basename": path.Base(folder), "basenameNormalized": normalized(path.Base(folder))}
	if file != "" {
		names["filename"], names["filenameNormalized"] = file, normalized(file)
	}
	prefix, segments := git.Get("pathParamPrefix").Text(), strings.Split(folder, "/")
	if s.dialect.isGo() {
		names["path"], names["segments"] = folder, segments
		if prefix != "" {
			return params{prefix: params{"path": names}}
		}
		return params{"path": names}
	}
	key := strings.TrimPrefix(prefix+".path", ".")
	flat := flattened(params{key: names})
	flat[key] = folder
	for i, segment := range segments {
		flat[fmt.Sprintf("%s[%d]", key, i)] = segment
	}
	return flat
}

// addValues fills a row into the generator's values, and adds those to it.
func (s *set) addValues(r *row, written manifest.Field) error {
	if !written.IsMap() || written.Len() == 0 {
		return nil
	}
	filled, err := s.dialect.filler(*r).fill(new(written.Node()))
	values := s.Resource.Making(filled).Root()
	r.fields = append(r.fields, values)
	added := params{"values": values.TextMap()}
	if !s.dialect.isGo() {
		added = flattened(added)
	}
	maps.Copy(r.params, added)
	return err
}
