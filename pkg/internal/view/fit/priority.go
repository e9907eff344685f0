package fit

import (
	"fmt"
	"strings"
)

// leastPriority is the autoscaler's default for --expendable-pods-priority-cutoff.
const leastPriority = -10

func (g *given) readPriority(w *workload) {
	name := w.spec.PriorityClassName
	class := g.defaults["PriorityClass"]
	if name != "" {
		class = g.object("PriorityClass", "", name)
	}
	priority := 0
	switch {
	case w.spec.Priority != nil:
		priority = int(*w.spec.Priority)
	case class != nil:
		priority, _ = class.Get("value").Int()
	case name != "" && !strings.HasPrefix(name, "system-"):
		w.unseen = append(w.unseen, "the priority of "+name)
	}
	if priority < leastPriority {
		w.blocks = append(w.blocks, obstacle{
			reason: fmt.Sprintf("priority: %d is below %d, so no group scales up for the pod", priority, leastPriority),
			change: fmt.Sprintf("raise the pod's priority to %d or more", leastPriority),
		})
	}
}
