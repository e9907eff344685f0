package fit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

func TestPodsAreFoundInAnyResource(t *testing.T) {
	const template = "template: {spec: {" + idle + "}}"
	for workloads, want := range map[string]string{
		resource("v1", "Pod", "name: a, namespace: ns", "spec: {"+idle+"}"):                                                                        "Pod ns/a spec",
		resource("batch/v1", "Job", "name: a", "spec: {"+template+"}"):                                                                             "Job /a spec.template.spec",
		resource("batch/v1", "CronJob", "name: a", "spec: {jobTemplate: {spec: {"+template+"}}}"):                                                  "CronJob /a spec.jobTemplate.spec.template.spec",
		resource("v1", "PodTemplate", "name: a", template):                                                                                         "PodTemplate /a template.spec",
		resource("x.io/v1", "Ray", "name: a", "spec: {head: {"+idle+"}, workers: [{"+idle+"}], names: {containers: [a]}, none: {containers: []}}"): "Ray /a spec.head, Ray /a spec.workers[0]",
	} {
		var got []string
		for _, w := range answerTo(t, workloads, m5(sized).String(), fit.Options{}).Workloads {
			got = append(got, fmt.Sprintf("%s %s/%s %s", w.Kind, w.Namespace, w.Name, w.Field))
		}
		same(t, workloads, strings.Join(got, ", "), want)
	}
}

func TestAWorkloadThatCannotBeJudgedIsRefusedAtItsField(t *testing.T) {
	const noQuantity = ` (in.yaml:2): "2GB" is not a quantity, such as 500m or 2Gi`
	mounting := pod(idle + ", volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]")
	volume := func(required string) string {
		return resource("v1", "PersistentVolume", "name: v", "spec: {claimRef: {name: c}, nodeAffinity: {required: "+required+"}}")
	}
	emptyClass := storageClass("name: s", "allowedTopologies: [{matchLabelExpressions: [{key: a}]}]")
	for workloads, want := range map[string]string{
		daemon(idle): "the workload has no pod",
		resource("apps/v1", "ControllerRevision", "name: a", ""):                                                "the workload has no pod; no pod template in ControllerRevision a",
		resource("apps/v1", "Deployment", "name: a", ""):                                                        "Deployment a spec.template.spec (in.yaml:2): the pod has no containers",
		resource("batch/v1", "Job", "name: a", ""):                                                              "Job a spec.template.spec (in.yaml:2): the pod has no containers",
		pod(idle + ", nodeSelector: [a]"):                                                                       "Pod p spec (in.yaml:2): not a pod's spec",
		pod(idle + ", " + idle):                                                                                 `Pod p (in.yaml:2): the key "containers" is already on line 2`,
		pod(requesting("memory: 2GB")):                                                                          "Pod p spec.containers[0].resources.requests.memory" + noQuantity,
		pod(idle + ", initContainers: [{resources: {limits: {memory: 2GB}}}]"):                                  "Pod p spec.initContainers[0].resources.limits.memory" + noQuantity,
		pod(idle + ", overhead: {memory: 2GB}"):                                                                 "Pod p spec.overhead.memory" + noQuantity,
		affinity("{matchExpressions: [{key: a, operator: Near}]}"):                                              "Pod p spec.affinity.nodeAffinity (in.yaml:2): ",
		mounting + volume("[a]"):                                                                                "PersistentVolume v spec.nodeAffinity.required (in.yaml:4): ",
		mounting + volume("{nodeSelectorTerms: [{matchExpressions: [{key: a}]}]}"):                              "PersistentVolume v spec.nodeAffinity.required (in.yaml:4): ",
		pod(idle+", volumes: [{ephemeral: {volumeClaimTemplate: {spec: {storageClassName: s}}}}]") + emptyClass: "StorageClass s allowedTopologies (in.yaml:4): ",
	} {
		if _, err := try(t, workloads, m5(sized).String(), fit.Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s got %v\nwant %s", workloads, err, want)
		}
	}
}

