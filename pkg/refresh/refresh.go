package refresh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"gopkg.in/yaml.v3"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/help"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

type refreshOptions struct {
	file, output    string
	regions, types  []string
	maxAge, timeout time.Duration
	ignoreOptIn     bool
	leniency        leniency
	header          catalog.Header
}

func refreshCommand() *cobra.Command {
	var o refreshOptions
	cmd := &cobra.Command{
		Use:   "refresh",
		Short: "Ask EC2, and write a snapshot",
		Long: `Ask EC2 for its instance types and where each is offered, and write them to a snapshot file.
It finds credentials as the AWS CLI does. They must allow ec2:DescribeInstanceTypes and
ec2:DescribeInstanceTypeOfferings, and without --region ec2:DescribeRegions too.`,
		Example: `  ec2-snapshot refresh --region us-east-1 --region eu-west-1 --file snapshot.txt
  ec2-snapshot refresh --max-age 168h    # all enabled regions, at most once a week
  ec2-snapshot refresh --region us-east-1 --types g7.2xlarge,g7.4xlarge -o config`,
		Annotations: help.ExitCodes(
			"the result was written, or the file is younger than --max-age",
			"asking EC2 or writing failed, or EC2 lacks one of --types; the file is as it was",
			"a bad flag",
		),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.validate(); err != nil {
				return err
			}
			if err := o.refresh(cmd); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.file, "file", "f", "ec2-snapshot.txt", "the `FILE` to write the snapshot to")
	flags.StringVarP(&o.output, "output", "o", "snapshot", "snapshot writes the file; config prints --types as an instanceTypes block for capa-annotator's config")
	flags.StringSliceVar(&o.regions, "region", nil, "a region to ask; repeatable (default: all enabled regions)")
	flags.StringSliceVar(&o.types, "types", nil, "the instance types that -o config prints, with commas between them")
	flags.DurationVar(&o.maxAge, "max-age", 0, "do nothing if the file is younger than this, such as 24h, and has the same regions (default: always ask)")
	flags.DurationVar(&o.timeout, "timeout", 30*time.Minute, "give up after this long")
	flags.StringVar(&o.header.Date, "date", "", "the date to put in the file, such as 2026-03-08, for an endpoint that replays old answers (default: now)")
	flags.StringVar(&o.header.Source, "source", "", "what to name in the file as the data's source (default: the EC2 API)")
	const ignoreOptInUsage = "also ask the regions that the account has not enabled, for an endpoint that replays old answers"
	flags.BoolVar(&o.ignoreOptIn, "ignore-opt-in", false, ignoreOptInUsage)
	flags.BoolVar(&o.leniency.allowsMismatch, "allow-mismatch", false, "write the snapshot even if EC2's lists of types and offerings disagree")
	return cmd
}

func (o *refreshOptions) validate() error {
	switch {
	case o.output != "snapshot" && o.output != "config":
		return fmt.Errorf("unknown output %q; use snapshot or config", o.output)
	case (o.output == "config") != (len(o.types) > 0):
		return errors.New("--types and -o config go together")
	case o.output == "config" && o.maxAge != 0:
		return errors.New("--max-age is about the file, and -o config writes none")
	case o.timeout <= 0:
		return errors.New("--timeout must be above zero")
	}
	for _, region := range o.regions {
		if !catalog.WellFormedRegion(region) {
			return fmt.Errorf("%q is no region's name", region)
		}
		if first := o.regions[0]; catalog.Partition(region) != catalog.Partition(first) {
			const advice = "%s and %s are in different partitions, which share no credentials; make a snapshot of each"
			return fmt.Errorf(advice, first, region)
		}
	}
	o.regions = slices.Compact(slices.Sorted(slices.Values(o.regions)))
	o.leniency.isReplay = o.ignoreOptIn && o.header.Date != ""
	o.header.Date = cmp.Or(o.header.Date, time.Now().UTC().Format(time.RFC3339))
	_, err := o.header.Time()
	return err
}

