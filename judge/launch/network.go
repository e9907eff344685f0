package main

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	infrav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
)

const region, localZone = "us-east-1", "us-east-1-nyc-1a"

var zones = []string{"us-east-1a", "us-east-1b", "us-east-1c", "us-east-1d", "us-east-1e", "us-east-1f", localZone}

type subnet struct {
	id, zone, block string
	tags            infrav1.Tags
}

// provide makes a subnet exist. It is public if its id says so, whatever the manifests say.
func (a *account) provide(id, zone string, tags infrav1.Tags) {
	if id == "" || a.zoneOf(id) != "" {
		return
	}
	if !slices.Contains(zones, zone) {
		zone = zones[0]
	}
	s := subnet{id, zone, fmt.Sprintf("10.99.%d.0/24", len(a.subnets)), infrav1.Tags{}}
	s.tags.Merge(tags)
	if strings.Contains(id, "public") {
		s.tags[infrav1.NameAWSClusterAPIRole] = infrav1.PublicRoleTagValue
	}
	a.subnets = append(a.subnets, s)
}

func (a *account) zoneOf(id string) string {
	if i := slices.IndexFunc(a.subnets, func(s subnet) bool { return s.id == id }); i >= 0 {
		return a.subnets[i].zone
	}
	return ""
}

func (a *account) answerOnNetwork(action string, form url.Values) (string, error) {
	const vpc = "<vpcId>%s</vpcId><state>available</state><cidrBlock>10.0.0.0/16</cidrBlock>%s"
	switch action {
	case "DescribeVpcs":
		if id := form.Get("VpcId.1"); id != "" {
			return "<vpcSet><item>" + fmt.Sprintf(vpc, html.EscapeString(id), ipv6Block("2001:db8::/56")+tagSet(a.vpcTags)) + "</item></vpcSet>", nil
		}
	case "CreateVpc":
		a.vpcTags = tagsIn(form)
		return "<vpc>" + fmt.Sprintf(vpc, "vpc-made", tagSet(a.vpcTags)) + "</vpc>", nil
	case "DescribeVpcAttribute":
		return "<enableDnsHostnames><value>true</value></enableDnsHostnames><enableDnsSupport><value>true</value></enableDnsSupport>", nil
	case "AssociateVpcCidrBlock":
		return "<cidrBlockAssociation><associationId>a</associationId></cidrBlockAssociation>", nil
	case "DescribeIpamPools":
		return "<ipamPoolSet><item><ipamPoolId>ipam-pool-1</ipamPoolId></item></ipamPoolSet>", nil
	case "DescribeAvailabilityZones":
		return describeZones(filter(form, "opt-in-status") == nil), nil
	case "CreateSubnet":
		id := fmt.Sprint("subnet-made-", len(a.subnets))
		a.subnets = append(a.subnets, subnet{id, form.Get("AvailabilityZone"), form.Get("CidrBlock"), tagsIn(form)})
		return "<subnet>" + a.describeSubnet(len(a.subnets)-1) + "</subnet>", refusalOfIPv6Block(form.Get("Ipv6CidrBlock"))
	case "DescribeSubnets":
		return "<subnetSet>" + a.describeSubnets(form) + "</subnetSet>", nil
	case "DescribeInternetGateways":
		return "", errEnough
	}
	return "", nil
}

func describeZones(withLocal bool) (items string) {
	for _, zone := range zones {
		kind := "availability-zone"
		if zone == localZone {
			kind = "local-zone"
		}
		if zone != localZone || withLocal {
			items += "<item><zoneName>" + zone + "</zoneName><zoneType>" + kind + "</zoneType></item>"
		}
	}
	return "<availabilityZoneInfo>" + items + "</availabilityZoneInfo>"
}

// describeSubnets goes by id and by zone. Any other filter matches them all.
func (a *account) describeSubnets(form url.Values) (items string) {
	ids := slices.Concat(listed(form, "SubnetId.%d"), filter(form, "subnet-id"))
	inZones := filter(form, "availability-zone")
	for i, s := range a.subnets {
		if (ids == nil || slices.Contains(ids, s.id)) && (inZones == nil || slices.Contains(inZones, s.zone)) {
			items += "<item>" + a.describeSubnet(i) + "</item>"
		}
	}
	return items
}

func (a *account) describeSubnet(i int) string {
	const format = "<subnetId>%s</subnetId><vpcId>vpc-1</vpcId><state>available</state>" +
		"<availabilityZone>%s</availabilityZone><cidrBlock>%s</cidrBlock>%s%s"
	s := a.subnets[i]
	return fmt.Sprintf(format, html.EscapeString(s.id), s.zone, html.EscapeString(s.block), ipv6Block(fmt.Sprintf("2001:db8:0:%d::/64", 50+i)), tagSet(s.tags))
}

func ipv6Block(block string) string {
	return "<ipv6CidrBlockAssociationSet><item><ipv6CidrBlock>" + block + "</ipv6CidrBlock>" +
		"<ipv6CidrBlockState><state>associated</state></ipv6CidrBlockState></item></ipv6CidrBlockAssociationSet>"
}

func tagsIn(form url.Values) infrav1.Tags {
	tags := infrav1.Tags{}
	for i, key := range listed(form, "TagSpecification.1.Tag.%d.Key") {
		tags[key] = form.Get(fmt.Sprintf("TagSpecification.1.Tag.%d.Value", i+1))
	}
	return tags
}

func tagSet(tags infrav1.Tags) (items string) {
	for key, value := range tags {
		items += "<item><key>" + html.EscapeString(key) + "</key><value>" + html.EscapeString(value) + "</value></item>"
	}
	return "<tagSet>" + items + "</tagSet>"
}
