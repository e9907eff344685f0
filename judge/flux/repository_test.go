package flux

import (
	"bytes"
	"os"
	"path/filepath"

	ssautil "github.com/fluxcd/pkg/ssa/utils"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
)

const ourRemote = "example.com/team/fleet"

// repository is what a seed draws.
type repository struct {
	branch   string
	files    map[string]string
	links    map[string]string
	byHand   []string                // the files that someone applies with kubectl
	objects  []controllers.Object    // Flux's, as they are in the files
	hidden   [2][]controllers.Object // in each world, what the cluster holds and git does not show
	features []string                // for the log
}

func (r *repository) writeTo(folder string) error {
	for name, text := range r.files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	for name, destination := range r.links {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(destination, path); err != nil {
			return err
		}
	}
	return nil
}

func (r *repository) appliedByHand(folder string) (applied []controllers.Object, err error) {
	for _, name := range r.byHand {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		objects, err := ssautil.ReadObjects(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		applied = append(applied, objects...)
	}
	return applied, nil
}
