package kubelet

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/klog/v2"
)

type object = map[string]any

// input is what a user gives one bootstrap provider.
type input struct {
	provider provider
	flags    map[string]string
	config   object
}

// provider imitates one, from its source: where a manifest has the settings, and how they reach the kubelet.
type provider struct {
	kind string
	spec func(in input) object
	// base is the part of the image's config that bears on the kubelet's checks.
	base object
	// splits says that the command line is cut at spaces, and strips that a name may have its dashes.
	splits, strips bool
	// configFrom is the first minor version with which it takes a config. dropIn says that this is a file of its own.
	configFrom int
	dropIn     bool
}

const never = 1000

var eksConfig = object{
	"cgroupRoot": "/", "serializeImagePulls": false, "serverTLSBootstrap": true, "kubeReserved": object{"cpu": "70m"},
	"featureGates": object{"RotateKubeletServerCertificate": true}, "kubeReservedCgroup": "/runtime", "systemReservedCgroup": "/system",
}

var rancherConfig = object{"serializeImagePulls": false}

var talosConfig = object{
	"cgroupRoot": "/", "serializeImagePulls": false, "systemReserved": object{"cpu": "50m"},
	"shutdownGracePeriod": "30s", "shutdownGracePeriodCriticalPods": "10s",
}

var providers = []provider{
	{kind: "KubeadmConfig", splits: true, spec: func(in input) object {
		var arguments []object
		for _, name := range in.names() {
			arguments = append(arguments, object{"name": name, "value": in.flags[name]})
		}
		join := object{"nodeRegistration": object{"kubeletExtraArgs": arguments}, "patches": object{"directory": "/patches"}}
		return object{"joinConfiguration": join, "files": in.file("/patches/kubeletconfiguration+merge.json")}
	}},
	{kind: "EKSConfig", splits: true, base: eksConfig, configFrom: never, spec: func(in input) object {
		return object{"kubeletExtraArgs": in.flags}
	}},
	{kind: "NodeadmConfig", splits: true, base: eksConfig, configFrom: 30, dropIn: true, spec: func(in input) object {
		return object{"kubelet": object{"flags": in.pairs("--"), "config": in.config}}
	}},
	{kind: "RKE2Config", strips: true, base: rancherConfig, configFrom: 32, dropIn: true, spec: func(in input) object {
		agent := object{"kubelet": object{"extraArgs": in.pairs("")}}
		return object{"agentConfig": agent, "files": in.file("/var/lib/rancher/rke2/agent/etc/kubelet.conf.d/50-own.conf")}
	}},
	{kind: "KThreesConfig", strips: true, base: rancherConfig, configFrom: 32, dropIn: true, spec: func(in input) object {
		agent := object{"kubeletArgs": in.pairs("")}
		return object{"agentConfig": agent, "files": in.file("/var/lib/rancher/k3s/agent/etc/kubelet.conf.d/50-own.conf")}
	}},
	{kind: "K0sWorkerConfig", splits: true, configFrom: never, spec: func(in input) object {
		return object{"args": []string{`--kubelet-extra-args="` + strings.Join(in.pairs("--"), " ") + `"`}}
	}},
	{kind: "TalosConfig", base: talosConfig, spec: func(in input) object {
		patch := object{"machine": object{"kubelet": object{"extraArgs": in.flags, "extraConfig": in.config}}}
		return object{"strategicPatches": []string{toJSON(patch)}}
	}},
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // it holds only maps, lists and scalars
	return string(text)
}

func (in input) names() []string { return slices.Sorted(maps.Keys(in.flags)) }

func (in input) pairs(dashes string) (pairs []string) {
	for _, name := range in.names() {
		pairs = append(pairs, dashes+name+"="+in.flags[name])
	}
	return pairs
}

func (in input) file(path string) []object {
	if len(in.config) == 0 {
		return nil
	}
	return []object{{"path": path, "content": configFile(in.config)}}
}

func configFile(fields ...object) string {
	config := object{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
	for _, f := range fields {
		maps.Copy(config, f)
	}
	return toJSON(config)
}

// klogFlags are kept by RKE2, all but the level.
var klogFlags = func() *flag.FlagSet {
	flags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(flags)
	return flags
}()

// start gives the files and the command line that the provider would start the kubelet with.
func (in input) start() (files map[string]string, args []string) {
	base := maps.Clone(in.provider.base)
	if _, namesCPUs := in.flags["reserved-cpus"]; namesCPUs && in.provider.kind == "EKSConfig" {
		delete(base, "kubeReservedCgroup")
		delete(base, "systemReservedCgroup")
	}
	files = map[string]string{"config.json": configFile(base, in.config)}
	args = []string{"--config=" + Folder + "/config.json"}
	if in.provider.dropIn && len(in.config) > 0 {
		files = map[string]string{"config.json": configFile(base), "config.d/own.conf": configFile(in.config)}
		args = append(args, "--config-dir="+Folder+"/config.d")
	}
	for _, pair := range in.pairs("") {
		if in.provider.strips {
			pair = strings.TrimPrefix(pair, "--")
		}
		name, _, _ := strings.Cut(strings.ReplaceAll(pair, "-", "_"), "=")
		if in.provider.kind == "RKE2Config" && name != "v" && klogFlags.Lookup(name) != nil {
			continue
		}
		if in.provider.splits {
			args = append(args, strings.Fields("--"+pair)...)
		} else {
			args = append(args, "--"+pair)
		}
	}
	return files, args
}

const group = `apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: w}
spec:
  clusterName: c
  template:
    spec:
      clusterName: c
      version: v%s
      bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: %sTemplate, name: w}}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: w}
spec: {template: {spec: {instanceType: m5.large, iamInstanceProfile: nodes, %s}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: %[2]sTemplate
metadata: {name: w}
spec: {template: {spec: %[4]s}}
`

func (in input) manifests(kubelet release) string {
	image := ""
	if in.provider.kind == "NodeadmConfig" {
		image = "ami: {eksLookupType: AmazonLinux2023}, cloudInit: {insecureSkipSecretsManager: true}"
	}
	return fmt.Sprintf(group, kubelet.version, in.provider.kind, image, toJSON(in.provider.spec(in)))
}
