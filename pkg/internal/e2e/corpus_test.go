package e2e

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var ourLine = regexp.MustCompile(`^ *(metadata:|annotations:|(capa-annotator|capacity.cluster-autoscaler.kubernetes|machine.openshift).io/\S+: .*)\n$`)

func TestPublicManifestsOnlyGainOurLines(t *testing.T) {
	corpus := outsideData(t, "corpus")
	paths, _ := filepath.Glob(filepath.Join(corpus, "*.yaml"))
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			input := read(t, path)
			output, rest := annotate(t, input), input
			for line := range strings.Lines(output) {
				if after, kept := strings.CutPrefix(rest, line); kept {
					rest = after
				} else if !ourLine.MatchString(line) {
					t.Fatalf("this line is not ours: %q", line)
				}
			}
			if rest != "" || annotate(t, output) != output {
				t.Error("lines were lost, or a second run changes something")
			}
			checked := execute(t, "", output, "capa-annotator", "check", "--stale")
			onlyRefusedFail(t, filepath.Base(path), checked)
			fitsTheTerminal(t, succeed(t, "", input, "capa-annotator", "explain")+succeed(t, "", input, "capa-annotator", "report"))
			must(t, validate(t, "report.json", succeed(t, "", input, "capa-annotator", "report", "-o", "json")))
		})
	}

}

func TestPublicClassesYieldTheTypeThatTheirVariablesSelect(t *testing.T) {
	corpus := outsideData(t, "corpus")
	for names, want := range map[string]string{
		"capa-simple-clusterclass": "m5.xlarge", "capa-multitenancy-clusterclass": "m5.xlarge",
		"turtles-kubeadm-class turtles-kubeadm-cluster": "c6i.2xlarge", "turtles-rke2-class turtles-rke2-cluster": "c6i.2xlarge",
	} {
		var input string
		for name := range strings.FieldsSeq(names) {
			input += "\n---\n" + read(t, corpus, name+".yaml")
		}
		input = regexp.MustCompile(`\$\{\w*MACHINE_TYPE\}`).ReplaceAllString(input, "c6i.2xlarge")
		input = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllString(strings.ReplaceAll(input, "${AWS_REGION}", "us-west-2"), "1")
		var explained struct {
			Groups []struct{ Labels []struct{ Key, Value string } }
		}
		must(t, json.Unmarshal([]byte(succeed(t, "", input, "capa-annotator", "explain", "-o", "json")), &explained))
		labels := map[string]string{}
		for _, label := range explained.Groups[0].Labels {
			labels[label.Key] = label.Value
		}
		if labels["node.kubernetes.io/instance-type"] != want || labels["topology.kubernetes.io/region"] != "us-west-2" {
			t.Errorf("%s: got %v", names, labels)
		}
	}
}

// refused has the one fault of each public manifest that upstream refuses. The tests in judge/ confirm those of admission.
var refused = map[string]string{
	"caren-aws-cluster.yaml": "(spec.topology.class)", "rke2-aws.yaml": "Ref.apiGroup)",
	"capa-simple-clusterclass.yaml": ".cloud-provider)", "capa-multitenancy-clusterclass.yaml": ".cloud-provider)",
}

func onlyRefusedFail(t *testing.T, name string, checked outcome) {
	t.Helper()
	for line := range strings.Lines(checked.stdout) {
		if strings.Contains(line, ": error: ") && !strings.Contains(line, cmp.Or(refused[name], "no error is right")) {
			t.Error(line)
		}
	}
	if (checked.code != 0) != (refused[name] != "") {
		t.Errorf("check exits %d", checked.code)
	}
}
