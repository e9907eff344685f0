package manifest

import (
	"path"
	"regexp"
)

var (
	helmSource    = regexp.MustCompile(`(?m)^# Source: (.*\S)\s*(?:^#.*\s*)*\z`)
	kustomizePath = regexp.MustCompile(`(?m)^path: (.+)$`)
)

// TakeOrigins gives each resource of a piped build the file that Helm or kustomize
// names for it. locate turns that name into the one that findings show.
func (f *File) TakeOrigins(locate func(name string) string) {
	read := 0
	for _, r := range f.Resources {
		comments := f.Text[min(read, r.Segment.Start):r.Segment.Start]
		read = r.Segment.Start + len(r.Segment.Text)
		name := ""
		if origin := kustomizePath.FindStringSubmatch(r.Annotation("config.kubernetes.io/origin")); origin != nil {
			name = origin[1]
		} else if source := helmSource.FindSubmatch(comments); source != nil {
			name = string(source[1])
		}
		if name != "" {
			r.Template = name
			r.File = locate(name)
			r.hosted = true
		}
	}
}

// Location is the resource's file, told apart from those of kpt's other packages.
func (r *Resource) Location() string {
	if folder := r.Annotation("internal.config.kubernetes.io/package-path"); folder != "" {
		return path.Join(folder, r.File)
	}
	return r.File
}
