// Package kptfn is capa-annotator as a processor for the kpt functions SDK:
//
//	func main() {
//		if err := fn.AsMain(kptfn.Processor()); err != nil {
//			os.Exit(1)
//		}
//	}
//
// It behaves as package annotator does, and can be a link of [fn.Chain].
package kptfn

import (
	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/capa-annotator/capa-annotator/pkg/annotator"
)

// Processor takes its config from each ResourceList's functionConfig. It
// reports failure when a finding is an error.
func Processor() fn.ResourceListProcessorFunc { return adapt(annotator.Processor()) }

// ProcessorWith is [Processor] with a fixed config; the functionConfig is then the caller's own.
func ProcessorWith(c annotator.Config) fn.ResourceListProcessorFunc {
	return adapt(annotator.ProcessorWith(c))
}

func adapt(processor framework.ResourceListProcessor) fn.ResourceListProcessorFunc {
	return func(list *fn.ResourceList) (bool, error) {
		var lent framework.ResourceList
		if list.FunctionConfig != nil && !list.FunctionConfig.IsEmpty() {
			lent.FunctionConfig = list.FunctionConfig.CopyToResourceNode()
		}
		// The items are moved and not copied, since a copy's aliases would point into the original.
		for _, item := range list.Items {
			lent.Items = append(lent.Items, item.MoveToResourceNode())
		}
		failures := processor.Process(&lent)
		for i, item := range lent.Items {
			*list.Items[i] = *fn.MoveToKubeObject(item)
		}
		for _, result := range lent.Results {
			list.Results = append(list.Results, resultOf(result))
		}
		return failures == nil, nil
	}
}

func resultOf(r *framework.Result) *fn.Result {
	result := &fn.Result{Message: r.Message, Severity: fn.Severity(r.Severity), Tags: r.Tags}
	if ref := r.ResourceRef; ref != nil {
		result.ResourceRef = &fn.ResourceRef{
			APIVersion: ref.APIVersion,
			Kind:       ref.Kind,
			Name:       ref.Name,
			Namespace:  ref.Namespace,
		}
	}
	if r.Field != nil {
		result.Field = &fn.Field{Path: r.Field.Path}
	}
	if r.File != nil {
		result.File = &fn.File{Path: r.File.Path, Index: r.File.Index}
	}
	return result
}
