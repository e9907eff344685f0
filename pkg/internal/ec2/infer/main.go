// Command infer writes the instance types that AWS's own Go modules know, and a snapshot lacks.
// It calls no API. It is a module of its own, so that the function depends on none of those.
//
//	infer SNAPSHOT OUTPUT
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: infer SNAPSHOT OUTPUT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "infer:", err)
		os.Exit(1)
	}
}

func run(snapshotPath, outputPath string, stdout io.Writer) error {
	data, err := os.ReadFile(snapshotPath)
	if err != nil {
		return err
	}
	recording, err := catalog.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", snapshotPath, err)
	}
	source, err := releases()
	if err != nil {
		return err
	}
	result := infer(recording.Types, published())
	inferred := catalog.Snapshot{Header: catalog.Header{Date: recording.Date, Source: source}, Types: result.types}
	if err := atomicfile.Write(atomicfile.File{Path: outputPath, Content: inferred.Encode(), Overwrite: true}); err != nil {
		return err
	}
	_, err = io.WriteString(stdout, result.report())
	return err
}
