package kubelet_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

type group = fleettest.Group

// row has a group, and how the one finding that is shown on it goes: "severity: words of its message", or "" for none.
type row struct {
	group group
	want  string
}

func run(t *testing.T, rows map[string]row) {
	t.Helper()
	for name, r := range rows {
		r.group.Machine = cmp.Or(r.group.Machine, "instanceType: m5.large")
		var shown []finding.Finding
		for _, f := range fleettest.Run(t, r.group.String(), config.Config{}, pipeline.Check).Findings {
			if f.Severity != finding.Info && f.Kind != finding.Placeholder {
				shown = append(shown, f)
			}
		}
		severity, words, _ := strings.Cut(r.want, ": ")
		isWanted := len(shown) == 1 && string(shown[0].Severity) == severity && strings.Contains(shown[0].String(), words)
		if !isWanted && (r.want != "" || shown != nil) {
			t.Errorf("%s: got %v, want %q", name, shown, r.want)
		}
	}
}

// kubeadm takes arguments as name=value, at v1.32.0.
func kubeadm(arguments ...string) group {
	var items []string
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		items = append(items, fmt.Sprintf("{name: %q, value: %q}", name, value))
	}
	return registered("kubeletExtraArgs: [" + strings.Join(items, ", ") + "]")
}

func registered(settings string) group {
	return group{BootstrapKind: "KubeadmConfig", Bootstrap: "joinConfiguration: {nodeRegistration: {" + settings + "}}"}
}

func nodeadm(kubelet string) group {
	const machine = "instanceType: m5.large, ami: {eksLookupType: AmazonLinux2023}, cloudInit: {insecureSkipSecretsManager: true}"
	return group{Machine: machine, BootstrapKind: "NodeadmConfig", Bootstrap: "kubelet: {" + kubelet + "}"}
}

func configured(fields string) group { return nodeadm("config: {" + fields + "}") }

func provider(kind, spec string) group { return group{BootstrapKind: kind, Bootstrap: spec} }

func at(version string, g group) group {
	g.Version = version
	return g
}

func adding(spec string, g group) group {
	g.Bootstrap += ", " + spec
	return g
}

func onCustomImage(g group) group {
	g.Machine = "instanceType: m5.large, ami: {id: ami-1}"
	return g
}

func TestAFlagMustBeOneOfItsVersion(t *testing.T) {
	volumes := kubeadm("keep-terminated-pod-volumes=true")
	run(t, map[string]row{
		"its last version":        {at("v1.30.3", volumes), ""},
		"removed":                 {at("v1.31.0", volumes), "error: has been removed"},
		"too new":                 {at("v1.30.9", kubeadm("fail-cgroupv1=true")), "error: too new"},
		"misspelt":                {kubeadm("node-label=a=b"), `error: did you mean "node-labels"`},
		"like none":               {kubeadm("network-plugin=cni"), "error: does not know"},
		"an underscore":           {kubeadm("image_gc_high_threshold=90"), ""},
		"hidden from the help":    {at("v1.29.4", kubeadm("iptables-drop-bit=15")), ""},
		"between two tables":      {at("v1.26.0", kubeadm("container-runtime=remote", "config-dir=/d")), ""},
		"removed between them":    {at("v1.27.0", kubeadm("container-runtime=remote")), "warning: has been removed"},
		"removed before no table": {at("v1.60.0", volumes), "warning: has been removed"},
		"unheard of there":        {at("v1.60.0", kubeadm("pod-warmup-period=5s")), "warning: unless it is new"},
		"gone from the source":    {at("v1.35.0", kubeadm("pod-infra-container-image=a")), "warning: has been removed"},
		"an unknown version":      {at("'${VERSION}'", volumes), ""},
		"a variable for a value":  {kubeadm("container-runtime=${RUNTIME}"), "error: has been removed"},
		"a variable for a name":   {kubeadm("${FLAG}=a"), ""},
		"on Windows":              {onCustomImage(adding("preKubeadmCommands: [powershell a]", kubeadm("windows-priorityclass=a"))), ""},
		"the in-tree provider":    {at("v1.27.0", kubeadm("cloud-provider=aws")), "error: use external"},
		"while it lasted":         {at("v1.26.0", kubeadm("cloud-provider=aws")), ""},
	})
}

