package catalog

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The first line of a snapshot is the signature and the format's version.
const (
	signature     = "capa-annotator-snapshot "
	formatVersion = "1"
)

// Header says where a snapshot's data came from.
type Header struct {
	// Date is a day, or a time in RFC 3339's form.
	Date   string
	Source string
	// AllRegions says that no region was named, so that every enabled one was asked.
	AllRegions bool
}

// Time parses the date.
func (h Header) Time() (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, h.Date); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("date %q is not like 2026-03-08 or 2026-03-08T12:00:00Z", h.Date)
}

// Region is a region that exists.
type Region struct {
	// Surveyed says that the snapshot has the region's offerings.
	Surveyed bool
	// Zones lists, sorted, the zones whose offerings the snapshot has.
	Zones []string
}

// Snapshot is a whole snapshot file, decoded.
type Snapshot struct {
	Header
	Types   map[string]InstanceType
	Regions map[string]Region
	// Offerings has, for each type, the sorted regions and zones that offer it.
	Offerings map[string][]string
}

// Encode writes the file. docs/snapshot.md describes the format.
func (s *Snapshot) Encode() []byte {
	var lines []string
	for name, region := range s.Regions {
		words := []string{"region", name}
		if region.Surveyed {
			words = append(append(words, "surveyed"), region.Zones...)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for name, t := range s.Types {
		lines = append(lines, "type "+name+encodeAttributes(&t))
		if locations := s.Offerings[name]; len(locations) > 0 {
			lines = append(lines, "offered "+name+" "+encodeOfferings(locations, s.Regions))
		}
	}
	slices.Sort(lines)
	source := strings.Join(strings.Fields(s.Source), " ")
	file := fmt.Appendf(nil, "%s%s\ndate %s\nsource %s\n", signature, formatVersion, s.Date, source)
	if s.AllRegions && !s.hasUnsurveyed() {
		file = append(file, "regions all\n"...)
	}
	return fmt.Appendf(file, "lines %d\n\n%s\n", len(lines), strings.Join(lines, "\n"))
}

// hasUnsurveyed shows without a header that all regions were asked: only then is one listed with no offerings.
func (s *Snapshot) hasUnsurveyed() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Regions)), func(r Region) bool { return !r.Surveyed })
}

var keptReadable = strings.NewReplacer("%2F", "/", "%2C", ",")

func encodeAttributes(t *InstanceType) string {
	var out strings.Builder
	for i, value := range attributes(t) {
		if i > 0 && value != "" {
			out.WriteString(" " + attributeKeys()[i] + "=" + keptReadable.Replace(url.QueryEscape(value)))
		}
	}
	return out.String()
}

func decodeType(name, rest string) (InstanceType, error) {
	t := InstanceType{Name: name}
	for word := range strings.FieldsSeq(rest) {
		key, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			return t, fmt.Errorf("%q has no value: the file was cut short or edited", word)
		}
		// An unknown key is one that a later release added.
		if i := slices.Index(attributeKeys(), key); i > 0 && setAttribute(&t, i, value) != nil {
			return t, fmt.Errorf("%q is no valid value for %s", value, key)
		}
	}
	return t, complete(&t)
}

// encodeOfferings gives a region alone when all its Availability Zones offer
// the type, else with their letters. Edge zones stand by their own names.
func encodeOfferings(locations []string, regions map[string]Region) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(regions)) {
		letters, all := "", true
		var edges []string
		for _, zone := range regions[name].Zones {
			_, offered := slices.BinarySearch(locations, zone)
			switch regular := isAvailabilityZone(zone, name); {
			case regular && offered:
				letters += zone[len(name):]
			case regular:
				all = false
			case offered:
				edges = append(edges, zone)
			}
		}
		if _, offered := slices.BinarySearch(locations, name); letters != "" || offered {
			if all {
				words = append(words, name)
			} else {
				words = append(words, name+":"+letters)
			}
		}
		words = append(words, edges...)
	}
	return strings.Join(words, " ")
}