func (o *refreshOptions) refresh(cmd *cobra.Command) error {
	previous, _ := readSnapshot(o.file) // an absent or broken file is simply replaced
	if previous != nil && o.isYoung(previous) && o.hasSameRegions(previous) {
		cmd.PrintErrf("%s is from %s, which is within %s; nothing to do\n", o.file, previous.Date, o.maxAge)
		return nil
	}
	snapshot, err := o.fetch(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return fmt.Errorf("%w; nothing was written", err)
	}
	if o.output == "config" {
		return printConfig(cmd.OutOrStdout(), snapshot, o.types)
	}
	data := snapshot.Encode()
	if _, err := catalog.Decode(data); err != nil {
		return fmt.Errorf("EC2's answers make no usable snapshot: %w; nothing was written", err)
	}
	if err := atomicfile.Write(atomicfile.File{Path: o.file, Content: data, Overwrite: true}); err != nil {
		return err
	}
	if previous != nil {
		if gone := catalog.Vanished(previous, snapshot); len(gone) > 0 {
			cmd.PrintErrf("warning: %s vanished: %s\n", text.Count(len(gone), "type"), text.Some(gone, 100))
		}
	}
	types := text.Count(len(snapshot.Types), "type")
	regions := text.Count(len(snapshot.Regions), "region")
	cmd.PrintErrf("wrote %s: %s, %s\n", o.file, types, regions)
	return nil
}

// clockSkew is how far ahead the clock of the machine that wrote a file may be.
const clockSkew = 5 * time.Minute

func (o *refreshOptions) isYoung(file *catalog.Snapshot) bool {
	taken, _ := file.Time()
	age := time.Since(taken)
	return o.maxAge > 0 && age > -clockSkew && age < o.maxAge
}

func (o *refreshOptions) hasSameRegions(file *catalog.Snapshot) bool {
	if len(o.regions) == 0 {
		return file.AllRegions
	}
	surveyed := maps.Clone(file.Regions)
	maps.DeleteFunc(surveyed, func(_ string, region catalog.Region) bool { return !region.Surveyed })
	return slices.Equal(slices.Sorted(maps.Keys(surveyed)), o.regions)
}

func (o *refreshOptions) fetch(ctx context.Context, stderr io.Writer) (*catalog.Snapshot, error) {
	limited, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	client, err := connect(limited, o.regions, o.timeout)
	if err != nil {
		return nil, err
	}
	s := survey{client: client, ignoreOptIn: o.ignoreOptIn, leniency: o.leniency, typesOnly: o.output == "config"}
	s.progress = func(int, int) {}
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		s.progress = func(done, total int) { _, _ = fmt.Fprintf(file, "\r%d of %d regions", done, total) }
		defer func() { _, _ = fmt.Fprint(file, "\r\x1b[K") }()
	}
	snapshot, err := s.snapshot(limited, o.regions)
	if ctx.Err() != nil {
		return nil, errors.New("interrupted")
	}
	if err != nil && limited.Err() != nil {
		return nil, fmt.Errorf("--timeout of %s ran out: %w", o.timeout, err)
	}
	if err != nil {
		return nil, err
	}
	for _, mismatch := range s.mismatches {
		_, _ = fmt.Fprintln(stderr, "warning:", text.Plain(mismatch))
	}
	source := "the EC2 API"
	if client.Options().BaseEndpoint != nil {
		source = "the EC2 API at a custom endpoint"
	}
	snapshot.Header = catalog.Header{Date: o.header.Date, Source: cmp.Or(o.header.Source, source), AllRegions: len(o.regions) == 0}
	return snapshot, nil
}

func printConfig(out io.Writer, snapshot *catalog.Snapshot, names []string) error {
	var block struct {
		InstanceTypes []catalog.InstanceType `yaml:"instanceTypes"`
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		t, ok := snapshot.Types[name]
		if !ok {
			hint := suggest.Hint(name, slices.Sorted(maps.Keys(snapshot.Types)))
			return fmt.Errorf("no region that was asked has the type %q; %s", name, hint)
		}
		block.InstanceTypes = append(block.InstanceTypes, t)
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(block), encoder.Close())
}
