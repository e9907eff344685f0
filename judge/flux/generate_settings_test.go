package flux

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	settingsFolder = "settings"
	encrypted      = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"
)

func (g *generator) settingsObject(kind, name string, data object) object {
	metadata := object{"name": name, "namespace": g.namespace}
	return object{"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": data}
}

// configMap puts one in git, and gives a reference to it.
func (g *generator) configMap(name string, data object) object {
	configMap := g.settingsObject("ConfigMap", name, data)
	g.files[fileOf(g.namespace, name)] = yamlOf(configMap)
	if g.has("a ConfigMap of the same name in another namespace", 5) {
		other := g.settingsObject("ConfigMap", name, object{"TYPE": g.instanceType(), "values.yaml": "pools: null"})
		under(other, "metadata")["namespace"] = "blue"
		g.files[fileOf("blue", name)] = yamlOf(other)
	}
	return object{"kind": "ConfigMap", "name": name}
}

// deployedConfigMap has another deployer make it. If that one has a kubeConfig, it makes it in another cluster,
// and Flux's own has the one with the data that is called home.
func (g *generator) deployedConfigMap(name string, data, home object) object {
	kind, versionName := "Kustomization", "v1"
	spec := object{"path": "./" + settingsFolder, "sourceRef": fluxSystem()}
	if g.has("a ConfigMap from a chart", 2) {
		kind, versionName = "HelmRelease", "v2"
		spec = object{"chart": object{"spec": object{"chart": settingsFolder, "sourceRef": fluxSystem()}}}
		g.files[settingsFolder+"/Chart.yaml"] = "apiVersion: v2\nname: settings\nversion: 1.0.0\n"
		g.files[settingsFolder+"/templates/settings.yaml"] = yamlOf(g.settingsObject("ConfigMap", name, data))
	} else {
		g.files[settingsFolder+"/kustomization.yaml"] = yamlOf(g.configMapGenerator(name, data))
		spec["targetNamespace"] = g.namespace
	}
	if !g.has("settings that stay in Flux's cluster", 4) {
		spec["kubeConfig"] = object{"secretRef": object{"name": "prod-kubeconfig"}}
		g.configMap(name, home)
	}
	g.declare(kind, versionName, g.namespace, "settings", spec)
	return object{"kind": "ConfigMap", "name": name}
}

func (g *generator) configMapGenerator(name string, data object) object {
	generator := object{"name": name, "options": object{"disableNameSuffixHash": true}}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		g.files[settingsFolder+"/"+key+".txt"] = data[key].(string)
		add(generator, "files", key+"="+key+".txt")
	}
	return object{"configMapGenerator": []any{generator}}
}

// secret has its keys in git, and in each world other values.
func (g *generator) secret(name string, worlds [2]object) object {
	inGit := g.settingsObject("Secret", name, nil)
	delete(inGit, "data")
	keys := under(inGit, pick(g, "data", "stringData"))
	for key := range worlds[0] {
		keys[key] = encrypted
	}
	inGit["sops"] = object{"mac": encrypted, "encrypted_regex": "^(data|stringData)$", "version": "3.9.0"}
	g.files[fileOf(g.namespace, name)] = yamlOf(inGit)
	for _, data := range worlds {
		for key, value := range data {
			data[key] = base64.StdEncoding.EncodeToString(fmt.Append(nil, value))
		}
	}
	return g.hide("Secret", name, worlds)
}

// hide puts an object in the cluster of each world, and gives a reference to it.
func (g *generator) hide(kind, name string, worlds [2]object) object {
	for i, data := range worlds {
		g.hidden[i] = append(g.hidden[i], &unstructured.Unstructured{Object: g.settingsObject(kind, name, data)})
	}
	return object{"kind": kind, "name": name}
}

func (g *generator) anyType(key string) [2]object {
	return [2]object{{key: g.instanceType()}, {key: g.instanceType()}}
}

func anyPassword() [2]object {
	return [2]object{{"PASSWORD": "correct-horse"}, {"PASSWORD": "battery-staple"}}
}
