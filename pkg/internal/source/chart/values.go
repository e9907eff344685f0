package chart

import "maps"

// Values are a chart's, as Helm's library takes them.
type Values = map[string]any

// Merged shares with its arguments each map that only one of them has. So does Flux, and a targetPath then changes both.
func Merged(under, over Values) Values {
	merged := maps.Clone(under)
	for key, value := range over {
		lower, isLowerMap := under[key].(Values)
		upper, isUpperMap := value.(Values)
		if isLowerMap && isUpperMap {
			value = Merged(lower, upper)
		}
		merged[key] = value
	}
	return merged
}
