package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/cloudinit"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/ignition"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// trial, outcome and request are what the command in the folder launch reads and writes.
type (
	trial struct {
		Group, Machines, Network, EKSConfig object
		UserData                            []byte
		Format                              bootstrapv1.Format
	}
	outcome struct {
		Request *request
		Refusal string
	}
	request struct {
		Types, Zones []string
		RootGiB      string
		Spot         bool
	}
)

func buildLauncher(t *testing.T) string {
	path, _ := filepath.Abs("../bin/judged/launch")
	succeed(t, "launch", "go", "build", "-buildvcs=false", "-o", path, ".")
	return path
}

// startLauncher gives a function that has CAPA's controllers try one group.
func startLauncher(t *testing.T, path string) func(trial) outcome {
	command := exec.Command(path)
	command.Stderr = os.Stderr
	// It sets up the AWS SDK itself. CAPA links a keyring library, which would dial the desktop's bus before that.
	command.Env = []string{"DBUS_SESSION_BUS_ADDRESS=disabled:", "AWS_EC2_METADATA_DISABLED=true"}
	command.Env = append(command.Env, "GOMAXPROCS=1", "GOGC=300") // it does one thing at a time
	stdin, err := command.StdinPipe()
	harness.Must(t, err)
	stdout, err := command.StdoutPipe()
	harness.Must(t, err)
	harness.Must(t, command.Start())
	t.Cleanup(func() {
		harness.Must(t, stdin.Close())
		harness.Must(t, command.Wait())
	})
	outcomes := json.NewDecoder(stdout)
	// Many seeds differ only in what no launch reads.
	tried := map[string]outcome{}
	return func(one trial) outcome {
		input, err := json.Marshal(one)
		harness.Must(t, err)
		o, isTried := tried[string(input)]
		if !isTried {
			_, err = stdin.Write(input)
			harness.Must(t, err)
			harness.Must(t, outcomes.Decode(&o))
			tried[string(input)] = o
		}
		return o
	}
}

func ofKind(objects []object, kinds ...string) object {
	for _, o := range objects {
		if slices.Contains(kinds, strings.TrimSuffix(o["kind"].(string), "Template")) {
			return o
		}
	}
	return nil
}

// trialOf fails where Cluster API cannot write the user data.
func (m *management) trialOf(t *testing.T, objects []object) (one trial, err error) {
	one.Group = m.defaulted(t, objects[0])
	one.Machines = m.defaulted(t, madeFrom(objects[1]))
	one.Network = m.defaulted(t, networkOf(t, objects))
	unstructured.RemoveNestedField(one.Network, "spec", "identityRef") // so that no role is assumed
	if config := ofKind(objects, "EKSConfig", "NodeadmConfig"); config != nil {
		one.EKSConfig = madeFrom(m.defaulted(t, config))
		return one, nil
	}
	var spec object
	if config := ofKind(objects, "KubeadmConfig"); config != nil {
		spec, _ = madeFrom(config)["spec"].(object)
	}
	one.UserData, one.Format, err = kubeadmUserData(t, spec)
	return one, err
}

// amenableNetwork is for a group whose cluster is not in the input. It has all that a group could need.
const amenableNetwork = `
apiVersion: %s.cluster.x-k8s.io/v1beta2
kind: %s
metadata: {name: demo}
spec:
  region: us-east-1
  %s
  network:
    vpc: {id: vpc-1, ipv6: {}}
    subnets:
    - {id: subnet-private-a, availabilityZone: us-east-1a}
    - {id: subnet-private-b, availabilityZone: us-east-1b}
    - {id: subnet-public-a, availabilityZone: us-east-1a}
    - {id: subnet-public-b, availabilityZone: us-east-1b}
`

const bucket = "s3Bucket: {name: demo, controlPlaneIAMInstanceProfile: a, nodesIAMInstanceProfiles: [a]}"

func networkOf(t *testing.T, objects []object) object {
	if o := ofKind(objects, "AWSCluster", "AWSManagedControlPlane"); o != nil {
		return o
	}
	manifest := fmt.Sprintf(amenableNetwork, "infrastructure", "AWSCluster", bucket)
	needsEKS := ofKind(objects, "AWSManagedMachinePool", "EKSConfig", "NodeadmConfig") != nil
	if needsEKS || strings.Contains(streamOf(t, objects), "eksLookupType") {
		manifest = fmt.Sprintf(amenableNetwork, "controlplane", "AWSManagedControlPlane", "")
	}
	return objectsIn(t, manifest)[0]
}

// kubeadmUserData has Cluster API write the files and commands. The rest of a config would only make it longer.
func kubeadmUserData(t *testing.T, written object) (data []byte, format bootstrapv1.Format, err error) {
	spec := decode[struct {
		Format                                                bootstrapv1.Format
		Files                                                 []bootstrapv1.File
		Ignition                                              bootstrapv1.IgnitionSpec
		BootCommands, PreKubeadmCommands, PostKubeadmCommands []string
	}](t, streamOf(t, []object{written}))
	input := &cloudinit.NodeInput{JoinConfiguration: "kind: JoinConfiguration"}
	input.AdditionalFiles = spec.Files
	input.BootCommands = spec.BootCommands
	input.PreKubeadmCommands = spec.PreKubeadmCommands
	input.PostKubeadmCommands = spec.PostKubeadmCommands
	if spec.Format == bootstrapv1.Ignition {
		data, _, err = ignition.NewNode(&ignition.NodeInput{NodeInput: input, Ignition: &spec.Ignition})
	} else {
		data, err = cloudinit.NewNode(input)
	}
	return data, spec.Format, err
}
