package annotation

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

func setTo(key, text string) Change {
	return Change{Entries: Entries{Set: map[string]string{key: text}}}
}

func TestValidateNamesWhatTheAutoscalerWouldRejectOrDrop(t *testing.T) {
	const (
		disables   = ", which stops the group from scaling from zero"
		noQuantity = " is not a quantity such as 4 or 16Gi" + disables
		noEquals   = `labels: labels "a" has no "=", so the autoscaler drops it`
		unread     = ": nothing reads this annotation; did you mean "
		noSkip     = " is nothing that can be skipped; did you mean "
	)
	for _, c := range []struct {
		set  setting
		want string
	}{
		{own("cpu=1500m memory=8Gi ephemeral-disk=1e9 maxPods=0 labels=a=1,b= taints=t:NoSchedule vCPU=2"), ""},
		{own("cpu=two"), `cpu: cpu "two"` + noQuantity},
		{class("memory=8GB"), `memory: memory "8GB"` + noQuantity},
		{own("ephemeral-disk=1TB"), `ephemeral-disk: ephemeral-disk "1TB"` + noQuantity},
		{own("maxPods=-1"), `maxPods: maxPods "-1" is not a whole number` + disables},
		{own("memoryMb=8Gi"), `memoryMb: memoryMb "8Gi" is not a whole number` + disables},
		{own("labels=b=1,a"), noEquals},
		{own("taints=t"), `taints: taints "t" needs the effect NoSchedule, PreferNoSchedule or NoExecute`},
		{own("csi-driver=ebs=x"), `csi-driver: csi-driver "ebs=x" is not in the form driver=limit`},
		{own("gpu-count=1 gpu-type=a/b/c"), `gpu-type: gpu-type "a/b/c" is not a resource's name, such as nvidia.com/gpu`},
		{own("cpu=${CPU}"), ""},
		{own("cpu=two skip=cpu"), ""},
		{own("labels=a skip=label:a"), ""},
		{own("labels=b,a skip=label:b"), noEquals},
		{own("cpu=two managed=v1:" + fingerprint(newEntry(CPU, "two"), "")), ""},

		{unquoted(CPU, "2"), "cpu: 2 must be quoted, since an annotation is a string"},
		{unquoted(CPU, "${CPU}"), ""},

		{own("managed=v2:a"), "managed: a newer release wrote the capa-annotator.io/managed annotation, so the group is left as it is; upgrade capa-annotator"},
		{own("managed=<<<<"), "managed: the capa-annotator.io/managed annotation is damaged, so every value counts as yours; run once with --existing replace to rewrite them"},

		{own("skip=all,label:a,taint:b,maxPods,vCPU"), ""},
		{own("skip=memroy"), `skip: "memroy"` + noSkip + `"memory"?`},
		{own("skip=labl:KEY"), `skip: "labl:KEY"` + noSkip + `"label:KEY"?`},
		{own("skip=taint:"), `skip: "taint:"` + noSkip + `"taints"?`},

		{own(Prefix + "maxpods=9"), Prefix + "maxpods" + unread + `"` + MaxPods + `"?`},
		{class("capa-annotator.io/images=a"), "capa-annotator.io/images" + unread + `"capa-annotator.io/image"?`},
		{own(Prefix + "of-a-later-release=1 example.com/maxpods=9 image=ubuntu instance-type=m5.large"), ""},

		{own("gpu-count=1 gpu-type=nvidia.com/gpu"), ""},
		{own("gpu-count=1 dra-driver=d"), ""},
		{own("gpu-count=0"), ""},
		{own("gpu-count=1"), "gpu-count: the autoscaler ignores gpu-count without gpu-type; add one"},
		{own("gpu-type=nvidia.com/gpu"), "gpu-type: your own gpu-type makes gpu-count yours too, and there is none; add it, or delete gpu-type"},
		{own("dra-driver=d"), "dra-driver: your own dra-driver makes gpu-count yours too, and there is none; add it"},
		{own("gpu-count=1 skip=gpu-type"), ""},
		{own("dra-driver=d skip=gpu-count"), ""},
	} {
		g := groupWith(c.set)
		if got := messagesOf(Validate(g, Change{})); got != c.want {
			t.Errorf("%v:\n got %s\nwant %s", starred(g), got, c.want)
		}
	}
}

