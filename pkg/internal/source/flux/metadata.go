package flux

import (
	"errors"
	"maps"

	kustomized "sigs.k8s.io/kustomize/api/resource"
)

// SetCommonMetadata comes after all else that a deployer does, and wins over a resource's own keys.
func (o *Object) SetCommonMetadata(built *kustomized.Resource) error {
	common := o.Spec().Get("commonMetadata")
	if !common.Exists() {
		return nil
	}
	labels, annotations := built.GetLabels(), built.GetAnnotations()
	maps.Copy(labels, common.Get("labels").TextMap())
	maps.Copy(annotations, common.Get("annotations").TextMap())
	return errors.Join(built.SetLabels(labels), built.SetAnnotations(annotations))
}
