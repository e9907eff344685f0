//go:build integration

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

// podSpec gives a random pod, in flow style, open at the end for one more selector.
func (d dice) podSpec() string {
	resources := func() string {
		return fmt.Sprintf("resources: {%s: {cpu: %s, memory: %s%s}}", d.pick("requests", "requests", "limits"),
			d.pick("100m", "100m", "500m", "900m", "1850m", "1920m"), d.pick("256Mi", "256Mi", "1Gi", "3500Mi", "7Gi"),
			d.pick("", "", "", ", ephemeral-storage: 5Gi", ", ephemeral-storage: 19Gi"))
	}
	requirement := func() string {
		return "{matchExpressions: [" + d.pick("{key: kubernetes.io/arch, operator: In, values: [arm64]}", "{key: team, operator: NotIn, values: [ml]}",
			"{key: team, operator: Exists}", "{key: tier, operator: Gt, values: ['1']}", "{key: tier, operator: DoesNotExist}") + "]}"
	}
	return "containers: [{name: a, image: a, " + resources() + "}" +
		d.pick("", "", "", ", {name: b, image: b, "+resources()+"}", ", {name: b, image: b, resources: {limits: {nvidia.com/gpu: 1}}}") + "], " +
		"initContainers: [" + d.pick("", d.some("{name: c, image: c, "+resources()+"}", "{name: d, image: d, restartPolicy: Always, "+resources()+"}")) + "], " +
		"tolerations: [" + d.some("{key: t, operator: Exists}", "{key: u, value: '1', effect: NoExecute}", "{key: u, value: '2'}") + "], " +
		d.pick("", "", "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+
			requirement()+d.pick("", ", "+requirement())+"]}}}, ") +
		"nodeSelector: {" + d.pick("", "", "", "", "team: ml, ", "kubernetes.io/os: linux, ")
}

// pair is a pod, and a node that only it can go to.
type pair struct {
	name, pod, daemon string
	node              imaginaryNode
	fits              bool
}

// realNode reads what explain says would boot.
func realNode(t *testing.T, manifests string) imaginaryNode {
	var explained struct {
		Groups []struct {
			Values []struct{ Name, Capacity, Allocatable string }
			Labels []struct{ Key, Value string }
			Taints []taint
		}
	}
	must(t, json.Unmarshal([]byte(succeed(t, "", manifests, "capa-annotator", "explain", "-o", "json")), &explained))
	g := explained.Groups[0]
	values := map[string]string{}
	for _, v := range g.Values {
		switch v.Name {
		case "cpu", "memory", "disk":
			values[prefix+strings.Replace(v.Name, "disk", "ephemeral-disk", 1)] = v.Allocatable
		case "maxPods":
			values[prefix+v.Name] = v.Capacity
		case "nvidia.com/gpu":
			values[prefix+"gpu-type"], values[prefix+"gpu-count"] = v.Name, v.Capacity
		}
	}
	n := imagine(t, values)
	for _, label := range g.Labels {
		n.Labels[label.Key] = label.Value
	}
	n.Taints = g.Taints
	return n
}

