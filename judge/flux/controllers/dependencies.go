package controllers

import (
	"fmt"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"
)

type chartMetadata struct {
	Version      string
	Dependencies []struct{ Name, Version, Repository string }
}

func (files fileSet) metadata() (metadata chartMetadata, err error) {
	err = yaml.Unmarshal(files["Chart.yaml"], &metadata)
	return metadata, err
}

// addDependencies imitates source-controller's DependencyManager, for the dependencies that need no download.
func (files fileSet) addDependencies(artifact, folder string) error {
	metadata, err := files.metadata()
	if err != nil {
		return err
	}
	for _, dependency := range metadata.Dependencies {
		vendored := "charts/" + dependency.Name + "/"
		if files[vendored+"Chart.yaml"] != nil {
			continue
		}
		relative := strings.TrimPrefix(dependency.Repository, "file://")
		added, _, err := loadChart(within(artifact, path.Join(folder, relative)))
		if err != nil {
			return err
		}
		if err := added.satisfies(dependency.Version); err != nil {
			return err
		}
		for name, data := range added {
			files[vendored+name] = data
		}
	}
	return nil
}

func (files fileSet) satisfies(versions string) error {
	metadata, err := files.metadata()
	if err != nil {
		return err
	}
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return err
	}
	version, err := semver.NewVersion(metadata.Version)
	if err != nil {
		return err
	}
	if !constraint.Check(version) {
		return fmt.Errorf("the dependency's version %s is not %s", version, versions)
	}
	return nil
}
