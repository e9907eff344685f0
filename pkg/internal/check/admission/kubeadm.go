package admission

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var (
	bootstrapToken = text.LazyRegexp(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)
	partitionGUID  = text.LazyRegexp(`^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$`)
	partitionTypes = []string{"Linux", "LinuxSwap", "LinuxRAID", "LVM", "Fat32", "NTFS", "LinuxExtended"}
)

func (j *judge) kubeadm(spec manifest.Field) {
	j.unique(spec.Get("files"), "path")
	for _, file := range spec.Get("files").Items() {
		j.exclusive(file, "content", "contentFrom")
	}
	for _, user := range spec.Get("users").Items() {
		j.exclusive(user, "passwd", "passwdFrom")
	}
	for _, partition := range spec.Get("diskSetup", "partitions").Items() {
		j.partition(partition)
	}
	j.kubeadmPhases(spec)
	format := spec.Get("format")
	if format.Text() == "ignition" {
		j.underIgnition(spec)
		j.ignitionFiles(spec.Get("files"))
	} else if ignition := spec.Get("ignition"); configuresIgnition(ignition) && isNot(format) {
		j.refuse(ignition, "ignition needs format: ignition")
	}
}

// ignitionFiles follows Cluster API's controller, which takes the transpiler's warnings for errors.
func (j *judge) ignitionFiles(files manifest.Field) {
	for _, file := range files.Items() {
		if permissions := file.Get("permissions"); file.IsMap() && permissions.Text() == "" {
			j.refuseLaunch(permissions, `Cluster API writes no Ignition data while a file lacks permissions; add them, such as "0644"`)
		}
	}
}

func isV1beta1(f manifest.Field) bool { return strings.HasSuffix(f.Resource().APIVersion, "/v1beta1") }

// configuresIgnition is false for a block of zero values. Conversion from v1beta1 drops a false too.
func configuresIgnition(ignition manifest.Field) bool {
	config := ignition.Get("containerLinuxConfig")
	strict := config.Get("strict")
	return isKnown(config.Get("additionalConfig")) || isTrue(strict) || isKnown(strict) && !isV1beta1(strict)
}

// kubeadmPhases judges the blocks that go to kubeadm itself. The durations are those of v1beta1.
func (j *judge) kubeadmPhases(spec manifest.Field) {
	cluster, first, join := spec.Get("clusterConfiguration"), spec.Get("initConfiguration"), spec.Get("joinConfiguration")
	for _, component := range []string{"apiServer", "controllerManager", "scheduler"} {
		j.unique(cluster.Get(component, "extraArgs"), "name")
	}
	j.unique(cluster.Get("etcd", "local", "extraArgs"), "name")
	j.duration(cluster.Get("apiServer", "timeoutForControlPlane"))
	j.unique(first.Get("nodeRegistration", "kubeletExtraArgs"), "name")
	for _, item := range first.Get("bootstrapTokens").Items() {
		j.duration(item.Get("ttl"))
		if token := item.Get("token"); token.IsString() && isNot(token) && !bootstrapToken().MatchString(token.Text()) {
			j.refuse(token, "a token is 6 lower-case letters or digits, a dot, and 16 more")
		}
	}
	j.unique(join.Get("nodeRegistration", "kubeletExtraArgs"), "name")
	j.duration(join.Get("discovery", "timeout"))
	j.exclusive(join.Get("discovery", "file", "kubeConfig", "user"), "authProvider", "exec")
}

func (j *judge) partition(partition manifest.Field) {
	layout := partition.Get("diskLayout")
	if partition.IsMap() && !isV1beta1(partition) && partition.Get("layout").Exists() == layout.Exists() {
		j.refuse(partition, "set exactly one of layout and diskLayout")
	}
	total := 0
	for _, item := range layout.Items() {
		percentage, _ := item.Get("percentage").Int()
		total += percentage
		kind := item.Get("partitionType")
		if isKnown(kind) && isNot(kind, partitionTypes...) && !partitionGUID().MatchString(kind.Text()) {
			names := strings.Join(partitionTypes, ", ")
			j.refuse(kind, "%q is not a partition's type; write a GUID, or one of %s", kind.Text(), names)
		}
	}
	if total > 100 {
		j.refuse(layout, "the percentages add up to %d; keep them within 100", total)
	}
}

// underIgnition refuses what only cloud-init can do.
func (j *judge) underIgnition(spec manifest.Field) {
	refuseIf := func(unsupported bool, f manifest.Field) {
		if unsupported {
			j.refuse(f, "format: ignition does not support this; remove it")
		}
	}
	refuseIf(spec.Get("bootCommands").Len() > 0, spec.Get("bootCommands"))
	for _, user := range spec.Get("users").Items() {
		refuseIf(isTrue(user.Get("inactive")), user.Get("inactive"))
	}
	for _, file := range spec.Get("files").Items() {
		refuseIf(strings.HasPrefix(file.Get("encoding").Text(), "gzip"), file.Get("encoding"))
	}
	for _, partition := range spec.Get("diskSetup", "partitions").Items() {
		refuseIf(isNot(partition.Get("tableType"), "", "gpt"), partition.Get("tableType"))
	}
	for _, system := range spec.Get("diskSetup", "filesystems").Items() {
		for _, name := range []string{"replaceFS", "partition"} {
			refuseIf(isKnown(system.Get(name)), system.Get(name))
		}
	}
}
