package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/aws/amazon-vpc-cni-k8s/pkg/vpc"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/kubernetes-sigs/aws-ebs-csi-driver/pkg/cloud/limits"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

// published gives what the tables say of each name that both the SDK and the CNI list.
// Either alone has names that EC2 does not sell.
func published() map[string]catalog.InstanceType {
	withVolumes := limits.KnownInstanceTypes()
	entries := map[string]catalog.InstanceType{}
	for _, listed := range types.InstanceType("").Values() {
		name := string(listed)
		network, ok := vpc.GetInstance(name)
		if !ok {
			continue
		}
		t := withNetwork(name, network)
		if slices.Contains(withVolumes, name) { // for any other, the driver gives a default
			t.EBSAttachments, t.EBSLimit = limits.GetVolumeLimits(name)
		}
		entries[name] = t
	}
	return entries
}

func withNetwork(name string, network vpc.InstanceTypeLimits) catalog.InstanceType {
	t := catalog.InstanceType{
		Name:              name,
		NetworkCards:      len(network.NetworkCards),
		NetworkInterfaces: network.ENILimit,
		IPv4PerInterface:  network.IPv4Limit,
	}
	switch {
	case network.IsBareMetal:
		t.Hypervisor = "none"
	case network.HypervisorType != "unknown":
		t.Hypervisor = network.HypervisorType
	}
	return t
}

var modules = []struct{ title, path string }{
	{"the EC2 SDK", "github.com/aws/aws-sdk-go-v2/service/ec2"},
	{"the VPC CNI", "github.com/aws/amazon-vpc-cni-k8s"},
	{"the EBS CSI driver", "github.com/kubernetes-sigs/aws-ebs-csi-driver"},
}

// releases names the modules that this program was built with.
func releases() (string, error) {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "", errors.New("the program has no record of its modules")
	}
	var names []string
	for _, module := range modules {
		i := slices.IndexFunc(build.Deps, func(m *debug.Module) bool { return m.Path == module.path })
		if i < 0 {
			return "", fmt.Errorf("the program has no record of %s", module.path)
		}
		names = append(names, module.title+" "+build.Deps[i].Version)
	}
	return strings.Join(names, ", "), nil
}
