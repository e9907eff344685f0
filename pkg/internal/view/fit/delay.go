package fit

import (
	"strconv"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const delayAnnotation = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay"

// longestWait is the longest delay that counts as a wait, and not as a no. We read no clock, so a pod's age is seldom known.
const longestWait = time.Hour

// readDelay notes how long the autoscaler passes over a new pod.
func (g *given) readDelay(w *workload, metadata manifest.Field) {
	written := metadata.Get("annotations", delayAnnotation).Text()
	delay, err := time.ParseDuration(written)
	if err != nil && written != "" {
		w.caveats = append(w.caveats, "delay: the autoscaler ignores "+strconv.Quote(written)+", which is no duration such as 90s or 24h")
	}
	if delay <= 0 {
		return
	}
	created := timeAt(metadata.Get("creationTimestamp"))
	if !created.IsZero() && g.latest.Sub(created) > delay {
		return
	}
	reason := "delay: no group scales up for the pod until it is " + written + " old"
	if delay <= longestWait {
		w.caveats = append(w.caveats, reason)
		return
	}
	reason += ", and nothing shows that it is"
	w.pauses = append(w.pauses, obstacle{reason: reason, change: "wait, or shorten the pod's " + delayAnnotation})
}

// latestTime is the last moment that a dump tells of. It was taken no earlier.
func latestTime(resources []*manifest.Resource) (latest time.Time) {
	see := func(field manifest.Field) {
		if t := timeAt(field); t.After(latest) {
			latest = t
		}
	}
	for _, r := range resources {
		see(r.Get("metadata", "creationTimestamp"))
		for _, condition := range r.Get("status", "conditions").Items() {
			see(condition.Get("lastTransitionTime"))
		}
	}
	return latest
}

// timeAt is zero for a field that holds no time.
func timeAt(field manifest.Field) time.Time {
	t, _ := time.Parse(time.RFC3339, field.Text())
	return t
}
