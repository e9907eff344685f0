package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	infrav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
)

// cloud stands in for AWS on loopback. It has one account at a time.
type cloud struct {
	server  *httptest.Server
	lock    sync.Mutex
	account account
}

// account is what one launch finds in AWS, and leaves there.
type account struct {
	vpcTags infrav1.Tags
	subnets []subnet
	// template is the launch template's data, and request what was accepted for launch.
	template url.Values
	request  *request
}

// errEnough ends a reconciliation whose remainder says nothing about a launch.
var errEnough = errors.New("the stand-in goes no further")

// startCloud points every client at the stand-in. CAPA's resolvers pass AWS_ENDPOINT_URL on to the SDK's own.
func startCloud() *cloud {
	c := &cloud{}
	c.server = httptest.NewServer(c)
	os.Clearenv()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": c.server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": region, "AWS_MAX_ATTEMPTS": "1",
		"HTTP_PROXY": c.server.URL, "HTTPS_PROXY": c.server.URL, // so that a client which looks elsewhere still ends here
		"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		must(os.Setenv(name, value))
	}
	return c
}

func (c *cloud) with(use func(*account)) {
	c.lock.Lock()
	defer c.lock.Unlock()
	use(&c.account)
}

// ServeHTTP tells the service by the scope of the request's signature.
func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scope := strings.Split(r.Header.Get("Authorization"), "/")
	if len(scope) < 4 {
		log.Fatalf("a request for %s is not signed for the stand-in", r.Host)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	switch service := scope[3]; {
	case scope[2] != region && service != "iam":
		refuseInXML(w, errors.New("there is no such region"))
	case service == "s3": // it takes any object
	case service == "ec2", service == "autoscaling", service == "iam":
		c.account.serveXML(w, r, service)
	default:
		c.account.serveJSON(w, r)
	}
}

func (a *account) serveXML(w http.ResponseWriter, r *http.Request, service string) {
	action := r.FormValue("Action")
	body, err := a.answer(action, r.Form)
	switch {
	case err != nil:
		refuseInXML(w, err)
	case service == "ec2":
		_, _ = fmt.Fprintf(w, "<Response>%s</Response>", body)
	default:
		_, _ = fmt.Fprintf(w, "<Response><%[1]sResult>%[2]s</%[1]sResult></Response>", action, body)
	}
}

// refuseInXML writes the error in both places, as EC2 and as Auto Scaling do.
func refuseInXML(w http.ResponseWriter, err error) {
	fault := "<Error><Code>StandIn</Code><Message>" + html.EscapeString(err.Error()) + "</Message></Error>"
	w.WriteHeader(http.StatusBadRequest)
	_, _ = fmt.Fprintf(w, "<Response><Errors>%[1]s</Errors>%[1]s</Response>", fault)
}

// answer gives an empty success for an action that it does not name.
func (a *account) answer(action string, form url.Values) (string, error) {
	switch action {
	case "DescribeInstanceTypes":
		return describeType(form.Get("InstanceType.1"))
	case "DescribeImages":
		return describeImage(form), nil
	case "GetRole":
		return "<Role><Arn>arn:aws:iam::000000000000:role/nodes</Arn><RoleName>nodes</RoleName></Role>", nil
	case "AllocateHosts":
		return "<hostIdSet><item>h-0123456789abcdef0</item></hostIdSet>", nil
	case "CreateLaunchTemplate":
		a.template = below(form, "LaunchTemplateData.")
		return "<launchTemplate><launchTemplateId>lt-1</launchTemplateId></launchTemplate>", refusalOfUserData(a.template)
	case "RunInstances":
		return "", a.runInstance(form)
	case "CreateAutoScalingGroup":
		return "", a.createGroup(form)
	}
	return a.answerOnNetwork(action, form)
}

// serveJSON is for SSM, Secrets Manager and EKS.
func (a *account) serveJSON(w http.ResponseWriter, r *http.Request) {
	var input struct {
		Name string
		nodegroup
	}
	if r.Method == http.MethodGet { // DescribeNodegroup
		w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
		w.WriteHeader(http.StatusNotFound)
		return
	}
	output := object{}
	err := json.NewDecoder(r.Body).Decode(&input)
	switch {
	case err != nil:
	case strings.HasSuffix(r.URL.Path, "/node-groups"):
		err = a.createNodegroup(input.nodegroup)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetParameter"):
		var id string
		id, err = imageOfParameter(input.Name)
		output["Parameter"] = object{"Value": id}
	}
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		output = object{"__type": "StandIn", "message": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(output)
}

// below gives the parameters that have a prefix, without it.
func below(form url.Values, prefix string) url.Values {
	inner := url.Values{}
	for key, values := range form {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			inner[rest] = values
		}
	}
	return inner
}

// listed gives the values of a numbered parameter, whose name is a format.
func listed(form url.Values, name string) (values []string) {
	for i := 1; form.Has(fmt.Sprintf(name, i)); i++ {
		values = append(values, form.Get(fmt.Sprintf(name, i)))
	}
	return values
}

func filter(form url.Values, name string) []string {
	i := slices.Index(listed(form, "Filter.%d.Name"), name)
	return listed(below(form, fmt.Sprintf("Filter.%d.", i+1)), "Value.%d")
}
