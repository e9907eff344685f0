//go:build integration

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestIntegrationAFailedChartShowsNoValue(t *testing.T) {
	const values = "{password: correct-horse, star: '*horse', table: {a: correct-horse}}"
	leak := regexp.MustCompile(`horse|correct|Y29ycmVj|staple`)
	withHelm(t, "helm", "v4.")
	for template, cause := range map[string]string{
		`{{ fail (printf "refused %s" .Values.password) }}`:        "refused (hidden)",
		`{{ fail (printf "refused %s" .Values.own) }}`:             "refused (hidden)",
		`{{ fail (print "refused " (b64enc .Values.password)) }}`:  "refused (hidden)",
		`{{ fail (print "refused " (toJson .Values)) }}`:           "refused (hidden)",
		`{{ range .Values.password }}{{ end }}`:                    "range can't iterate over",
		`{{ .Values.password.deeper }}`:                            "<.Values.password.deeper>",
		`{{ mustFromJson .Values.password | len | div 1 }}`:        "invalid character",
		"kind: Secret\nstringData:\n  a: {{ .Values.star }}":       "unknown anchor",
		"kind: Secret\nstringData: { { {{ .Values.own }}: b}: c }": "invalid map key",
	} {
		dir := t.TempDir()
		writeChart(t, dir+"/charts/pool")
		write(t, dir+"/charts/pool/values.yaml", "type: m5.large\nown: battery-staple\ntable: staple\npassword: {a: staple}\n")
		write(t, dir+"/charts/pool/templates/secret.yaml", template)
		write(t, dir+"/more.yaml", values)
		write(t, dir+"/kustomization.yaml", "helmCharts: [{name: pool, valuesInline: {pin: horse-shoe}, additionalValuesFiles: [more.yaml]}]\n")
		o := execute(t, dir, "", "capa-annotator", "check", "--enable-helm", ".")
		if leak.MatchString(o.stdout+o.stderr) || !strings.Contains(o.stdout, cause) || !strings.Contains(o.stdout, "templates/secret.yaml") {
			t.Errorf("%s: %+v", template, o)
		}
	}
}

func TestIntegrationASchemasRefusalShowsNoValue(t *testing.T) {
	withHelm(t, "helm", "v4.")
	dir := t.TempDir()
	writeChart(t, dir+"/charts/pool")
	write(t, dir+"/charts/pool/values.schema.json", `{"properties": {"word": {"pattern": "^a$"}, "pin": {"maximum": 9}, "type": {"type": "integer"}}}`)
	write(t, dir+"/kustomization.yaml", `helmCharts: [{name: pool, valuesInline: {word: "horse's", pin: 98765432}}]`)
	const want = "its values.schema.json refuses /pin, /type (got string, want integer), /word (helmCharts[0]) [build-failed]"
	if o := execute(t, dir, "", "capa-annotator", "check", "--enable-helm", "."); !strings.Contains(o.stdout, want) {
		t.Errorf("%+v", o)
	}
}
