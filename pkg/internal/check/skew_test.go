package check_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

// under133 puts a group of one version and bootstrap kind under a kubeadm control plane at v1.33.4.
func under133(g group, version, bootstrap string) text {
	const cluster = "controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: demo}"
	g.Version, g.BootstrapKind = version, bootstrap
	return text(g.String() + fleettest.Document("", "Cluster", "demo", cluster) +
		fleettest.Document("controlplane", "KubeadmControlPlane", "demo", "version: v1.33.4"))
}

func skipping(checks string) group {
	g := m5("")
	g.Annotations = "machineset.cluster.x-k8s.io/skip-preflight-checks: '" + checks + "'"
	return g
}

func TestWorkersMustStayWithinTheKubeletsSkew(t *testing.T) {
	pool := mixed("", "m5.large")
	managed := func(version string) group {
		return group{Pool: "AWSManagedMachinePool", Version: version, EKS: "version: v1.32"}
	}
	cases{
		"ahead":                    {under133(m5(""), "v1.34.0", ""), "error version"},
		"a later patch":            {under133(m5(""), "v1.33.9", ""), ""},
		"three behind":             {under133(m5(""), "v1.30.0", ""), ""},
		"four behind":              {under133(m5(""), "v1.29.9", ""), "error version"},
		"three behind 1.27":        {with(under133(m5(""), "v1.24.0", ""), "v1.33.4", "v1.27.0"), "error version"},
		"a distribution's suffix":  {under133(m5(""), "v1.34.1+rke2r1", "RKE2Config"), "error version"},
		"the check is skipped":     {under133(skipping("KubernetesVersionSkew"), "v1.34.0", ""), "warning version"},
		"a variable":               {under133(m5(""), "'${VERSION}'", ""), ""},
		"a pool ahead":             {under133(pool, "v1.34.0", ""), "error version"},
		"EKS starts its own":       {managed("v1.27.0"), ""},
		"and never goes past it":   {managed("v1.33.0"), "warning version"},
		"no control plane is read": {group{Machine: "instanceType: m5.large", Version: "v1.20.0"}, ""},
	}.run(t, "version-skew")
}

func TestKubeadmWorkersNeedTheControlPlanesMinorVersion(t *testing.T) {
	twoBehind := func(g group) text { return under133(g, "v1.31.0", "KubeadmConfig") }
	const template = "kind: KubeadmConfigTemplate\nmetadata: {name: w"
	cases{
		"another patch":           {under133(m5(""), "v1.33.0", "KubeadmConfig"), ""},
		"one behind":              {under133(m5(""), "v1.32.0", "KubeadmConfig"), "warning version"},
		"two behind":              {twoBehind(m5("")), "error version"},
		"skipped by name":         {twoBehind(skipping("ControlPlaneIsStable, KubeadmVersionSkew")), ""},
		"all are skipped":         {twoBehind(skipping("All")), ""},
		"another is skipped":      {twoBehind(skipping("KubernetesVersionSkew")), "error version"},
		"a variable may skip it":  {twoBehind(skipping("${SKIP}")), ""},
		"the template skips it":   {with(twoBehind(m5("")), template, template+", annotations: {"+skipping("All").Annotations+"}"), ""},
		"the template is missing": {with(twoBehind(m5("")), template, template+"2"), "warning version"},
		"a pool has no checks":    {twoBehind(mixed("", "m5.large")), ""},
	}.run(t, "version-skew")
	says(t, under133(m5(""), "v1.34.0", "KubeadmConfig"), "add KubernetesVersionSkew,KubeadmVersionSkew to the annotation")
}

func TestAGroupBesideATopologyNeedsItsExactVersion(t *testing.T) {
	beside := func(g group, version string) text {
		g.Version = version
		return text(strings.ReplaceAll(g.String(), "name: w", "name: beside")) + topology("", "")
	}
	cases{
		"the same":         {beside(m5(""), "v1.33.2"), ""},
		"without its v":    {beside(m5(""), "1.33.2"), ""},
		"an earlier patch": {beside(m5(""), "v1.33.1"), "warning version"},
		"a later patch":    {beside(m5(""), "v1.33.3"), "error version"},
		"two behind":       {beside(m5(""), "v1.31.2"), "error version"},
		"skipped":          {beside(skipping("ControlPlaneVersionSkew"), "v1.31.2"), ""},
	}.run(t, "version-skew")
}
