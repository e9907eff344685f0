package finding

import (
	"strings"
	"testing"
)

func TestOneCauseIsSaidOnce(t *testing.T) {
	place := func(namespace string, order, line int, file, field string) Place {
		return Place{Resource: &Resource{Kind: "K", Namespace: namespace, Name: "w", File: file, Order: order}, Line: line, Field: field}
	}
	in := func(unit string, severity Severity, f Finding) Finding {
		f.Units, f.Severity = []string{unit}, severity
		return f
	}
	here := place("", 1, 3, "a.yaml", "spec")
	said := func(at Place) Finding { return Placeholder.At(at, "bad") }
	once := func(at Place) Finding {
		f := said(at)
		f.Once = true
		return f
	}
	missing := func(namespace, value string) Finding {
		wanted := Resource{Kind: "T", Namespace: namespace, Name: "t"}
		return TemplateMissing.At(place(namespace, 1, 3, "a.yaml", ""), "%s %s%s", wanted, value, Aside(" near "+namespace))
	}
	for name, c := range map[string]struct {
		findings []Finding
		want     string
	}{
		"twice":            {[]Finding{said(here), said(here)}, "error bad"},
		"another kind":     {[]Finding{said(here), InputInvalid.At(here, "bad")}, "error bad; error bad"},
		"another message":  {[]Finding{said(here), Placeholder.At(here, "worse")}, "error bad; error worse"},
		"another resource": {[]Finding{said(here), said(place("", 2, 3, "a.yaml", "spec"))}, "error bad; error bad"},
		"another line":     {[]Finding{said(here), said(place("", 1, 4, "a.yaml", "spec"))}, "error bad; error bad"},
		"another file":     {[]Finding{said(here), said(place("", 1, 3, "b.yaml", "spec"))}, "error bad; error bad"},
		"another field":    {[]Finding{said(here), said(place("", 1, 3, "a.yaml", "status"))}, "error bad; error bad"},
		"once anywhere":    {[]Finding{once(here), once(place("", 2, 4, "b.yaml", "status"))}, "error bad"},
		"ignored":          {[]Finding{in("a", Ignore, said(here)), in("b", Info, said(here))}, "info bad (in b)"},
		"each unit once":   {[]Finding{in("a", Info, said(here)), in("b", Info, said(here)), in("a", Info, said(here))}, "info bad (in a, b)"},
		"the gravest":      {[]Finding{in("a", Info, said(here)), in("b", Warning, said(here)), in("c", Info, said(here))}, "warning bad (in a, b, c)"},
		"an error":         {[]Finding{in("a", Warning, said(here)), in("b", Error, said(here))}, "error bad (in a, b)"},
		"about its root":   {[]Finding{in("K w", Error, said(here))}, "error bad"},
		"renamed by builds": {
			[]Finding{in("dev", Error, missing("dev", "is gone")), in("prod", Error, missing("prod", "is gone"))},
			"error T dev/t is gone near dev (in dev, prod)",
		},
		"a name that each cluster fills in": {
			[]Finding{TemplateMissing.At(here, "%s", Resource{Name: "a"}), TemplateMissing.At(here, "%s", Resource{Name: "b"})},
			"error a",
		},
		"renamed, with other values": {
			[]Finding{in("dev", Error, missing("dev", "is gone")), in("prod", Error, missing("prod", "is old"))},
			"error T dev/t is gone near dev (in dev); error T prod/t is old near prod (in prod)",
		},
	} {
		var got []string
		for _, f := range Merge(c.findings) {
			got = append(got, string(f.Severity)+" "+f.Text())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAFindingIsOneLineWithItsWorkerAndItsRoots(t *testing.T) {
	at := Place{Resource: &Resource{Kind: "Cluster", Namespace: "ns", Name: "c", File: "a.yaml"}, Line: 3, Field: "spec"}
	f := Placeholder.At(at, "bad\n")
	f.Worker, f.Units = "w", strings.Fields("a b c d e f g")
	const want = `a.yaml:3: error: Cluster ns/c: worker w: bad\n (in a, b, c, d, e and 2 more) (spec) [placeholder]`
	if f.String() != want {
		t.Errorf("got %s", f)
	}
}
