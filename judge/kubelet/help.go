package kubelet

import (
	"cmp"
	"fmt"
	"regexp"
)

var (
	versionLine = regexp.MustCompile(`Kubernetes v(1\.\d+\.\d+)`)
	helpFlag    = regexp.MustCompile(`(?m)^ {2}(?:-\w, | {4})--([\w-]+)(?: (\S+))? {2}`)
	loggedFlag  = regexp.MustCompile(`FLAG: --([\w-]+)="(.*)"`)
	helpGate    = regexp.MustCompile(`(\w+)=true\|false \(\w+ - default=(true|false)\)`)
)

// Version gives a kubelet's, such as 1.34.3.
func Version(kubelet string) (string, error) {
	printed, err := Run(kubelet, nil, "--version")
	if err != nil {
		return "", err
	}
	match := versionLine.FindStringSubmatch(printed)
	if match == nil {
		return "", fmt.Errorf("%s prints no version:\n%s", kubelet, printed)
	}
	return match[1], nil
}

// Flags gives the type of each flag that a kubelet has, by name. That of a hidden one is "any".
func Flags(kubelet string) (map[string]string, error) {
	help, err := Run(kubelet, nil, "--help")
	if err != nil {
		return nil, err
	}
	log, err := Run(kubelet, nil, "--v=1")
	if err != nil {
		return nil, err
	}
	shown := map[string]string{}
	for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
		shown[match[1]] = cmp.Or(match[2], "bool")
	}
	types := map[string]string{}
	for _, match := range loggedFlag.FindAllStringSubmatch(log, -1) {
		name, value := match[1], match[2]
		types[name] = cmp.Or(shown[name], "any")
		if value == "true" || value == "false" { // the help has a word of the usage for some of these
			types[name] = "bool"
		}
	}
	if len(types) < len(shown) || len(shown) == 0 {
		return nil, fmt.Errorf("%s does not list its flags:\n%s", kubelet, log)
	}
	return types, nil
}

// ListedGates gives the default of each feature gate in a kubelet's help, which leaves out the stable and the deprecated.
func ListedGates(kubelet string) (map[string]bool, error) {
	help, err := Run(kubelet, nil, "--help")
	defaults := map[string]bool{}
	for _, match := range helpGate.FindAllStringSubmatch(help, -1) {
		defaults[match[1]] = match[2] == "true"
	}
	return defaults, err
}
