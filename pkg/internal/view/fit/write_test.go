package fit_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

var wantPage = fleettest.WantPage

func TestAPageHasARowForEachReason(t *testing.T) {
	const requests = "cpu: 3, ephemeral-storage: 1Gi, hugepages-2Mi: 2Mi, nvidia.com/gpu: 1"
	workloads := resource("x.io/v1", "Ray", "name: r", "spec: {head: {"+idle+"}, worker: {"+requesting(requests)+", nodeName: a}}") +
		resource("v1", "Service", "name: s", "")
	wantPage(t, answerTo(t, workloads, m5(sized).String(), fit.Options{}), `
### Ray r (spec.head): requests nothing
| GROUP | VERDICT | WHY |
| MachineDeployment w | yes |  |
### Ray r (spec.worker): requests cpu 3000m, ephemeral-storage 1024Mi, hugepages-2Mi 2Mi, nvidia.com/gpu 1
| GROUP | VERDICT | WHY |
| MachineDeployment w | no | cpu: needs 3000m, has 1900m |
|  |  | hugepages-2Mi: needs 2Mi, has none |
|  |  | nvidia.com/gpu: needs 1, has none |
- only a group's one gpu-type, its template's status.capacity or a pool's tag can carry hugepages-2Mi
- not evaluated: nodeName
- it fits on no group
- nearest is MachineDeployment w: use an instance type with cpu 3000m to spare, or request less; and use an instance type with `+
		`hugepages-2Mi 2Mi to spare, or request less; and use an instance type with nvidia.com/gpu 1 to spare, or request less
- no pod template in Service s
`)
	running := resource("v1", "Pod", "name: p", "spec: {"+idle+"}, status: {phase: Running}")
	wantPage(t, answerTo(t, running, m5(sized).String(), asIs), "\n### No pod is waiting for a node.\n- not waiting for a node: Pod p\n")
}

func TestGroupsAreToldApartByClusterAndFile(t *testing.T) {
	in := func(cluster, name string) string {
		return edited(m5(sized), "clusterName: demo", "clusterName: "+cluster, "w, annotations", name+", annotations")
	}
	const short = " | no | cpu: needs 3000m, has 1900m |\n"
	wantPage(t, answerTo(t, pod(requesting("cpu: 3")), in("a", "w")+in("b", "w")+in("b", "v")+in(`""`, "u"), fit.Options{}), `
### Pod p: requests cpu 3000m
| IN | GROUP | VERDICT | WHY |
| a, in.yaml | MachineDeployment w`+short+`| b, in.yaml | MachineDeployment w`+short+`| b | MachineDeployment v`+short+`|  | MachineDeployment u`+short+
		`- it fits on no group
- nearest is MachineDeployment w in a, in.yaml: use an instance type with cpu 3000m to spare, or request less
- m5.xlarge is the smallest size that would hold it, in the instance family of MachineDeployment w in a, in.yaml
`)
}

func TestBeyondTwentyGroupsThoseWithOneAnswerShareARow(t *testing.T) {
	const head = "\n### Pod p: requests cpu 1000m\n| GROUP | VERDICT | WHY |\n"
	fitting := func(count int) (manifests, rows string) {
		for i := range count {
			manifests += edited(m5(sized), "name: w", fmt.Sprint("name: w", i))
			rows += fmt.Sprintf("| MachineDeployment w%d | yes |  |\n", i)
		}
		return manifests, rows
	}
	small := func(name, cpu string) string {
		return edited(m5(sized), "name: w", "name: "+name, `cpu: "2"`, "cpu: "+cpu)
	}
	twoSmall := small("a", "200m") + small("b", "300m")
	const unfolded = "| MachineDeployment a | no | cpu: needs 1000m, has 100m |\n| MachineDeployment b | no | cpu: needs 1000m, has 200m |\n"
	const folded = "| 2 groups, such as MachineDeployment a | no | cpu: needs 1000m |\n"
	p := pod(requesting("cpu: 1"))

	groups, rows := fitting(18)
	wantPage(t, answerTo(t, p, twoSmall+groups, fit.Options{}), head+unfolded+rows)
	groups, rows = fitting(19)
	wantPage(t, answerTo(t, p, twoSmall+groups, fit.Options{}), head+rows+folded)
	wantPage(t, answerTo(t, p, twoSmall+groups, fit.Options{Verbose: true}), head+unfolded+rows)
	groups, _ = fitting(21)
	_, rows = fitting(20)
	wantPage(t, answerTo(t, p, twoSmall+groups, fit.Options{}), head+rows+folded+"| 1 group, such as MachineDeployment w20 | yes |  |\n")
}

func TestJSONHasBothJudgementsAndNoNullLists(t *testing.T) {
	groups := edited(m5(sized), "metadata: {name: w", "metadata: {namespace: ns, name: w")
	const identity = `"kind":"MachineDeployment","name":"w","namespace":"ns","cluster":"demo","file":"in.yaml"`
	got, err := json.Marshal(answerTo(t, pod(requesting("memory: 8Gi")), groups, fit.Options{}))
	same(t, fmt.Sprint(err), string(got), `{"workloads":[{"kind":"Pod","name":"p","namespace":"","field":"spec","requests":{"memory":"8Gi"},`+
		`"fits":false,"groups":[{`+identity+`,"verdict":"wakes-but-cannot-fit","reasons":["on the real node, memory: needs 8192Mi, has 6903Mi"],`+
		`"imagined":{"fits":true,"reasons":[],"marginal":[]},"real":{"fits":false,"reasons":["memory: needs 8192Mi, has 6903Mi"],"marginal":[]}}],`+
		`"notEvaluated":[],"notes":[],"nearest":{`+identity+`,"changes":["use an instance type with memory 8192Mi to spare, or request less"]},`+
		`"smallestSize":{`+identity+`,"instanceType":"m5.xlarge"}}],"passedOver":[]}`)
}
