package refresh

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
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

// reply is a page that the fake EC2 is about to send.
type reply struct {
	call
	http.ResponseWriter
	request *http.Request
	// list is types, region or availability-zone, and from the index of the page's first item.
	list string
	from int
	// attempt counts the requests for this page.
	attempt   int
	set, next string
	items     []string
	isSent    bool
}

func (r *reply) body() string {
	next := ""
	if r.next != "" {
		next = "<nextToken>" + r.next + "</nextToken>"
	}
	return fmt.Sprintf("<%sResponse><%s>%s</%[2]s>%[4]s</%[1]sResponse>", r.action, r.set, strings.Join(r.items, ""), next)
}

func (r *reply) send(body string) {
	r.isSent = true
	_, _ = io.WriteString(r, body)
}

// serveFaulty speaks EC2's protocol, two items to a page. fault may change a reply, or send another.
func serveFaulty(t *testing.T, fault func(*reply)) {
	var mu sync.Mutex
	attempts := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r := replyTo(w, request)
		page := fmt.Sprint(r.call, r.list, r.from)
		mu.Lock()
		attempts[page]++
		r.attempt = attempts[page]
		mu.Unlock()
		fault(r)
		if !r.isSent {
			r.send(r.body())
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
}

func replyTo(w http.ResponseWriter, request *http.Request) *reply {
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), "Credential=")
	scope := strings.Split(credential, "/")
	r := &reply{call: call{request.FormValue("Action"), scope[2], scope[0]}, ResponseWriter: w, request: request}
	r.list = cmp.Or(request.FormValue("LocationType"), "types")
	r.from, _ = strconv.Atoi(request.FormValue("NextToken"))
	r.set, r.items = answerTo(r.call, r.list)
	r.items = r.items[min(r.from, len(r.items)):]
	if len(r.items) > 2 && r.action != "DescribeRegions" {
		r.items = r.items[:2]
		r.next = strconv.Itoa(r.from + 2)
	}
	return r
}

// serveEC2 answers a call for which refuse gives an error code with that error.
func serveEC2(t *testing.T, refuse func(call) string) {
	serveFaulty(t, func(r *reply) {
		if code := refuse(r.call); code != "" {
			r.WriteHeader(http.StatusBadRequest)
			r.send("<Response><Errors><Error><Code>" + code + "</Code><Message>no</Message></Error></Errors></Response>")
		}
	})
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
