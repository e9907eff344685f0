package refresh

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// goodFile gives the path of a sound snapshot from 2026-01-01, and its content.
func goodFile(t *testing.T) (path, content string) {
	path = filepath.Join(t.TempDir(), "snapshot.txt")
	content = contentOf("testdata/before.txt")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path, content
}

func contentOf(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestRefreshJoinsEveryPageOfEveryEnabledRegion(t *testing.T) {
	var calls atomic.Int32
	serveEC2(t, func(call) string {
		if calls.Add(1) == 3 {
			return "RequestLimitExceeded"
		}
		return ""
	})
	path, _ := goodFile(t)
	code, _, stderr := command(t.Context(), "refresh", "--file", path, "--date", "2026-02-01")
	const want = `capa-annotator-snapshot 1
date 2026-02-01
source the EC2 API at a custom endpoint
lines 11

offered c5.large us-east-1:a
offered m5.large eu-west-1 eu-west-1-nyc-1a us-east-1 us-east-1-nyc-1a
offered m6i.large eu-west-1:a
offered r5.large us-east-1:a
region ap-east-1
region eu-west-1 surveyed eu-west-1-nyc-1a eu-west-1a eu-west-1b
region us-east-1 surveyed us-east-1-nyc-1a us-east-1a us-east-1b
type c5.large vcpus=2 memoryMiB=8192 architecture=amd64
type m5.large vcpus=2 memoryMiB=8192 architecture=amd64
type m6i.large vcpus=2 memoryMiB=8192 architecture=amd64
type r5.large vcpus=2 memoryMiB=8192 architecture=amd64
`
	if got := contentOf(path); code != 0 || got != want || !strings.Contains(stderr, "1 type vanished: m4.large") {
		t.Errorf("exit %d, %s\n%s", code, stderr, got)
	}
}

func TestAFailedRefreshKeepsTheFile(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	when := func(action, region, code string) func(call) string {
		return func(c call) string {
			if c.action == action && c.region == region {
				return code
			}
			return ""
		}
	}
	for want, c := range map[string]struct {
		ctx    context.Context
		refuse func(call) string
		flags  []string
	}{
		"allow ec2:DescribeInstanceTypeOfferings": {t.Context(), when("DescribeInstanceTypeOfferings", "us-east-1", "UnauthorizedOperation"), nil},
		"allow ec2:DescribeRegions":               {t.Context(), when("DescribeRegions", "us-east-1", "UnauthorizedOperation"), nil},
		"region eu-west-1: ":                      {t.Context(), when("DescribeInstanceTypes", "eu-west-1", "AuthFailure"), nil},
		"RequestLimitExceeded":                    {t.Context(), when("DescribeInstanceTypes", "eu-west-1", "RequestLimitExceeded"), nil},
		"sa-east-1: EC2 listed no instance types": {t.Context(), never, []string{"--region", "us-east-1", "--region", "sa-east-1"}},
		"interrupted": {interrupted, func(c call) string {
			if c.action == "DescribeInstanceTypeOfferings" {
				interrupt()
			}
			return ""
		}, nil},
	} {
		t.Run(want, func(t *testing.T) {
			t.Setenv("AWS_MAX_ATTEMPTS", "1")
			serveEC2(t, c.refuse)
			path, before := goodFile(t)
			code, _, stderr := command(c.ctx, append([]string{"refresh", "--file", path}, c.flags...)...)
			if code != 1 || !strings.Contains(stderr, want) || contentOf(path) != before {
				t.Errorf("exit %d, %s\n%s", code, stderr, contentOf(path))
			}
		})
	}
}

func TestConfigOutputStaysInItsPartition(t *testing.T) {
	serveEC2(t, func(c call) string {
		if c.region != "cn-north-1" {
			return "AuthFailure"
		}
		return ""
	})
	code, stdout, stderr := command(t.Context(), "refresh", "--region", "cn-north-1", "--types", "m5.large", "-o", "config")
	if want := "instanceTypes:\n  - name: m5.large\n    vcpus: 2\n    memoryMiB: 8192\n    architecture: amd64\n"; code != 0 || stdout != want {
		t.Errorf("exit %d, %s\n%s", code, stderr, stdout)
	}
	code, _, stderr = command(t.Context(), "refresh", "--region", "cn-north-1", "--types", "m5.lrage", "-o", "config")
	if code != 1 || !strings.Contains(stderr, `did you mean "m5.large"?`) {
		t.Errorf("exit %d, %s", code, stderr)
	}
}

func TestAProfileSuppliesTheCredentials(t *testing.T) {
	serveEC2(t, func(c call) string {
		if c.key != "dummy-profile" || c.region != "eu-west-1" && c.action == "DescribeRegions" {
			return "AuthFailure"
		}
		return ""
	})
	config := filepath.Join(t.TempDir(), "config")
	_ = os.WriteFile(config, []byte("[profile p]\nregion=eu-west-1\naws_access_key_id=dummy-profile\naws_secret_access_key=dummy\n"), 0o600)
	t.Setenv("AWS_CONFIG_FILE", config)
	t.Setenv("AWS_PROFILE", "p")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	if code, _, stderr := command(t.Context(), "refresh", "--file", config+".txt"); code != 0 {
		t.Error(stderr)
	}
}

func TestBadFlagsExitTwo(t *testing.T) {
	for want, args := range map[string][]string{
		"go together":          {"refresh", "--types", "m5.large"},
		"different partitions": {"refresh", "--region", "us-east-1,cn-north-1"},
		"no region's name":     {"refresh", "--region", "useast1"},
		"above zero":           {"refresh", "--timeout", "0"},
		"is not like":          {"refresh", "--date", "yesterday"},
		"this is no snapshot":  {"diff", "diff.go", "diff.go"},
	} {
		if code, _, stderr := command(t.Context(), args...); code != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%v: exit %d, %s", args, code, stderr)
		}
	}
}
