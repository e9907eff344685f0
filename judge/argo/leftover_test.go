package argo

// Helm merges maps. So once a pool is renamed in other values, our annotations keep one of the old name alive.
const leftoverPool = "annotations keep a renamed pool alive"

// leftovers gives the resources of each Application that the user does not mean to deploy.
func leftovers(meant, got deployment) map[string][]string {
	extra := map[string][]string{}
	for name, b := range got.built {
		for key := range b {
			if meant.built[name][key] == nil {
				extra[name] = append(extra[name], key)
			}
		}
	}
	return extra
}

// dropLeftoverPools forgives those that an edit left and that the chart makes whole. They cannot be told from
// a user's empty pool, so -w may not delete them, and check --stale must fail. Any other, -w must delete.
// It gives the families that keep one.
func (t *trial) dropLeftoverPools(meant, before, after deployment) (keepers []*family) {
	for name, keys := range leftovers(meant, before) {
		for _, f := range t.families {
			if !f.has(name) || !f.hasDefaultType {
				continue
			}
			for _, key := range keys {
				if after.built[name][key] != nil {
					keepers = append(keepers, f)
				}
				delete(after.built[name], key)
			}
		}
	}
	return keepers
}
