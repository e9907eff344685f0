package node

// volumeSize is that of the volume which holds the kubelet's folder, in MiB.
func volumeSize(m machine, notes *notes) Amount {
	size := m.group.Machine.RootVolumeGiB
	if size.Text == "" || size.Text == "0" {
		notes.gap("the disk", "no root volume size is set, so the image decides it")
		return Amount{}
	}
	gib, ok := notes.count("the disk", size)
	if !ok {
		return Amount{}
	}
	return known(gib*1024, sourceOf(size))
}

func disk(m machine, volume Amount, notes *notes) Resource {
	if !volume.Known {
		return Resource{}
	}
	overhead := m.image.FileSystemMiB
	allocatable := leftForPods(m, budget{
		measure:  diskMeasure,
		nominal:  volume.Value,
		overhead: overhead,
		kube:     m.image.KubeReserved.DiskMiB,
		system:   m.image.SystemReserved.DiskMiB,
	}, notes)
	return Resource{Capacity: volume, Visible: max(volume.Value-overhead, 0), Allocatable: allocatable}
}