// The API server copies a limit to a missing request, and the scheduler's PodRequests adds them up.
func TestRequestsAreThoseThatTheSchedulerSees(t *testing.T) {
	const one = "containers: [{name: a, resources: {requests: {cpu: 1}, limits: {cpu: 9, memory: 1Gi}}}]"
	for spec, want := range map[string]string{
		one:                  `{"cpu":"1","memory":"1Gi"}`,
		requesting("cpu: ~"): `{"cpu":"0"}`,
		one + ", initContainers: [{name: i, resources: {limits: {cpu: 3}}}]":                        `{"cpu":"3","memory":"1Gi"}`,
		one + ", initContainers: [{name: i, restartPolicy: Always, resources: {limits: {cpu: 3}}}]": `{"cpu":"4","memory":"1Gi"}`,
		requesting("cpu: 1") + ", resources: {limits: {cpu: 9, memory: 2Gi}}":                       `{"cpu":"1","memory":"2Gi"}`,
	} {
		requests, _ := json.Marshal(answerTo(t, pod(spec), m5(sized).String(), fit.Options{}).Workloads[0].Requests)
		same(t, spec, string(requests), want)
	}
}

func TestWhatIsNotEvaluatedIsListed(t *testing.T) {
	ports := func(port string) string { return "containers: [{name: a, ports: [{" + port + "}]}]" }
	for spec, want := range map[string]string{
		ports("containerPort: 80") + ", affinity: {}":                                 "",
		ports("hostPort: 80"):                                                         "host ports",
		ports("containerPort: 80") + ", hostNetwork: true":                            "host ports",
		idle + ", affinity: {podAffinity: {}}":                                        "pod affinity",
		idle + ", affinity: {podAntiAffinity: {}}":                                    "pod anti-affinity",
		idle + ", topologySpreadConstraints: [{topologyKey: a}]":                      "topology spread",
		idle + ", volumes: [{awsElasticBlockStore: {}}, {awsElasticBlockStore: {}}]":  "volumes",
		idle + ", priorityClassName: low":                                             "the priority of low",
		idle + ", priorityClassName: system-node-critical, volumes: [{emptyDir: {}}]": "",
		idle + ", resourceClaims: [{name: a}]":                                        "resource claims",
		idle + ", runtimeClassName: a":                                                "the runtime class's overhead and scheduling",
		idle + ", nodeName: a, schedulingGates: [{name: a}]":                          "nodeName, scheduling gates",
	} {
		same(t, spec, strings.Join(answerTo(t, pod(spec), m5(sized).String(), fit.Options{}).Workloads[0].NotEvaluated, ", "), want)
	}
}

// The autoscaler's --expendable-pods-priority-cutoff is -10.
func TestAnExpendablePodWakesNothing(t *testing.T) {
	const expendable = "no | priority: -11 is below -10, so no group scales up for the pod => raise the pod's priority to -10 or more"
	class := func(name, rest string) string {
		return resource("scheduling.k8s.io/v1", "PriorityClass", "name: "+name, rest)
	}
	classes := class("low", "value: -11, globalDefault: true") + class("high", "value: -10")
	g := m5(sized).String()
	eachQuestion(t, fit.Options{}, map[string]question{
		"its own":         {pod(idle + ", priority: -11"), g, expendable},
		"over its class":  {pod(idle+", priority: -10, priorityClassName: low") + classes, g, "yes"},
		"the default":     {pod(idle) + classes, g, expendable},
		"under its class": {pod(idle+", priorityClassName: high") + classes, g, "yes"},
		"no default":      {pod(idle) + class("low", "value: -11"), g, "yes"},
	})
}

func storageClass(metadata, rest string) string {
	return resource("storage.k8s.io/v1", "StorageClass", metadata, rest)
}

