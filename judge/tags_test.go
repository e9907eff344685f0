package judge

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheTagsThatWeWriteAreAdmitted(t *testing.T) {
	m := startManagement(t)
	labels := "example.com/" + strings.Repeat("long", 15) + "=v," + strings.Repeat("long.", 20) + "com/too-long=v,empty="
	for i := range 60 {
		labels += fmt.Sprintf(",k%d=v", i)
	}
	for kind, spec := range map[string]string{
		"AWSMachinePool":        "{minSize: 0, maxSize: 3, awsLaunchTemplate: {instanceType: g4ad.xlarge, rootVolume: {size: 50}}}",
		"AWSManagedMachinePool": "{instanceType: inf2.xlarge, diskSize: 50, scaling: {minSize: 0, maxSize: 3}}",
	} {
		objects := objectsIn(t, fmt.Sprintf(soundGroup, "v1beta2", "MachinePool", "", "apiGroup: infrastructure.cluster.x-k8s.io", kind, spec))
		objects[0]["metadata"].(object)["annotations"] = object{"cluster.x-k8s.io/replicas-managed-by": "external-autoscaler"}
		objects[0]["spec"].(object)["template"].(object)["spec"].(object)["bootstrap"] = object{
			"configRef": object{"apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "EKSConfig", "name": "w"},
		}
		objects = append(objects, object{
			"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "EKSConfig", "metadata": object{"name": "w"},
			"spec": object{"kubeletExtraArgs": object{"node-labels": labels, "register-with-taints": "a=b:NoSchedule"}},
		})
		tagged := pipe(t, streamOf(t, objects), "--dialects", "asg-tags", "--resources", "allocatable")
		if err := m.refusal(t, objectsIn(t, tagged)); err != nil || !strings.Contains(tagged, "node-template/resources/") {
			t.Errorf("%v:\n%s", err, tagged)
		}
	}
}
