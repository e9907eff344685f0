package catalog

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheEmbeddedSnapshotIsSoundAndCanonical(t *testing.T) {
	whole, err := Decode([]byte(embedded))
	if err != nil {
		t.Fatal(err)
	}
	if string(whole.Encode()) != embedded {
		t.Error("encoding it again gives another file")
	}
	c := Embedded()
	for name, want := range whole.Types {
		if got := c.Type(name); got == nil || got.MemoryMiB != want.MemoryMiB || !WellFormed(name) {
			t.Errorf("%s: searching in place gives %+v; well-formed: %v", name, got, WellFormed(name))
		}
	}
	for _, name := range []string{"", "m5", "m5.larg", "zzz", "m5.large vcpus=2"} {
		if c.Type(name) != nil {
			t.Errorf("%q was found", name)
		}
	}
}

// formatOne is a file as the first format has it, which every release must open.
const formatOne = `capa-annotator-snapshot 1
date 2026-01-02T03:04:05Z
source the EC2 API
lines 4

offered m5.large us-east-1:a us-east-1-nyc-1a
region eu-west-1
region us-east-1 surveyed us-east-1-bos-1a us-east-1-nyc-1a us-east-1a us-east-1b
type m5.large vcpus=2 memoryMiB=8192 architecture=amd64 ipv6=true addedLater=1
`

func TestOfferingsTellAbsentFromUnknown(t *testing.T) {
	c, err := Open([]byte("\ufeff" + strings.ReplaceAll(formatOne, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string][2]bool{
		"us-east-1": {true, true}, "us-east-1a": {true, true}, "us-east-1-nyc-1a": {true, true},
		"us-east-1b": {false, true}, "us-east-1-bos-1a": {false, true},
		"us-east-1c": {}, "us-east-1-mia-1a": {}, "eu-west-1": {}, "eu-west-1a": {},
	} {
		if offered, known := c.Offered("m5.large", location); [2]bool{offered, known} != want {
			t.Errorf("%s: offered %v, known %v", location, offered, known)
		}
	}
}

func TestABrokenSnapshotIsRefused(t *testing.T) {
	for want, file := range map[string]string{
		"this is no snapshot":    "kind: Pod\n",
		"needs a newer release":  strings.Replace(formatOne, "snapshot 1", "snapshot 2", 1),
		"cut short":              strings.Split(formatOne, "type ")[0],
		"line 9: \"two\"":        strings.Replace(formatOne, "vcpus=2", "vcpus=two", 1),
		"has no value":           strings.Split(formatOne, "6=true")[0],
		"needs vcpus":            strings.Replace(formatOne, "vcpus=2 ", "", 1),
		"line 1 ends in a space": strings.ReplaceAll(formatOne, "\n", " \n"),
		"line 4 ends in a space": strings.Replace(formatOne, "lines 4", "lines 4\t", 1),
		"line 5 ends in a space": strings.Replace(formatOne, "\n\n", "\n \n", 1),
		"not sorted":             strings.Replace(formatOne, "eu-west-1", "zu-west-1", 1),
	} {
		if _, err := Open([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNamesThatNoTypeCanHave(t *testing.T) {
	for name, want := range map[string]bool{
		"m9g.large": true, "u7inh-32tb.480xlarge": true, "mac-m9.metal": true, "c9i.metal-96xl": true,
		"m5.lrage": false, "M5.large": false, "m5large": false, "m5.1xlarge": false, "REPLACEME": false, "m5 .large": false, "db.m5.large": false,
	} {
		if WellFormed(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func TestZoneNamesGiveTheirRegionAndKind(t *testing.T) {
	for zone, want := range map[string]string{
		"us-east-1a":              "us-east-1 availability-zone aws",
		"us-east-1-nyc-1a":        "us-east-1 local-zone aws",
		"us-east-1-wl1-bos-wlz-1": "us-east-1 wavelength-zone aws",
		"us-gov-west-1b":          "us-gov-west-1 availability-zone aws-us-gov",
		"cn-north-1-pkx-1a":       "cn-north-1 local-zone aws-cn",
		"us-isob-east-1a":         "us-isob-east-1 availability-zone aws-iso-b",
		"eusc-de-east-1a":         "eusc-de-east-1 availability-zone aws-eusc",
		"use1-az3":                "  aws",
	} {
		if region, kind := ParseZone(zone); region+" "+string(kind)+" "+Partition(region) != want {
			t.Errorf("%s: got %q, %q", zone, region, kind)
		}
	}
}

func TestTheInferredTypesAreSoundAndNoneIsRecorded(t *testing.T) {
	c := Embedded()
	for _, name := range c.inferred.Names() {
		if complete(c.Type(name)) != nil || !WellFormed(name) || !c.Inferred(name) {
			t.Errorf("%s: %+v; run make types", name, c.Type(name))
		}
		if _, known := c.Offered(name, "us-east-1"); known {
			t.Errorf("%s has offerings", name)
		}
	}
	if c.inferred.Date != c.Date {
		t.Error("the types were inferred for another snapshot; run make types")
	}
}

func TestWhatIsStatedWinsOverInference(t *testing.T) {
	const inferred = "capa-annotator-snapshot 1\ndate 2026-01-02\nlines 2\n\n" +
		"type m5.large vcpus=9 memoryMiB=9 architecture=arm64\n" +
		"type m9g.large vcpus=2 memoryMiB=8192 architecture=arm64 networkInterfaces=3\n"
	for name, c := range map[string]struct {
		added      *InstanceType
		ask, want  string
		isInferred bool
	}{
		"inferred":      {nil, "m9g.large", "2 8192 3", true},
		"recorded":      {nil, "m5.large", "2 8192 0", false},
		"a whole entry": {&InstanceType{Name: "m9g.large", VCPUs: 4, MemoryMiB: 7000, Architecture: "arm64"}, "m9g.large", "4 7000 0", false},
		"a part":        {&InstanceType{Name: "m9g.large", MemoryMiB: 7000}, "m9g.large", "2 7000 3", true},
	} {
		types := open(formatOne)
		types.inferred = open(inferred)
		if c.added != nil {
			if err := types.Add(*c.added); err != nil {
				t.Fatal(err)
			}
		}
		got := types.Type(c.ask)
		if fmt.Sprint(got.VCPUs, got.MemoryMiB, got.NetworkInterfaces) != c.want || types.Inferred(c.ask) != c.isInferred {
			t.Errorf("%s: got %+v, inferred: %v", name, got, types.Inferred(c.ask))
		}
	}
	own, err := Open([]byte(formatOne))
	if err != nil || len(own.Names()) != 1 || own.Type("m9g.large") != nil {
		t.Errorf("the user's snapshot has more than its own: %v", err)
	}
}
