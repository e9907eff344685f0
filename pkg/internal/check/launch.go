package check

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// launch has what CAPA or AWS refuses once every resource is admitted.
func launch(p *pass, g *fleet.Group) {
	if d := g.Declared; d.Machine.Known && !d.RunsOpenShift() {
		versionForLookup(p, d)
		replicasInBounds(p, d)
		subnetToLaunchIn(p, d)
		hostZone(p, d)
		primaryIPv6(p, d)
		rootVolume(p, d)
		userData(p, d)
		instanceProfile(p, d)
		onlyUnderEKS(p, d)
	}
}

func versionForLookup(p *pass, g *declared.Group) {
	// Of a part of a cluster, an overlay may yet set the version.
	if g.Whole && g.Version.Text == "" && g.Machine.Image.Origin != declared.ImageByID && !g.Kubelet.ByService &&
		g.Kind != declared.ControlPlane {
		p.report(g.Version.Place, "CAPA looks the image up by the Kubernetes version; set version, or ami.id")
	}
}

func replicasInBounds(p *pass, g *declared.Group) {
	s := g.Scaling
	if g.Kind != "MachinePool" {
		return
	}
	// A Cluster API webhook defaults replicas, and AWSMachinePool's CRD its bounds.
	one := declared.Value{Text: "1", Place: s.Replicas.Place}
	replicas := s.Replicas.Or(one)
	if s.Min.Text != "" && s.Max.Text != "" {
		replicas = s.Replicas.Or(s.Min)
	}
	boundsWritten := s.PoolMin.Or(s.PoolMax).Text != ""
	if g.Manager != declared.EKS {
		s.PoolMin = s.PoolMin.Or(one)
		s.PoolMax = s.PoolMax.Or(one)
	}
	n, known := replicas.Int()
	least, hasLeast := s.PoolMin.Int()
	most, hasMost := s.PoolMax.Int()
	external := s.ManagedBy.Text != ""
	switch {
	case !hasLeast || !hasMost || least > most && g.Manager == declared.EKS: // admission refuses that
	case least > most:
		p.report(s.PoolMin.Place, "minSize, %d, is above maxSize, %d; AWS refuses the group", least, most)
	case !known || least <= n && n <= most, external && g.Manager != declared.EKS:
	default:
		// An outside autoscaler has set the replicas of a group that already exists.
		p.reportAs(finding.ProvenIf(boundsWritten && (!external || s.Replicas.Text != "")), replicas.Place,
			"the pool starts with %d replicas, outside its minSize and maxSize, %d to %d; change one of them", n, least, most)
	}
}

func hostZone(p *pass, g *declared.Group) {
	if m := g.Machine; m.DynamicHost.Known() && !m.ChoosesSubnets && !m.EmptySubnet {
		p.report(m.DynamicHost.Place, "CAPA allocates a host in the zone of the machine's subnet; set subnet.id or subnet.filters")
	}
}

func primaryIPv6(p *pass, g *declared.Group) {
	assign, network := g.Machine.PrimaryIPv6, g.Cluster.Network
	if assign.Text == "enabled" && network != nil && network.IPv6.Text == "" && !network.Unfinished {
		p.report(assign.Place, "the cluster's network.vpc has no ipv6, so CAPA assigns no such address; remove this")
	}
}

func rootVolume(p *pass, g *declared.Group) {
	chosen := g.Machine.Image
	family := image.OfEKSType(chosen.EKSType.Text)
	// EKS itself goes by the image's snapshot, which for Amazon Linux 2 is smaller than its volume.
	if chosen.Origin != declared.EKSImage || g.Kubelet.ByService && family != image.AL2023 {
		return
	}
	size := g.Machine.RootVolumeGiB
	if gib, known := size.Int(); known && gib < family.RootGiB {
		const format = "the root volume has %d GiB, and %s needs %d; raise it"
		p.reportAs(finding.ProvenIf(!chosen.Assumed), size.Place, format, gib, imageName(chosen), family.RootGiB)
	}
}

func userData(p *pass, g *declared.Group) {
	const inline = "set ignition.storageType: UnencryptedUserData"
	switch stored, network := g.Machine.BucketUserData, g.Cluster.Network; {
	case stored.Text == "":
	case g.Cluster.ControlPlaneKind == declared.EKSControlPlane:
		p.report(stored.Place, "CAPA puts Ignition's data in an S3 bucket, and has none under EKS; "+inline)
	case network != nil && network.Bucket.Text == "":
		p.report(stored.Place, "CAPA puts Ignition's data in an S3 bucket; give the AWSCluster an s3Bucket, or "+inline)
	}
	if size := g.Machine.ExcessUserData; size.Text != "" {
		const format = "the user data has at least %s bytes, and EC2 takes %d; put large files in the image, or fetch them at boot"
		p.report(size.Place, format, size.Text, declared.MostUserData)
	}
}

// instanceProfile is only a note, since an overlay or a webhook often adds one.
func instanceProfile(p *pass, g *declared.Group) {
	profile := g.Machine.InstanceProfile
	if profile.Text != "" || profile.Place.Resource == nil {
		return
	}
	const format = "with no iamInstanceProfile a node cannot %s; add one, unless an overlay or a webhook does"
	if g.Cluster.ControlPlaneKind == declared.EKSControlPlane || g.HasEKSBootstrap() {
		p.reportAs(finding.Harmless, profile.Place, format, "join EKS")
	} else if g.Machine.SecretUserData.Text != "" {
		p.reportAs(finding.Harmless, profile.Place, format, "fetch its user data")
	}
}

func onlyUnderEKS(p *pass, g *declared.Group) {
	kind := declared.Value{Text: g.Cluster.ControlPlaneKind}
	switch {
	case !kind.Known() || kind.Text == declared.EKSControlPlane:
	case g.Manager == declared.EKS:
		p.report(g.Place, "a managed pool needs an %s, and the cluster has a %s; use an AWSMachinePool", declared.EKSControlPlane, kind.Text)
	case g.HasEKSBootstrap():
		const format = "%s needs an %s, and the cluster has a %s; use that one's kind of bootstrap config"
		p.report(g.Bootstrap.Place, format, g.Bootstrap.Text, declared.EKSControlPlane, kind.Text)
	}
}
