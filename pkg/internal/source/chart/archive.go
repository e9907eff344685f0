package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"strings"
)

// mostUnpacked is Helm's own limit.
const mostUnpacked = 100 << 20

// unpacked gives the files of a packaged chart, or else one that has the error.
func unpacked(archive File) []File {
	files, err := unpack(archive)
	if err != nil {
		return []File{{Name: Metadata, Path: archive.Path, Err: err}}
	}
	return files
}

func unpack(archive File) (files []File, err error) {
	if archive.Err != nil {
		return nil, archive.Err
	}
	stream, err := gzip.NewReader(bytes.NewReader(archive.Data))
	if err != nil {
		return nil, err
	}
	entries := tar.NewReader(io.LimitReader(stream, mostUnpacked))
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		_, name, _ := strings.Cut(header.Name, "/") // all lies in one folder
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(name) {
			continue
		}
		data, err := io.ReadAll(entries)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Name: name, Path: archive.Path, Data: data})
	}
}
