package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// No code of AWS's runs here. This file imitates the limits that AWS documents, on the requests that CAPA makes.

// request is the node that AWS was asked for.
type request struct {
	Types, Zones []string
	// RootGiB is empty where the image decides.
	RootGiB string
	Spot    bool
}

// architectures has the account's instance types. None has an EFA, or is sold as a capacity block.
var architectures = map[string]string{
	"m5.large": "x86_64", "c5.large": "x86_64", "c5.xlarge": "x86_64", "t3.medium": "x86_64", "m6g.large": "arm64",
}

func describeType(name string) (string, error) {
	const format = "<instanceTypeSet><item><processorInfo><supportedArchitectures><item>%s</item>" +
		"</supportedArchitectures></processorInfo></item></instanceTypeSet>"
	if architectures[name] == "" {
		return "", errors.New("there is no such type")
	}
	return fmt.Sprintf(format, architectures[name]), nil
}

// describeImage finds any image. EKS's have 20 GiB, and the others the least that CAPA's schema allows.
func describeImage(form url.Values) string {
	const format = "<imagesSet><item><imageId>ami-%s</imageId><creationDate>2026-01-01T00:00:00.000Z</creationDate>" +
		"<rootDeviceName>/dev/root</rootDeviceName><blockDeviceMapping><item><ebs><volumeSize>%d</volumeSize></ebs></item>" +
		"</blockDeviceMapping></item></imagesSet>"
	size := 8
	if strings.HasPrefix(form.Get("ImageId.1"), "ami-eks-") {
		size = 20
	}
	return fmt.Sprintf(format, strings.Join(filter(form, "architecture"), ""), size)
}

func imageOfParameter(name string) (string, error) {
	steps := strings.Split(strings.TrimPrefix(name, "/aws/service/eks/optimized-ami/"), "/")
	if steps[1] != "amazon-linux-2023" && version.MustParseGeneric(steps[0]).Minor() > 32 {
		return "", errors.New("there is no such image")
	}
	if strings.Contains(name, "arm64") {
		return "ami-eks-arm64", nil
	}
	return "ami-eks-x86_64", nil
}

func refusalOfIPv6Block(text string) error {
	block, _ := netip.ParsePrefix(text)
	if text != "" && (!block.Addr().Is6() || block.Bits() < 44 || block.Bits() > 64) {
		return errors.New("this is no IPv6 block for a subnet")
	}
	return nil
}

func refusalOfUserData(data url.Values) error {
	decoded, err := base64.StdEncoding.DecodeString(data.Get("UserData"))
	if len(decoded) > 16384 {
		return fmt.Errorf("the user data has %d bytes", len(decoded))
	}
	return err
}

// requestOf reads what RunInstances and a launch template share.
func requestOf(data url.Values) request {
	r := request{Types: data["InstanceType"], Spot: data.Get("InstanceMarketOptions.MarketType") == "spot"}
	if data.Get("BlockDeviceMapping.1.DeviceName") == "/dev/root" {
		r.RootGiB = data.Get("BlockDeviceMapping.1.Ebs.VolumeSize")
	}
	return r
}

// accept records a request that EC2 could fill.
func (a *account) accept(r request, image string, subnets []string) error {
	imageArchitecture := regexp.MustCompile(`(?i)x86_64|arm_?64`).FindString(image)
	for _, name := range r.Types {
		if architectures[name] == "" {
			return errors.New("there is no such type")
		}
		if imageArchitecture != "" && strings.HasPrefix(imageArchitecture, "x") != (architectures[name] == "x86_64") {
			return errors.New("the image is for another architecture")
		}
	}
	for _, id := range subnets {
		r.Zones = append(r.Zones, a.zoneOf(id))
	}
	switch {
	case r.Types == nil:
		return errors.New("no type is named")
	case image == "" || slices.Contains(r.Zones, ""):
		return errors.New("an id is empty")
	}
	a.request = &r
	return errEnough
}