func TestEachProviderMakesTheCommandLineInItsOwnWay(t *testing.T) {
	rke2 := func(entries string) group {
		return provider("RKE2Config", "agentConfig: {kubelet: {extraArgs: ["+entries+"]}}")
	}
	talos := func(kubelet string) group {
		return provider("TalosConfig", "data: 'machine: {kubelet: {"+kubelet+"}}'")
	}
	environment := func(line string) group {
		return provider("KubeadmConfig", fmt.Sprintf("files: [{path: /etc/default/kubelet, content: %q}]", line))
	}
	run(t, map[string]row{
		"kubeadm adds the dashes":    {kubeadm("--max-pods=50"), "error: without its dashes"},
		"systemd splits at a space":  {kubeadm("register-with-taints=a:NoSchedule, b:NoSchedule"), `error: takes "b:NoSchedule" for a command`},
		"but not in a placeholder":   {kubeadm("node-labels=id={{ ds.meta_data.instance_id }}"), ""},
		"nor in quotes":              {kubeadm("node-labels='a=b, c=d'"), ""},
		"a flag inside a value":      {kubeadm("v=2 --logtostderr"), "error: --logtostderr"},
		"the environment file":       {environment("KUBELET_EXTRA_ARGS=--v=2 \\\n  --logtostderr"), "error: --logtostderr"},
		"EKSConfig":                  {provider("EKSConfig", "kubeletExtraArgs: {container-runtime: remote}"), "error: has been removed"},
		"its shell":                  {provider("EKSConfig", `kubeletExtraArgs: {max-pods: "'$PODS'"}`), ""},
		"nodeadm adds no dashes":     {nodeadm("flags: [max-pods=50]"), "error: for a command"},
		"a value in the next entry":  {nodeadm("flags: [--max-pods, '50', --runonce=false, -v4, --rotate-certificates]"), ""},
		"a flag with no value":       {nodeadm("flags: [--v]"), "error: has no value"},
		"a boolean takes no word":    {nodeadm("flags: [--fail-swap-on false]"), `error: takes "false"`},
		"one dash":                   {nodeadm("flags: [-max-pods=5]"), "error: two dashes"},
		"a variable before a word":   {nodeadm("flags: ['${FLAG} 50']"), ""},
		"RKE2 keeps a space":         {rke2("'node-labels=a=b, c=d', --v=2, feature-gates+=NodeSwap=true, fail-swap-on"), ""},
		"it takes a config's path":   {rke2("--config, /etc/own.yaml"), ""},
		"and makes the rest true":    {rke2("v"), "error: --v=true"},
		"and keeps the log's flags":  {rke2("log-file=/var/log/kubelet.log, alsologtostderr"), ""},
		"a space is no equals sign":  {rke2("--event-qps 5"), "error: name=value"},
		"k3s":                        {provider("KThreesConfig", "agentConfig: {kubeletArgs: [logtostderr]}"), "error: has been removed"},
		"k0s":                        {provider("K0sWorkerConfig", `args: ['--kubelet-extra-args="--v=2 --log-dir=a"']`), "error: --log-dir"},
		"at the version of its own":  {provider("K0sWorkerConfig", "version: v1.25.3+k0s.0, args: [--kubelet-extra-args=--log-dir=a]"), ""},
		"Talos":                      {talos("extraArgs: {log-dir: a}"), "error: --log-dir"},
		"with an image of its own":   {talos(`extraArgs: {log-dir: a}, image: "example.com:443/kubelet:v1.25.3"`), ""},
		"a later patch deletes it":   {adding("strategicPatches: ['machine: {kubelet: {extraArgs: {log-dir: {$patch: delete}}}}']", talos("extraArgs: {log-dir: a}")), ""},
		"or may remove it":           {adding("configPatches: [{op: remove, path: /machine/kubelet/extraArgs/log-dir}]", talos("extraArgs: {log-dir: a}")), "warning: --log-dir"},
		"kubeadm's taints":           {registered("taints: [{key: node.cilium.io/agent-not-ready, effect: no-schedule}]"), "error: key=value:Effect"},
		"one of them twice":          {registered("taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]"), "error: twice"},
		"kubeadm's name of the node": {registered("name: worker_1"), "error: kubeadm exits"},
		"which it lowers":            {registered("name: Worker-1"), ""},
	})
}

