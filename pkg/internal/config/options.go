package config

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Option is a part of the config that text can set: a flag, or a ConfigMap's data.
type Option struct{ Key, Flag, Usage string }

// Options lists them all.
var Options = []Option{
	{Key: "dialects", Flag: "dialects", Usage: "what to write: autoscaler, openshift, asg-tags (default the first two)"},
	{Key: "resources", Flag: "resources", Usage: "capacity, or allocatable for what is left for pods (default capacity)"},
	{
		Key:   "memoryOverheadPercent",
		Flag:  "memory-overhead-percent",
		Usage: "a flat share for the memory that the kernel never sees",
	},
	{Key: "existing", Flag: "existing", Usage: "keep, replace or fail on your entries that differ (default keep)"},
	{Key: "defaultRegion", Flag: "default-region", Usage: "the region of groups for which the input gives none"},
	{Key: "defaultImage", Flag: "default-image", Usage: "the family of custom images, such as al2023 or ubuntu"},
	{Key: "onlyNamespace", Flag: "only-namespace", Usage: "leave groups in other namespaces alone"},
	{Key: "ebsCSI", Flag: "ebs-csi", Usage: "write the EBS volume limit"},
	{Key: "startupTaints", Flag: "startup-taints", Usage: "keys of more taints that are gone once a node is ready"},
	{Key: "syncMachineLabels", Flag: "sync-machine-labels", Usage: "as Cluster API's --additional-sync-machine-labels"},
	{Key: "openshiftLabels", Flag: "openshift-labels", Usage: "write every label on OpenShift MachineSets"},
	{Key: "snapshot", Flag: "snapshot", Usage: "a snapshot file to use instead of the embedded one"},
	{Key: "vars", Flag: "var", Usage: "a value for ${NAME}; repeatable"},
	{
		Key:   "repositoryURLs",
		Flag:  "repository-urls",
		Usage: "the URLs under which Flux and Argo CD know this repository (default the git remotes, and flux-system's)",
	},
	{Key: "ignore", Flag: "ignore", Usage: "paths to neither judge nor write, as in a .gitignore"},
}

// keyOf gives a struct field's key in YAML.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

// field points at the option's field in c.
func (o Option) field(c *Config) any {
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if keyOf(field) == o.Key {
			return value.Addr().Interface()
		}
	}
	return nil
}

// Type names the option's values, as flag help does.
func (o Option) Type() string {
	switch o.field(&Config{}).(type) {
	case *bool:
		return "bool"
	case *[]string:
		return "strings"
	case **float64:
		return "float"
	case *map[string]string:
		return "NAME=VALUE"
	}
	return "string"
}

// Set parses text into the option. A list's items are separated by commas.
func (o Option) Set(c *Config, text string) error {
	switch field := o.field(c).(type) {
	case *string:
		*field = text
	case *[]string:
		*field = splitList(text)
	case *bool:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("%q is not true or false", text)
		}
		*field = value
	case **float64:
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", text)
		}
		*field = &value
	case *map[string]string:
		return addPairs(field, text)
	}
	return nil
}

// addPairs reads one NAME=VALUE from each line, since a value may hold commas.
func addPairs(pairs *map[string]string, text string) error {
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		if !ok || name == "" {
			return fmt.Errorf("%q is not NAME=VALUE", strings.TrimSpace(line))
		}
		if *pairs == nil {
			*pairs = map[string]string{}
		}
		(*pairs)[name] = value
	}
	return nil
}

// splitList leaves alone the commas in a regular expression's {m,n}.
func splitList(text string) []string {
	items, item := []string{}, ""
	for part := range strings.SplitSeq(text, ",") {
		item += part
		if strings.Count(item, "{") > strings.Count(item, "}") {
			item += ","
			continue
		}
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
		item = ""
	}
	if item != "" {
		items = append(items, strings.TrimSuffix(item, ","))
	}
	return items
}