func TestAVolumeTiesAPodToItsZone(t *testing.T) {
	const zone, waits = "topology.ebs.csi.aws.com/zone", "volumeBindingMode: WaitForFirstConsumer, "
	const elsewhere = ": needs " + zone + ` In us-east-1b, has "us-east-1a" => keep a group to `
	const ofVolume = "no | volume v" + elsewhere + "the zone of the volume v, with the label that it asks for"
	const ofClass = "no | claim c" + elsewhere + "a zone that StorageClass s allows"
	const inB = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + zone + ", operator: In, values: [us-east-1b]}]}]}}"
	const allowsB = "allowedTopologies: [{matchLabelExpressions: [{key: " + zone + ", values: [us-east-1b]}]}]"
	const byDefault = `name: s, annotations: {storageclass.kubernetes.io/is-default-class: "true"}`
	p := pod(idle + ", volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]")
	claim := func(namespace, spec string) string {
		return resource("v1", "PersistentVolumeClaim", "name: c, "+namespace, "spec: {"+spec+"}")
	}
	volume := func(spec string) string { return resource("v1", "PersistentVolume", "name: v", "spec: {"+spec+"}") }
	g := m5(sized)
	g.MachineSpec = "failureDomain: us-east-1a"
	for name, c := range map[string]struct{ workloads, want, unseen string }{
		"bound by name":          {p + claim("", "volumeName: v") + volume(inB), ofVolume, ""},
		"in the default one":     {p + claim("namespace: default", "volumeName: v") + volume(inB), ofVolume, ""},
		"by its claimRef":        {p + claim("", "") + volume("claimRef: {name: c, namespace: default}, "+inB), ofVolume, ""},
		"in any zone":            {p + claim("", "volumeName: v") + volume(""), "yes", ""},
		"another namespace's":    {p + claim("namespace: other", "volumeName: v") + volume(inB), "yes", "volumes"},
		"a volume not given":     {p + claim("", "volumeName: v"), "yes", "volumes"},
		"a new claim":            {p + claim("", "storageClassName: s") + storageClass("name: s", waits+allowsB), ofClass, ""},
		"of the default class":   {p + claim("", "") + storageClass(byDefault, waits+allowsB), ofClass, ""},
		"or of no class":         {p + claim("", `storageClassName: ""`) + storageClass(byDefault, waits+allowsB), "yes", "volumes"},
		"made at once":           {p + claim("", "") + storageClass(byDefault, allowsB), ofClass, "volumes"},
		"a class for every zone": {p + claim("", "") + storageClass(byDefault, waits), "yes", ""},
		"an ephemeral volume":    {pod(idle+", volumes: [{name: c, ephemeral: {volumeClaimTemplate: {spec: {}}}}]") + storageClass(byDefault, waits+allowsB), ofClass, ""},
	} {
		eachQuestion(t, fit.Options{}, map[string]question{name: {c.workloads, g.String(), c.want}})
		same(t, name, strings.Join(answerTo(t, c.workloads, g.String(), fit.Options{}).Workloads[0].NotEvaluated, ", "), c.unseen)
	}
}

func TestOfADumpOnlyWhatWaitsForANodeIsJudged(t *testing.T) {
	const template = "spec: {template: {spec: {" + idle + "}}}"
	dumped := func(metadata, spec, phase string) string {
		return resource("v1", "Pod", metadata, "spec: {"+idle+spec+"}, status: {phase: "+phase+"}")
	}
	others := resource("apps/v1", "Deployment", "name: uid, uid: u", template) + resource("apps/v1", "Deployment", "name: status", template+", status: {}") +
		resource("apps/v1", "Deployment", "name: new", template) + resource("apps/v1", "DaemonSet", "name: d, uid: u", template) + pod(idle)
	dump := others + dumped("name: waits", "", "Pending") + dumped("name: runs", "", "Running") + dumped("name: placed", ", nodeName: a", "Pending") +
		dumped("name: daemon, ownerReferences: [{kind: DaemonSet}]", "", "Pending") + dumped("name: done", "", "Succeeded")
	for _, c := range []struct {
		workloads string
		options   fit.Options
		want      string
	}{
		{dump, asIs, "new p waits [not waiting for a node: Deployment uid, Deployment status, Pod runs, Pod placed, Pod daemon and 1 more]"},
		{dump, fit.Options{}, "uid status new p waits runs placed daemon done []"},
		{others + resource("x.io/v1", "Run", "name: r", "status: {phase: Done}"), asIs, "uid status new p [no pod template in Run r]"},
	} {
		answer := answerTo(t, c.workloads, m5(sized).String(), c.options)
		got := ""
		for _, w := range answer.Workloads {
			got += w.Name + " "
		}
		same(t, "judged", got+fmt.Sprint(answer.PassedOver), c.want)
	}
}
