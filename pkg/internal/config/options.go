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
	{
		Key:  "dialects",
		Flag: "dialects",
		Usage: "what to write: autoscaler (its annotations), openshift (the machine.openshift.io ones), " +
			"asg-tags (tags on a MachinePool's Auto Scaling group) (default autoscaler,openshift)",
	},
	{
		Key:   "resources",
		Flag:  "resources",
		Usage: "which figures to write: capacity (the whole node), or allocatable (what is left for pods) (default capacity)",
	},
	{
		Key:   "memoryOverheadPercent",
		Flag:  "memory-overhead-percent",
		Usage: "the percentage of an instance's memory that the kernel never sees (default: as measured for its family)",
	},
	{
		Key:   "existing",
		Flag:  "existing",
		Usage: "what to do where a value that you wrote differs from the node: keep, replace or fail (default keep)",
	},
	{Key: "defaultRegion", Flag: "default-region", Usage: "the AWS region to assume where the manifests give none"},
	{
		Key:  "defaultImage",
		Flag: "default-image",
		Usage: "the image family of a custom AMI, where the manifests do not say: " + strings.Join(Choices["defaultImage"], ", ") +
			"; or a name in the config's images",
	},
	{Key: "onlyNamespace", Flag: "only-namespace", Usage: "leave alone the groups in any other namespace than this"},
	{
		Key:   "ebsCSI",
		Flag:  "ebs-csi",
		Usage: "also write how many EBS volumes a node can attach, for an autoscaler with --enable-csi-node-aware-scheduling",
	},
	{
		Key:   "startupTaints",
		Flag:  "startup-taints",
		Usage: "the keys of your own taints that are removed once a node is ready, and so are not written",
	},
	{
		Key:   "syncMachineLabels",
		Flag:  "sync-machine-labels",
		Usage: "regular expressions for more Machine labels that reach the node, as in Cluster API's --additional-sync-machine-labels",
	},
	{Key: "openshiftLabels", Flag: "openshift-labels", Usage: "on OpenShift MachineSets, write all of the node's labels, and not only its architecture"},
	{Key: "snapshot", Flag: "snapshot", Usage: "a file of instance types from ec2-snapshot (default: the list that is built in)"},
	{Key: "vars", Flag: "var", Usage: "the value of a ${NAME} that the repository does not set (repeatable)"},
	{
		Key:  "repositoryURLs",
		Flag: "repository-urls",
		Usage: "the URLs from which Flux or Argo CD pulls this repository; only what they pull from these is built " +
			"(default: the git remotes, and the URL of the GitRepository flux-system)",
	},
	{Key: "ignore", Flag: "ignore", Usage: "paths that are neither checked nor written, as patterns of a .gitignore"},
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