func decodeOfferings(rest string, regions map[string]Region) []string {
	var locations []string
	for word := range strings.FieldsSeq(rest) {
		name, letters, partial := strings.Cut(word, ":")
		locations = append(locations, name)
		for _, zone := range regions[name].Zones {
			if isAvailabilityZone(zone, name) && (!partial || strings.Contains(letters, zone[len(name):])) {
				locations = append(locations, zone)
			}
		}
	}
	slices.Sort(locations)
	return locations
}

func isAvailabilityZone(zone, region string) bool {
	return len(zone) == len(region)+1 && strings.HasPrefix(zone, region)
}

func decodeRegions(body string) map[string]Region {
	regions := map[string]Region{}
	for line := range linesWith(body, "region ") {
		if words := strings.Fields(line); len(words) > 1 {
			regions[words[0]] = Region{Surveyed: true, Zones: words[2:]}
		} else if len(words) == 1 {
			regions[words[0]] = Region{}
		}
	}
	return regions
}

// splitHeader gives the header, the number of lines it announces, and the rest.
func splitHeader(file string) (header Header, lines, body string, err error) {
	head, body, _ := strings.Cut(file, "\n\n")
	first, rest, _ := strings.Cut(head, "\n")
	version, ok := strings.CutPrefix(first, signature)
	if !ok {
		return header, "", "", errors.New("line 1: this is no snapshot; make one with `ec2-snapshot refresh`")
	}
	if number := paddedLine(head); number > 0 {
		return header, "", "", fmt.Errorf("line %d ends in a space or a tab; remove those from the ends of the file's lines", number)
	}
	if version != formatVersion {
		return header, "", "", fmt.Errorf("line 1: snapshot format %q needs a newer release", version)
	}
	for line := range strings.SplitSeq(rest, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "date":
			header.Date = value
		case "source":
			header.Source = value
		case "regions":
			header.AllRegions = value == "all"
		case "lines":
			lines = value
		}
	}
	_, err = header.Time()
	return header, lines, body, err
}

// paddedLine gives the number of the header's first line that trailing spaces spoil, or 0. They do the others no harm.
func paddedLine(head string) int {
	for i, line := range strings.Split(head, "\n") {
		trimmed := strings.TrimRight(line, " \t")
		key, _, _ := strings.Cut(trimmed, " ")
		if trimmed != line && (i == 0 || slices.Contains([]string{"date", "lines", ""}, key)) {
			return i + 1
		}
	}
	return 0
}

// normalized undoes what git and editors on Windows do to a text file.
func normalized(data []byte) string {
	file := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	return strings.TrimRight(file, "\n") + "\n"
}

// Decode reads and checks a whole snapshot file.
func Decode(data []byte) (*Snapshot, error) {
	file := normalized(data)
	header, announced, body, err := splitHeader(file)
	if err != nil {
		return nil, err
	}
	if found := fmt.Sprint(strings.Count(body, "\n")); found != announced {
		const mismatch = "the header announces %q lines and %s follow: the file was cut short or edited"
		return nil, fmt.Errorf(mismatch, announced, found)
	}
	s := &Snapshot{
		Header:    header,
		Types:     map[string]InstanceType{},
		Regions:   decodeRegions(body),
		Offerings: map[string][]string{},
	}
	s.AllRegions = s.AllRegions || s.hasUnsurveyed()
	number := strings.Count(file[:len(file)-len(body)], "\n")
	previous := ""
	for line := range strings.Lines(body) {
		number++
		if line <= previous {
			return nil, fmt.Errorf("line %d: the lines are not sorted", number)
		}
		previous = line
		record, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		name, rest, _ := strings.Cut(rest, " ")
		switch record {
		case "offered":
			s.Offerings[name] = decodeOfferings(rest, s.Regions)
		case "type":
			s.Types[name], err = decodeType(name, rest)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if len(s.Types) == 0 {
		return nil, errors.New("it has no instance types")
	}
	return s, nil
}