// pairs gives a random pod on a random group's imagined node, and on its real one, with fit's answers.
func (d dice) pairs(t *testing.T, i int) []pair {
	manifests := strings.Replace(group("w", "rootVolume: {size: 20}, instanceType: "+d.pick("m5.large", "m6g.large", "c5.xlarge", "g5.xlarge", "t3.medium"),
		"EKSConfigTemplate", fmt.Sprintf("kubeletExtraArgs: {node-labels: %q, register-with-taints: %q%s}", d.some("team=ml", "tier=2"),
			d.pick("", d.some("t:NoSchedule", "u=1:NoExecute", "v:PreferNoSchedule")), d.pick("", "", "", ", max-pods: '2'"))),
		"  name: w\n", "  name: w\n  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '3'}\n", 1)
	pod := d.podSpec()
	daemon := "containers: [{name: a, image: a, resources: {requests: {cpu: 50m, memory: 200Mi}}}], " +
		d.pick("", "tolerations: [{operator: Exists}], ") + "nodeSelector: {" + d.pick("", "team: ml, ", "absent: label, ")
	workload := t.TempDir() + "/workload.yaml"
	write(t, workload, "{apiVersion: v1, kind: Pod, spec: {"+pod+"}}}\n---\n{apiVersion: apps/v1, kind: DaemonSet, spec: {template: {spec: {"+daemon+"}}}}}\n")

	var answer struct {
		Workloads []struct {
			Groups []struct{ Imagined, Real struct{ Fits bool } }
		}
	}
	mode := "--resources=" + d.pick("capacity", "allocatable")
	must(t, json.Unmarshal([]byte(execute(t, "", manifests, "capa-annotator", "fit", "-o", "json", "-f", workload, mode).stdout), &answer))
	judged := answer.Workloads[0].Groups[0]
	imagined := imagine(t, groupsIn(t, annotate(t, manifests, mode))["w"])
	// The autoscaler puts a kube-proxy on its imaginary node.
	imagined.Resources["cpu"] -= 100
	imagined.Resources["pods"] -= 1000
	return []pair{
		{fmt.Sprint("imagined-", i), pod, daemon, imagined, judged.Imagined.Fits},
		{fmt.Sprint("real-", i), pod, daemon, realNode(t, manifests), judged.Real.Fits},
	}
}

func (s *apiServer) createNode(t *testing.T, p pair) {
	resources := map[string]string{}
	taints := []map[string]string{}
	for name, thousandths := range p.node.Resources {
		resources[name] = fmt.Sprint(thousandths, "m")
	}
	for _, taint := range p.node.Taints {
		taints = append(taints, map[string]string{"key": taint.Key, "value": taint.Value, "effect": taint.Effect})
	}
	p.node.Labels["pair"] = p.name
	manifest, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"name": p.name, "labels": p.node.Labels}, "spec": map[string]any{"taints": taints},
		"status": map[string]any{"capacity": resources, "allocatable": resources},
	})
	must(t, err)
	s.create(t, "/api/v1/nodes", string(manifest))
}

// schedule creates a pod for each pair, and says which the scheduler placed.
func (s *apiServer) schedule(t *testing.T, pairs []pair, suffix string, spec func(pair) string) map[string]bool {
	const path = "/api/v1/namespaces/default/pods"
	for _, p := range pairs {
		s.create(t, path, fmt.Sprintf("metadata: {name: %s}\nspec: {%spair: %s}}", p.name+suffix, spec(p), p.name))
	}
	placed := map[string]bool{}
	testserver.Await(t, "the scheduler", func() bool {
		var pods corev1.PodList
		_, answer := s.request(t, http.MethodGet, path, "")
		must(t, json.Unmarshal(answer, &pods))
		for _, pod := range pods.Items {
			placed[pod.Name] = pod.Spec.NodeName != ""
			if len(pod.Status.Conditions) == 0 {
				return false
			}
		}
		return true
	})
	return placed
}

func TestIntegrationTheSchedulerAgreesWithFit(t *testing.T) {
	testserver.Need(t, "kube-scheduler")
	s := startAPIServer(t)
	d := dice{rand.New(rand.NewPCG(9, 10))}
	var pairs []pair
	for i := range 200 {
		pairs = append(pairs, d.pairs(t, i)...)
	}
	for _, p := range pairs {
		s.createNode(t, p)
	}
	address := testserver.FreeAddress(t)
	_, port, _ := strings.Cut(address, ":")
	testserver.Start(t, address, exec.Command("kube-scheduler", "--kubeconfig="+s.kubeconfig, "--leader-elect=false",
		"--bind-address=127.0.0.1", "--secure-port="+port, "--kube-api-qps=500", "--kube-api-burst=500"))

	s.schedule(t, pairs, "-daemon", func(p pair) string { return p.daemon })
	placed := s.schedule(t, pairs, "", func(p pair) string { return p.pod })
	fitting := 0
	for _, p := range pairs {
		if placed[p.name] != p.fits {
			t.Errorf("the scheduler says %v of %+v", placed[p.name], p)
		} else if p.fits {
			fitting++
		}
	}
	t.Logf("%d pairs, of which %d fit", len(pairs), fitting)
	if fitting < len(pairs)/5 || fitting > len(pairs)*4/5 {
		t.Error("too one-sided to show agreement")
	}
}
