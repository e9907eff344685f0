package kubelet

// setting is one that users write, as a flag or a field. shape is its separator in the flag, or "json" for no string.
type setting struct {
	flag, field, shape string
	values             []string
}

func list(values ...string) []string { return values }

var (
	reservations = list("cpu=100m", "cpu=100m,memory=256Mi", "memory=0.5G,pid=1000", "cpu=0", "ephemeral-storage=1Gi",
		"memory=1GB", "storage=1Gi", "cpu=-1", "memory=5%", "cpu=100m, memory=256Mi", "memory")
	thresholds = list("memory.available<100Mi", "memory.available<5%,nodefs.available<10%", "nodefs.available<0%", "pid.available<100%",
		"containerfs.available<5%", "memory.available<0", "memory.free<1Gi", "nodefs.available<101%", "imagefs.available=5%", "pid.available<1K")
	booleans = list("true", "false")
)

// topics are the settings that bear on each other.
var topics = [][]setting{
	{{"kube-reserved", "kubeReserved", "=", reservations}, {"kube-reserved", "", "=", list("cpu=50m")}},
	{{"system-reserved", "systemReserved", "=", reservations}},
	{{"eviction-hard", "evictionHard", "<", thresholds}},
	{
		{"eviction-soft", "evictionSoft", "<", thresholds[:5]},
		{"eviction-soft-grace-period", "evictionSoftGracePeriod", "=",
			list("memory.available=1m,nodefs.available=2m", "memory.available=30s", "memory.available=30", "memory=1m")},
	},
	{{"eviction-minimum-reclaim", "evictionMinimumReclaim", "=", list("memory.available=0", "nodefs.available=5%", "nodefs.available=0%", "disk=1Gi")}},
	{
		{"image-gc-high-threshold", "imageGCHighThresholdPercent", "json", list("90", "80", "70", "101", "100")},
		{"image-gc-low-threshold", "imageGCLowThresholdPercent", "json", list("50", "75", "85", "0")},
	},
	{
		{"", "imageMaximumGCAge", "", list("0s", "1m", "24h", "1d")},
		{"minimum-image-ttl-duration", "imageMinimumGCAge", "", list("30s", "48h")},
	},
	{
		{"cpu-manager-policy", "cpuManagerPolicy", "", list("static", "static", "none", "Static")},
		{"system-reserved", "systemReserved", "=", list("cpu=100m", "memory=100Mi", "cpu=0")},
	},
	{
		{"cpu-manager-policy", "cpuManagerPolicy", "", list("static", "none")},
		{"cpu-manager-policy-options", "cpuManagerPolicyOptions", "=", list("full-pcpus-only=true", "whole-cores=true", "align-by-socket=true")},
		{"kube-reserved", "kubeReserved", "=", list("cpu=100m")},
	},
	{
		{"reserved-cpus", "reservedSystemCPUs", "", list("0", "0", "0-4095", "first")},
		{"kube-reserved", "kubeReserved", "=", list("cpu=100m", "cpu=much")},
	},
	{{"reserved-cpus", "reservedSystemCPUs", "", list("0")}, {"kube-reserved-cgroup", "kubeReservedCgroup", "", list("/runtime", "")}},
	{{"memory-manager-policy", "memoryManagerPolicy", "", list("None", "Static", "static")},
		{"reserved-memory", "", "", list("0:memory=100Mi", "0:memory=1Gi", "1Gi")}},
	{
		{"enforce-node-allocatable", "enforceNodeAllocatable", ",",
			list("pods", "none", "pods,none", "pods,kube-reserved", "system-reserved", "kube-reserved-compressible", "all")},
		{"kube-reserved-cgroup", "kubeReservedCgroup", "", list("/runtime")},
	},
	{{"cgroups-per-qos", "cgroupsPerQOS", "json", booleans}, {"enforce-node-allocatable", "enforceNodeAllocatable", ",", list("none", "pods")}},
	{{"system-cgroups", "systemCgroups", "", list("/system")}, {"cgroup-root", "cgroupRoot", "", list("/")}},
	{{"", "maxParallelImagePulls", "json", list("0", "1", "5")}, {"serialize-image-pulls", "serializeImagePulls", "json", booleans}},
	{
		{"", "shutdownGracePeriod", "", list("0s", "500ms", "30s", "2m")},
		{"", "shutdownGracePeriodCriticalPods", "", list("10s", "1m")},
		{"feature-gates", "", "", list("GracefulNodeShutdown=true", "GracefulNodeShutdown=true", "GracefulNodeShutdown=false")},
	},
	{
		{"cpu-cfs-quota-period", "cpuCFSQuotaPeriod", "", list("100ms", "0.1s", "10ms", "5s")},
		{"feature-gates", "", "", list("CustomCPUCFSQuotaPeriod=true", "CustomCPUCFSQuotaPeriod=false")},
	},
	{{"", "memorySwap.swapBehavior", "", list("LimitedSwap", "NoSwap", "UnlimitedSwap")}},
	{{"rotate-server-certificates", "serverTLSBootstrap", "json", booleans}, {"feature-gates", "", "", list("RotateKubeletServerCertificate=false")}},
	{
		{"topology-manager-policy", "topologyManagerPolicy", "", list("best-effort", "single-numa-node", "BestEffort")},
		{"topology-manager-scope", "topologyManagerScope", "", list("pod", "container", "node")},
	},
	{
		{"tls-min-version", "tlsMinVersion", "", list("VersionTLS12", "VersionTLS13", "1.2")},
		{"tls-cipher-suites", "tlsCipherSuites", ",", list("TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
			"TLS_RSA_WITH_AES_256_GCM_SHA384", "ECDHE-RSA-AES128-GCM-SHA256")},
	},
	{{"hairpin-mode", "hairpinMode", "", list("hairpin-veth", "veth")}, {"logging-format", "logging.format", "", list("text", "yaml")}},
	{{"max-pods", "maxPods", "json", list("58", "110", "0", "-1")}, {"pods-per-core", "podsPerCore", "json", list("0", "10")}},
	{{"max-pods", "", "", list("0x20", "010", "1_000", "many", "58.0")}},
	{{"node-labels", "", "", list("team=ml", "team=ml,tier=batch", "team", "team=ml, tier=batch", "team=a/b", "team=a/b,team=ml", "a b=c",
		"node-role.kubernetes.io/worker=", "node.kubernetes.io/role=worker", "topology.kubernetes.io/zone=a", "k8s.io/team=ml")}},
	{{"register-with-taints", "", "", list("gpu=yes:NoSchedule", "gpu:NoSchedule,gpu=:NoExecute", "gpu=a:NoSchedule,gpu=b:NoSchedule", "gpu=yes",
		"gpu=yes:no-schedule", "gpu:NoSchedule-", "gpu=a:NoSchedule,", "node.cilium.io/agent-not-ready=true:noExecute")}},
	{{"", "registerWithTaints", "json", list(`[{"key": "gpu", "effect": "NoSchedule"}]`, `[{"key": "gpu", "effect": "no-schedule"}]`,
		`[{"key": "gpu", "value": true, "effect": "NoSchedule"}]`, `["gpu:NoSchedule"]`)}},
	{{"", "containerLogMonitorInterval", "", list("1s", "10s")}, {"container-log-max-files", "containerLogMaxFiles", "json", list("1", "5")}},
	{{"", "memoryThrottlingFactor", "json", list("0.9", "1.5", "0")}},
	{{"", "podLogsDir", "", list("/var/log/pods", "logs", "/var/log/pods/")}},
	{{"container-runtime", "", "", list("remote")}},
	{{"network-plugin", "", "", list("cni")}},
	{{"pod-infra-container-image", "", "", list("example.com/pause:3.10")}, {"cloud-config", "", "", list("")}},
	{{"node-ip", "", "", list("127.0.0.1", "::", "localhost")}},
	{{"exit-on-lock-contention", "", "", booleans}, {"lock-file", "", "", list("/var/lib/kubelet.lock")}},
}
