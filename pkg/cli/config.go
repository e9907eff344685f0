package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// configFlags are --config, and a flag for each option.
type configFlags struct {
	configFile string
	options    []*optionFlag
	// isFunction says that no command was given. A function's result must not depend on where it runs.
	isFunction bool
	// withoutConfig passes over the config, and config is the file that was read, if any.
	withoutConfig bool
	config        *manifest.File
}

// optionFlag keeps its text, to be put over a config that is not read yet.
type optionFlag struct {
	config.Option
	text string
	set  bool
}

func (f *optionFlag) String() string { return f.text }

func (f *optionFlag) Set(text string) error {
	if f.set && f.Type() == "strings" {
		text = f.text + "," + text
	}
	if f.set && f.Key == "vars" {
		text = f.text + "\n" + text
	}
	f.text, f.set = text, true
	return f.Option.Set(&config.Config{}, text)
}

func (c *configFlags) addConfigFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	const usage = "read options from this `FILE`, a CapacityAnnotator or a ConfigMap; flags win over it " +
		"(default " + repositoryConfig + ", here or further up in the repository)"
	flags.StringVar(&c.configFile, "config", "", usage)
	for _, option := range config.Options {
		value := &optionFlag{Option: option}
		c.options = append(c.options, value)
		if flag := flags.VarPF(value, option.Flag, "", option.Usage); option.Type() == "bool" {
			flag.NoOptDefVal = "true"
			flag.DefValue = ""
		}
		if choices := config.Choices[option.Key]; choices != nil {
			_ = root.RegisterFlagCompletionFunc(option.Flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// settings takes --config, else a ResourceList's own, else the repository's.
func (c *configFlags) settings(list *manifest.File) (*config.Settings, error) {
	if c.configFile == "" && list != nil {
		return c.withFlags(config.Decode(list.FunctionConfig()))
	}
	path := c.configPath()
	if path == "" || c.withoutConfig {
		return c.withFlags(config.Config{}, nil)
	}
	var err error
	if c.config, err = readConfig(path); err != nil {
		return nil, err
	}
	return c.withFlags(decodeBeside(c.config.Documents()[0], path))
}

func (c *configFlags) configPath() string {
	if c.configFile == "" && !c.isFunction {
		return findRepositoryConfig()
	}
	return c.configFile
}

// ignored takes the patterns from the config's folder, or those of the flag from the working one.
func (c *configFlags) ignored(settings *config.Settings) source.Ignored {
	if slices.ContainsFunc(c.options, func(flag *optionFlag) bool { return flag.Key == "ignore" && flag.set }) {
		return source.NewIgnored(".", settings.Ignore)
	}
	return source.NewIgnored(filepath.Dir(c.configPath()), settings.Ignore)
}

func readConfig(path string) (*manifest.File, error) {
	data, err := manifest.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config %s: %w", path, err)
	}
	file, err := manifest.Parse(path, data)
	if err != nil {
		return nil, err
	}
	documents := file.Documents()
	if len(documents) == 0 {
		return nil, errors.New(path + ": the config is empty")
	}
	if len(documents) > 1 {
		const advice = "to annotate manifests, use the annotate command"
		return nil, fmt.Errorf("%s: a config is one document; %s", path, advice)
	}
	return file, nil
}

func decodeBeside(document manifest.Field, path string) (config.Config, error) {
	cfg, err := config.Decode(document)
	// Under kustomize the path is relative to the kustomization, which the config lies beside.
	if beside := filepath.Join(filepath.Dir(path), cfg.Snapshot); cfg.Snapshot != "" && !filepath.IsAbs(cfg.Snapshot) {
		if _, err := os.Stat(beside); err == nil {
			cfg.Snapshot = beside
		}
	}
	return cfg, err
}

const repositoryConfig = ".capa-annotator.yaml"

// configHelp ends the help of the commands that must be run with the same options.
const configHelp = `So that every run has the same options, commit them as ` + repositoryConfig + ` at the top of the
repository. (--enable-helm is only a flag.)

  apiVersion: ` + config.APIVersion + `
  kind: ` + config.Kind + `
  metadata:
    name: capacity
    annotations:
      config.kubernetes.io/local-config: "true"   # keeps Flux from deploying this file
  spec:
    repositoryURLs: [https://git.example.com/team/fleet]
    ignore: [examples/]`

// rootSettings is for a root that runs the function with a config of its own.
func (c *configFlags) rootSettings(function manifest.Field) (*config.Settings, error) {
	return c.withFlags(decodeBeside(function, function.Resource().File))
}

func (c *configFlags) withFlags(cfg config.Config, err error) (*config.Settings, error) {
	if err := cmp.Or(err, c.applyFlags(&cfg)); err != nil {
		return nil, err
	}
	return config.Load(cfg)
}

func (c *configFlags) applyFlags(cfg *config.Config) (err error) {
	for _, flag := range c.options {
		if flag.set {
			err = cmp.Or(err, flag.Option.Set(cfg, flag.text))
		}
	}
	return err
}

func findRepositoryConfig() string {
	path := repositoryConfig
	for range source.FoldersUp(source.RealPath(".")) {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		path = filepath.Join("..", path)
	}
	return ""
}