func TestAFlagsValueMustParse(t *testing.T) {
	run(t, map[string]row{
		"a boolean":                 {kubeadm("fail-swap-on=no"), "error: true or false"},
		"a number":                  {kubeadm("event-qps=1.5"), "error: a whole number"},
		"one in another base":       {kubeadm("max-pods=0x20"), ""},
		"a duration":                {kubeadm("sync-frequency=30"), "error: with its unit"},
		"an address":                {kubeadm("address=localhost"), "error: an IP address"},
		"a threshold":               {kubeadm("eviction-soft=memory.available=1Gi"), "error: name<value"},
		"a gate with no value":      {kubeadm("feature-gates=NodeSwap"), "error: Name=true"},
		"a label with none":         {kubeadm("node-labels=gpu"), ""},
		"a label that is replaced":  {kubeadm("node-labels=a=b/c,a=b"), ""},
		"a taint that is taken off": {kubeadm("register-with-taints=a:NoSchedule-"), ""},
		"a fault keeps its code":    {kubeadm("max-pods=many"), "error: [field-invalid]"},
	})
}

func TestAGateMustBeOneOfItsVersion(t *testing.T) {
	gates := func(list string) group { return kubeadm("feature-gates=" + list) }
	run(t, map[string]row{
		"removed":                 {gates("KubeletCredentialProviders=true"), "error: has been removed"},
		"in the config":           {configured("featureGates: {KubeletCredentialProviders: true}"), "error: has been removed"},
		"not yet locked":          {gates("SidecarContainers=false"), ""},
		"locked":                  {at("v1.33.4", gates("SidecarContainers=false")), "error: locked on"},
		"locked that way":         {at("v1.33.4", gates("SidecarContainers=true")), ""},
		"a flag mends the config": {at("v1.33.4", nodeadm("config: {featureGates: {SidecarContainers: no}}, flags: [--feature-gates=SidecarContainers=1]")), ""},
		"too new":                 {at("v1.31.4", gates("OrderedNamespaceDeletion=true")), "error: too new"},
		"a later patch has it":    {at("v1.31.14", gates("OrderedNamespaceDeletion=true")), "warning: too new"},
		"new since the tables":    {at("v1.60.0", gates("PodWarmup=true")), ""},
		"a setting needs one":     {kubeadm("cpu-cfs-quota-period=10ms"), "error: needs the feature gate CustomCPUCFSQuotaPeriod"},
		"and has it":              {kubeadm("cpu-cfs-quota-period=10ms", "feature-gates=CustomCPUCFSQuotaPeriod=true"), ""},
		"or may have":             {kubeadm("cpu-cfs-quota-period=10ms", "feature-gates=${GATES}"), ""},
		"the image needs one":     {configured("featureGates: {RotateKubeletServerCertificate: false}"), "error: serverTLSBootstrap needs"},
	})
}

func TestAConfigMustDecode(t *testing.T) {
	const dropIn = "files: [{path: /etc/kubernetes/kubelet/config.json.d/50-own.conf, content: '{port: 10250%s}'}]"
	later := fmt.Sprintf(dropIn, ", apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration")
	const patch = `joinConfiguration: {patches: {directory: /p}}, files: [{path: /p/kubeletconfiguration.yaml, ` +
		`content: 'evictionHard: {$patch: replace, memory.available: 1Gi}'}]`
	run(t, map[string]row{
		"a quoted number":       {configured("maxPods: '58'"), "error: maxPods must be a whole number"},
		"an unquoted string":    {configured("kubeReserved: {cpu: 1}"), "error: kubeReserved.cpu must be a string"},
		"a duration":            {configured("shutdownGracePeriod: 30"), "error: with its unit"},
		"a quoted boolean":      {configured("authentication: {anonymous: {enabled: 'false'}}"), "error: true or false"},
		"a taint's value":       {configured("registerWithTaints: [{key: a, value: true, effect: NoSchedule}]"), "error: put it in quotes"},
		"no list":               {configured("clusterDNS: 10.0.0.10"), "error: must be a list"},
		"an unknown field":      {configured("shutdownGracePeriods: 30"), ""},
		"one of a later one":    {at("v1.30.0", configured("failCgroupV1: 5")), ""},
		"a variable":            {configured("port: '${PORT}'"), ""},
		"a later file mends it": {adding(later, configured("port: a")), ""},
		"a file with no kind":   {adding(fmt.Sprintf(dropIn, ""), configured("port: 1")), "error: does not say what it is"},
		"a patch needs none":    {provider("KubeadmConfig", patch), ""},
		"a flag does not":       {nodeadm("config: {port: a}, flags: [--port=10250]"), "error: port must be"},
		"a zero is the default": {configured("port: 0, hairpinMode: '', nodeLeaseDurationSeconds: 0"), ""},
	})
}

