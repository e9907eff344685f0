package explain_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/explain"
)

const snapshot = `capa-annotator-snapshot 1
date 2026-01-02
source a test
lines 8

offered g5.xlarge us-east-1:a
offered m5.large us-east-1
region us-east-1 surveyed us-east-1a us-east-1b
type g5.xlarge vcpus=4 memoryMiB=16384 architecture=amd64 accelerator=nvidia.com/gpu acceleratorCount=1 acceleratorModel=A10G hypervisor=nitro networkInterfaces=4 ipv4PerInterface=15
type m5.12xlarge vcpus=48 memoryMiB=196608 architecture=amd64
type m5.large vcpus=2 memoryMiB=8192 architecture=amd64 hypervisor=nitro networkInterfaces=3 ipv4PerInterface=10
type t4g.micro vcpus=2 memoryMiB=1024 architecture=arm64
type t4g.nano vcpus=2 memoryMiB=512 architecture=arm64
`

func typesOf(t *testing.T, filter explain.TypeFilter) (explain.TypeList, error) {
	t.Helper()
	c, err := catalog.Open([]byte(snapshot))
	if err != nil {
		t.Fatal(err)
	}
	return explain.Types(c, filter)
}

func TestTypesAreFilteredAndSortedBySizeWithinAFamily(t *testing.T) {
	for _, c := range []struct {
		filter explain.TypeFilter
		want   string
	}{
		{explain.TypeFilter{}, "g5.xlarge m5.large m5.12xlarge t4g.nano t4g.micro"},
		{explain.TypeFilter{Patterns: []string{"m5", "t4g.nano"}}, "m5.large m5.12xlarge t4g.nano"},
		{explain.TypeFilter{Patterns: []string{"*xlarge"}}, "g5.xlarge m5.12xlarge"},
		{explain.TypeFilter{Architecture: "arm64"}, "t4g.nano t4g.micro"},
		{explain.TypeFilter{Accelerated: true}, "g5.xlarge"},
		{explain.TypeFilter{MinVCPUs: 4}, "g5.xlarge m5.12xlarge"},
		{explain.TypeFilter{MinVCPUs: 5}, "m5.12xlarge"},
		{explain.TypeFilter{MinGiB: 1, Architecture: "arm64"}, "t4g.micro"},
		{explain.TypeFilter{Location: "us-east-1"}, "g5.xlarge m5.large"},
		{explain.TypeFilter{Location: "us-east-1b"}, "m5.large"},
		{explain.TypeFilter{Architecture: "arm"}, `unknown architecture "arm"; did you mean "arm64"?`},
		{explain.TypeFilter{Location: "us-west-2"}, `the snapshot has no offerings for "us-west-2"`},
		{explain.TypeFilter{Patterns: []string{"m5", "m5.lrge"}}, `no instance type matches "m5.lrge"; did you mean "m5.large"?`},
	} {
		list, err := typesOf(t, c.filter)
		var got []string
		for _, instanceType := range list.Types {
			got = append(got, instanceType.Name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c.filter, got)
		}
	}
}

func TestATypesRowLeavesOutWhatIsNotKnown(t *testing.T) {
	list, _ := typesOf(t, explain.TypeFilter{Patterns: []string{"g5", "m5"}})
	wantPage(t, list, `
| TYPE | VCPUS | MEMORY | ARCH | EKS PODS | HYPERVISOR | ACCELERATORS |
| g5.xlarge | 4 | 16384Mi | amd64 | 58 | nitro | 1 nvidia.com/gpu A10G |
| m5.large | 2 | 8192Mi | amd64 | 29 | nitro |  |
| m5.12xlarge | 48 | 196608Mi | amd64 |  |  |  |
`)
}

func TestAnEmptyListOfTypesSaysSo(t *testing.T) {
	list, _ := typesOf(t, explain.TypeFilter{MinGiB: 193})
	wantPage(t, list, "\n### No instance type passes the filters.\n")
	wantJSON(t, list, `{"date":"2026-01-02","source":"a test","types":[]}`)
}