func (a *account) runInstance(form url.Values) error {
	r := requestOf(form)
	partition, _ := strconv.Atoi(form.Get("Placement.PartitionNumber"))
	switch {
	case form.Get("NetworkInterface.1.InterfaceType") == "efa":
		return errors.New("the type has no EFA")
	case r.Spot && form.Get("Placement.Tenancy") == "host":
		return errors.New("spot instances do not run on hosts")
	case partition > 7:
		return errors.New("there is no such partition")
	}
	if err := cmp.Or(refusalOfUserData(form), refusalOfMarket(form)); err != nil {
		return err
	}
	return a.accept(r, form.Get("ImageId"), form["NetworkInterface.1.SubnetId"])
}

func refusalOfMarket(data url.Values) error {
	if data.Get("InstanceMarketOptions.MarketType") == "capacity-block" {
		return errors.New("the type is not sold as a capacity block")
	}
	return nil
}

func (a *account) createGroup(form url.Values) error {
	r := requestOf(a.template)
	policy := below(form, "MixedInstancesPolicy.")
	if overrides := listed(policy, "LaunchTemplate.Overrides.member.%d.InstanceType"); overrides != nil {
		r.Types = overrides
	}
	if share, err := strconv.Atoi(policy.Get("InstancesDistribution.OnDemandPercentageAboveBaseCapacity")); err == nil && share < 100 {
		r.Spot = true
	}
	if err := refusalOfMarket(a.template); err != nil {
		return err
	}
	return a.accept(r, a.template.Get("ImageId"), strings.Split(form.Get("VPCZoneIdentifier"), ", "))
}

// nodegroup is the input of EKS's CreateNodegroup.
type nodegroup struct {
	AMIType, CapacityType        string
	InstanceTypes, Subnets       []string
	DiskSize                     *int
	LaunchTemplate, RemoteAccess object
	Labels                       map[string]string
	Taints                       []struct{ Key, Value string }
	ScalingConfig                struct{ MinSize, MaxSize, DesiredSize *int }
}

func (a *account) createNodegroup(g nodegroup) error {
	r, image := requestOf(a.template), a.template.Get("ImageId")
	if g.LaunchTemplate == nil {
		r, image = request{Types: g.InstanceTypes, RootGiB: "20"}, g.AMIType
	}
	if strings.HasPrefix(image, "WINDOWS") {
		r.RootGiB = "50"
	}
	if g.DiskSize != nil {
		r.RootGiB = strconv.Itoa(*g.DiskSize)
	}
	if len(r.Types) == 0 || r.Types[0] == "" {
		r.Types = []string{"t3.medium"}
	}
	switch size := g.ScalingConfig; {
	case size.MaxSize != nil && (*size.MaxSize < 1 || *size.DesiredSize > *size.MaxSize || *size.DesiredSize < *size.MinSize):
		return errors.New("the sizes disagree")
	case g.AMIType != "" && (g.AMIType == "CUSTOM") != (g.LaunchTemplate != nil):
		return errors.New("CUSTOM goes with an image of the user's own, and no other type does")
	case g.LaunchTemplate != nil && (g.RemoteAccess != nil || r.Spot):
		return errors.New("a launch template goes with neither remote access nor spot")
	case g.DiskSize != nil && *g.DiskSize < 20 && strings.HasPrefix(image, "AL2023"):
		return errors.New("the disk is smaller than the snapshot")
	}
	if err := cmp.Or(refusalOfMarket(a.template), g.refusalOfLabelsAndTaints()); err != nil {
		return err
	}
	r.Spot = g.CapacityType == "SPOT"
	return a.accept(r, image, g.Subnets)
}

const eksWord = `[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?`

var (
	eksKey      = regexp.MustCompile(`^([a-z0-9.-]+/)?` + eksWord + `$`)
	eksValue    = regexp.MustCompile(`^` + eksWord + `$`)
	eksReserved = regexp.MustCompile(`^(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)/`)
)

func (g nodegroup) refusalOfLabelsAndTaints() error {
	isValid := func(key, value string) bool {
		return eksKey.MatchString(key) && eksValue.MatchString(value) && max(len(key), len(value)) <= 63
	}
	for key, value := range g.Labels {
		if !isValid(key, value) || eksReserved.MatchString(key) {
			return errors.New("a label is not valid")
		}
	}
	for _, taint := range g.Taints {
		if !isValid(taint.Key, cmp.Or(taint.Value, "none")) {
			return errors.New("a taint is not valid")
		}
	}
	return nil
}