func TestValidateJudgesOnlyWhatOutlivesTheChange(t *testing.T) {
	const invalid = "annotation-invalid"
	for name, c := range map[string]struct {
		group  []setting
		change Change
		want   string
	}{
		"rewritten":                {all(own("cpu=two")), setTo(CPU, "2"), ""},
		"quoted":                   {all(unquoted(CPU, "2")), setTo(CPU, "2"), ""},
		"removed":                  {all(own("cpu=two")), Change{Entries: Entries{Remove: []string{CPU}}}, ""},
		"kept in a rewritten list": {all(own("labels=a")), setTo(Labels, "z=1,y=1,a"), invalid},
		"a count that gets a name": {all(own("gpu-count=1")), setTo(GPUType, "nvidia.com/gpu"), ""},
		"a name that gets a count": {all(own("gpu-type=nvidia.com/gpu")), setTo(GPUCount, "1"), ""},
		"OpenShift needs no name":  {all(own("gpu-count=1"), onOpenShift), Change{}, ""},
		"skipped, though unquoted": {all(unquoted(CPU, "2"), own("skip=cpu")), Change{}, ""},
	} {
		if got := codesOf(Validate(groupWith(c.group...), c.change)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyWellFormedEntriesThatAreNotSkippedAreJudged(t *testing.T) {
	got := Judged(groupWith(own("skip=label:b labels=old=1")), setTo(Labels, "a=1,b=2,c,d=4"), Labels)
	if fmt.Sprint(got) != `[labels "a=1" labels "d=4"]` {
		t.Errorf("got %v", got)
	}
}

func TestASkipListIsSplitAtCommasAndSpaces(t *testing.T) {
	for list, want := range map[string][3]bool{
		"":                     {false, false, false},
		"cpu,\tall":            {true, false, false},
		"label:a taint:b":      {false, true, false},
		"label:b,\ntaint:a":    {false, false, true},
		"labels, taints":       {false, true, true},
		"label:all,taint:aa,a": {false, false, false},
	} {
		g := groupWith()
		g.Annotations["capa-annotator.io/skip"] = declared.Value{Text: list}
		if got := [3]bool{Skipped(g), SkipsLabel(g, "a"), SkipsTaint(g, "a")}; got != want {
			t.Errorf("%q skips the group, the label and the taint: %v", list, got)
		}
	}
}

func TestAUserVouchesForWhatTheySkipOrCount(t *testing.T) {
	const gpu = "nvidia.com/gpu"
	gpuNode := nodeWith(oneGPU)
	ourCount, _ := Reconcile(groupWith(), gpuNode, keep)
	tagRecord := "v1:" + fingerprint(Entry{Key: resourceTag + gpu, Text: "1"}, "")
	recorded := func(g *declared.Group) { g.InfrastructureAnnotations[managedKey] = declared.Value{Text: tagRecord} }
	ourTag := Change{
		Tags:      Entries{Set: map[string]string{resourceTag + gpu: "1"}},
		TagRecord: Entries{Set: map[string]string{managedKey: tagRecord}},
	}
	for name, c := range map[string]struct {
		group    []setting
		change   Change
		resource corev1.ResourceName
		want     bool
	}{
		"cpu":                  {all(own("skip=cpu")), Change{}, "cpu", true},
		"memory":               {all(own("skip=memory")), Change{}, "memory", true},
		"the disk":             {all(own("skip=ephemeral-disk")), Change{}, "ephemeral-storage", true},
		"pods":                 {all(own("skip=maxPods")), Change{}, "pods", true},
		"a device":             {all(own("skip=gpu-count")), Change{}, gpu, true},
		"another resource":     {all(own("skip=memory,gpu-count cpu=9 gpu-count=8")), Change{}, "cpu", false},
		"their count":          {all(own("gpu-count=8")), Change{}, gpu, true},
		"of another device":    {all(own("gpu-count=8")), Change{}, "amd.com/gpu", false},
		"our count":            {nil, ourCount, gpu, false},
		"no count":             {nil, Change{}, gpu, false},
		"their tag":            {all(asPool, tagged("resources/nvidia.com/gpu=8"), recorded), Change{}, gpu, true},
		"our tag":              {all(asPool, tagged("resources/nvidia.com/gpu=1"), recorded), Change{}, gpu, false},
		"our tag to be":        {all(asPool), ourTag, gpu, false},
		"a pool's annotations": {all(asPool, own("gpu-count=8")), Change{}, gpu, false},
	} {
		if got := Vouches(groupWith(c.group...), gpuNode, c.change, c.resource); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
