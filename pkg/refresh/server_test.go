package refresh

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
)

// TestMain keeps the SDK from the machine's own credentials, and from any real endpoint.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// call is one request to the fake EC2.
type call struct{ action, region, key string }

// regionTypes gives each region its own types, as EC2 does.
var regionTypes = map[string][]string{
	"us-east-1": {"m5.large", "c5.large", "r5.large"}, "eu-west-1": {"m5.large", "m6i.large"}, "cn-north-1": {"m5.large"},
}

// serveEC2 speaks EC2's protocol, two items to a page. A call for which refuse
// gives an error code gets that error.
func serveEC2(t *testing.T, refuse func(call) string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
		scope := strings.Split(credential, "/")
		c := call{r.FormValue("Action"), scope[2], scope[0]}
		if code := refuse(c); code != "" {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprintf(w, "<Response><Errors><Error><Code>%s</Code><Message>no</Message></Error></Errors></Response>", code)
			return
		}
		set, items := answerTo(c, r.FormValue("LocationType"))
		from, _ := strconv.Atoi(r.FormValue("NextToken"))
		next := ""
		items = items[from:]
		if len(items) > 2 && c.action != "DescribeRegions" {
			items = items[:2]
			next = fmt.Sprintf("<nextToken>%d</nextToken>", from+2)
		}
		_, _ = fmt.Fprintf(w, "<%sResponse><%s>%s</%[2]s>%[4]s</%[1]sResponse>", c.action, set, strings.Join(items, ""), next)
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
}

func answerTo(c call, locationType string) (set string, items []string) {
	if c.action == "DescribeRegions" {
		for region, status := range map[string]string{"us-east-1": "opt-in-not-required", "eu-west-1": "opted-in", "ap-east-1": "not-opted-in"} {
			items = append(items, fmt.Sprintf("<item><regionName>%s</regionName><optInStatus>%s</optInStatus></item>", region, status))
		}
		return "regionInfo", items
	}
	for _, name := range regionTypes[c.region] {
		if c.action == "DescribeInstanceTypes" {
			items = append(items, "<item><instanceType>"+name+"</instanceType><vCpuInfo><defaultVCpus>2</defaultVCpus></vCpuInfo>"+
				"<memoryInfo><sizeInMiB>8192</sizeInMiB></memoryInfo><processorInfo><supportedArchitectures><item>i386</item>"+
				"<item>x86_64</item></supportedArchitectures></processorInfo></item>")
			continue
		}
		suffixes := []string{""}
		if locationType == "availability-zone" {
			suffixes = []string{"a"}
			if name == "m5.large" {
				suffixes = []string{"a", "b", "-nyc-1a"}
			}
		}
		for _, suffix := range suffixes {
			items = append(items, "<item><instanceType>"+name+"</instanceType><location>"+c.region+suffix+"</location></item>")
		}
	}
	if c.action == "DescribeInstanceTypes" {
		return "instanceTypeSet", items
	}
	return "instanceTypeOfferingSet", items
}

func never(call) string { return "" }

func command(ctx context.Context, args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = run(ctx, args, &out, &errs)
	return code, out.String(), errs.String()
}