func TestASettingMustBeInItsBounds(t *testing.T) {
	run(t, map[string]row{
		"a range":                  {kubeadm("image-gc-high-threshold=101"), "error: from 0 to 100"},
		"a least value":            {configured("containerLogMaxFiles: 1"), "error: at least 2"},
		"a size":                   {configured("containerLogMaxSize: 50MB"), "error: a quantity"},
		"one that turns it off":    {kubeadm("container-log-max-size=-1"), ""},
		"a period":                 {configured("containerLogMonitorInterval: 1s"), "error: at least 3s"},
		"a factor":                 {configured("memoryThrottlingFactor: 1.5"), "error: at most 1"},
		"a path":                   {configured("podLogsDir: logs"), "error: an absolute path"},
		"a choice":                 {kubeadm("topology-manager-policy=BestEffort"), "error: best-effort"},
		"an empty one":             {kubeadm("topology-manager-policy=", "tls-min-version="), "error: best-effort"},
		"which may be new":         {at("v1.60.0", kubeadm("topology-manager-policy=new")), "warning: best-effort"},
		"one that has gone":        {configured("memorySwap: {swapBehavior: UnlimitedSwap}"), "error: NoSwap or LimitedSwap"},
		"a cipher suite":           {kubeadm("tls-cipher-suites=TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,AES128"), `error: "AES128"`},
		"a resource":               {kubeadm("system-reserved=storage=1Gi"), "error: can reserve only"},
		"its quantity":             {kubeadm("system-reserved=pid=many"), "error: must be a quantity"},
		"a flag replaces the map":  {nodeadm("config: {kubeReserved: {storage: 1Gi}}, flags: [--kube-reserved=memory=1Gi]"), ""},
		"a signal":                 {kubeadm("eviction-hard=memory.free<1Gi"), `error: did you mean "memory.available"`},
		"a threshold of nothing":   {kubeadm("eviction-hard=memory.available<0"), "error: above 0"},
		"one that is off":          {kubeadm("eviction-hard=memory.available<0%"), ""},
		"a CPU that the type has":  {kubeadm("reserved-cpus=1"), ""},
		"one beyond its last":      {kubeadm("reserved-cpus=0-2"), "error: m5.large has only 0 to 1"},
		"an unread file may count": {kubeadm("event-qps=-1", "config=/image"), "warning: at least 0"},
	})
}

func TestSettingsMustAgree(t *testing.T) {
	const soft, static = "eviction-soft=memory.available<1Gi", "cpu-manager-policy=static"
	run(t, map[string]row{
		"no grace period":         {kubeadm(soft), "error: --eviction-soft-grace-period"},
		"another signal's":        {kubeadm(soft, "eviction-soft-grace-period=nodefs.available=1m"), "error: no grace period"},
		"its own":                 {kubeadm(soft, "eviction-soft-grace-period=memory.available=1m"), ""},
		"a variable may have it":  {kubeadm(soft, "eviction-soft-grace-period=${PERIODS}"), ""},
		"so may a custom image":   {onCustomImage(kubeadm(soft)), "warning: unless the image does"},
		"or a folder of drop-ins": {kubeadm(soft, "config-dir=/d"), ""},
		"two thresholds":          {onCustomImage(kubeadm("image-gc-high-threshold=60", "image-gc-low-threshold=75")), "error: not below"},
		"one against the default": {kubeadm("image-gc-high-threshold=70"), "error: 80, is not below"},
		"no cpu is reserved":      {kubeadm(static), "error: needs some cpu"},
		"some is":                 {kubeadm(static, "system-reserved=cpu=100m"), ""},
		"EKS reserves some":       {configured("cpuManagerPolicy: static"), ""},
		"until a flag drops it":   {nodeadm("flags: [--" + static + ", --kube-reserved=memory=1Gi]"), "error: needs some cpu"},
		"nodeadm names cgroups":   {configured("reservedSystemCPUs: '0'"), "error: rules out"},
		"unless they are emptied": {configured("reservedSystemCPUs: '0', kubeReservedCgroup: '', systemReservedCgroup: ''"), ""},
		"bootstrap.sh drops them": {provider("EKSConfig", "kubeletExtraArgs: {reserved-cpus: '0'}"), ""},
		"enforced with no cgroup": {kubeadm("enforce-node-allocatable=pods,kube-reserved"), "error: --kube-reserved-cgroup"},
		"or with none for a pod":  {kubeadm("cgroups-per-qos=false"), "error: cannot enforce allocatable"},
		"parallel pulls":          {configured("maxParallelImagePulls: 5"), ""},
		"that are serial":         {configured("maxParallelImagePulls: 5, serializeImagePulls: true"), "error: change one"},
		"a part above the whole":  {configured("shutdownGracePeriodCriticalPods: 10s"), "error: of which it is a part"},
		"Talos sets both":         {provider("TalosConfig", "data: 'machine: {kubelet: {extraConfig: {shutdownGracePeriod: 5s}}}'"), "error: 10s, is above"},
		"which nodeadm may set":   {at("v1.34.0", configured("shutdownGracePeriodCriticalPods: 10s")), ""},
	})
}

