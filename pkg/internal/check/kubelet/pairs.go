package kubelet

import "time"

// refuseBoth is for two settings that contradict each other. It stands at the first that is the user's.
func (j *judge) refuseBoth(one, other setting, format string, args ...any) {
	switch {
	case one.isOwn() && other.isOwn():
		j.refuse(one.Place, format, args...)
	case one.isOwn():
		j.refuseAlone(one.Place, format, args...)
	case other.isOwn():
		j.refuseAlone(other.Place, format, args...)
	}
}

func (j *judge) pairs() {
	j.imageCollection()
	j.shutdown()
	pulls, serial := j.settings["maxParallelImagePulls"], j.settings["serializeImagePulls"]
	if n, isKnown := pulls.number(); isKnown && n > 1 && serial.is("true") {
		j.refuseBoth(pulls, serial, "the kubelet exits, since %s is above 1 and %s is true; change one", pulls.name, serial.name)
	}
	if system := j.settings["systemCgroups"]; system.isSet() && !j.settings["cgroupRoot"].mayBeSet() {
		root := partner(system, "--cgroup-root", "cgroupRoot")
		j.refuseAlone(system.Place, "the kubelet exits, since %s needs %s; set that too", system.name, root)
	}
	if exits := j.settings["exit-on-lock-contention"]; exits.is("true") && !j.settings["lock-file"].mayBeSet() {
		j.refuseAlone(exits.Place, "the kubelet exits, since %s needs --lock-file; set that too", exits.name)
	}
	if once := j.settings["runOnce"]; once.is("true") {
		j.refuse(once.Place, "with %s the kubelet does not stay running; remove it", once.name)
	}
}

func (j *judge) imageCollection() {
	low, high := j.settings["imageGCLowThresholdPercent"], j.settings["imageGCHighThresholdPercent"]
	lowest, hasLow := low.number()
	highest, hasHigh := high.number()
	if hasLow && hasHigh && lowest >= highest {
		const format = "the kubelet exits, since the low threshold for image collection, %d, is not below the high one, %d; set both"
		j.refuseBoth(high, low, format, lowest, highest)
	}
	oldest, youngest := j.settings["imageMaximumGCAge"], j.settings["imageMinimumGCAge"]
	most, hasMost := oldest.duration()
	least, hasLeast := youngest.duration()
	if hasMost && hasLeast && most != 0 && most <= least {
		j.refuseBoth(oldest, youngest, "the kubelet exits, since %s is not above %s, %s; raise it", oldest.name, youngest.name, least)
	}
}

func (j *judge) shutdown() {
	all, critical := j.settings["shutdownGracePeriod"], j.settings["shutdownGracePeriodCriticalPods"]
	for _, s := range []setting{all, critical} {
		if period, isKnown := s.duration(); isKnown && period != 0 && period < time.Second {
			j.refuse(s.Place, "the kubelet exits, since %s is %s; it must be 0s, or at least 1s", s.name, s.Text)
		}
	}
	whole, hasWhole := all.duration()
	part, hasPart := critical.duration()
	if hasWhole && hasPart && part > whole {
		const format = "the kubelet exits, since %s, %s, is above shutdownGracePeriod, of which it is a part; set both"
		j.refuseBoth(critical, all, format, critical.name, part)
	}
	if byPriority := j.settings["shutdownGracePeriodByPodPriority"]; byPriority.isSet() && (whole > 0 || part > 0) {
		j.refuseBoth(byPriority, all, "the kubelet exits, since %s rules out the other shutdown periods; set them to 0s", byPriority.name)
	}
}