func TestWhatABootCommandMayRewriteProvesNothing(t *testing.T) {
	after := func(command string, g group) group {
		return adding(fmt.Sprintf("preKubeadmCommands: [%q]", command), g)
	}
	const fill = `sed -i "s/__PODS__/$(limit)/" /run/kubeadm/kubeadm-join-config.yaml`
	const expand = "envsubst < /etc/kubeadm.yml > /etc/kubeadm.yml.tmp"
	const file = "files: [{path: /etc/default/kubelet, content: KUBELET_EXTRA_ARGS=--v=LEVEL}]"
	run(t, map[string]row{
		"a marker":                          {after(fill, kubeadm("max-pods=__PODS__")), ""},
		"in a label":                        {after(fill, kubeadm("node-labels=pods=__PODS__")), ""},
		"with another command":              {after("swapoff -a", kubeadm("max-pods=__PODS__")), "error: [field-invalid]"},
		"another value in that file":        {after(fill, kubeadm("max-pods=many")), "warning: [field-invalid]"},
		"another flag":                      {after(fill, kubeadm("logtostderr=true")), "warning: has been removed"},
		"a script that is written":          {adding(fmt.Sprintf("files: [{path: /f.sh, content: %q}]", fill), kubeadm("v=__PODS__")), ""},
		"envsubst fills in variables":       {after(expand, kubeadm("max-pods=$PODS")), ""},
		"and nothing else":                  {after(expand, kubeadm("logtostderr=true")), "error: has been removed"},
		"a file of the user's":              {after("sed -i s/LEVEL/2/ /etc/default/kubelet", provider("KubeadmConfig", file)), ""},
		"a script of the image's":           {after("/opt/bin/fill.sh", kubeadm("max-pods=__PODS__")), ""},
		"proves the rest":                   {after("/opt/bin/fill.sh", kubeadm("logtostderr=true")), "error: has been removed"},
		"a word of the script is no marker": {after("sed -i s/REGION/$AWS/ /etc/kubeadm.yml", kubeadm("feature-gates=CSIMigrationAWS=true")), "warning: changed at boot"},
		"another file is moved there":       {after("mv /opt/join.yaml /etc/kubeadm.yml", kubeadm("logtostderr=true")), "warning: has been removed"},
		"after the join is too late":        {adding("postKubeadmCommands: [rm /etc/kubeadm.yml]", kubeadm("logtostderr=true")), "error: has been removed"},
		"more flags remove none":            {after("echo KUBELET_EXTRA_ARGS=-v2 >/etc/default/kubelet", kubeadm("logtostderr=true")), "error: removed"},
	})
}

func TestOnlyAMarkerThatIsFilledInLeavesTheNode(t *testing.T) {
	for _, c := range []struct {
		command, value string
		stays          bool
	}{
		{"sed -i s@GPU@$kind@ \\\n /etc/kubeadm.yml", "GPU", false},
		{"sed -i s/GPU/x/ /etc/motd\ncat /etc/kubeadm.yml", "GPU", true},
		{"/opt/setup.sh", "a-__TEAM__-b", false},
		{"/opt/setup.sh", "team__a__b", true},
	} {
		g := adding(fmt.Sprintf("preKubeadmCommands: [%q]", c.command), kubeadm("register-with-taints=a="+c.value+":NoSchedule"))
		g.Machine = "instanceType: m5.large"
		if taints := fleettest.Inspect(t, g.String()).Groups[0].Node.Taints; (len(taints) == 1) != c.stays {
			t.Errorf("%s after %q: got %v", c.value, c.command, taints)
		}
	}
}
