package render

import (
	"errors"
	"strings"
	"testing"
)

var runaways = []string{
	// Loops and recursion.
	`{{ range 1000000000000 }}{{ end }}`,
	`{{ range until 10000 }}{{ range until 10000 }}{{ end }}{{ end }}`,
	`{{ range 100000 }}01234567890123456789{{ end }}`,
	`{{ range 10000 }}` + strings.Repeat(`{{ $x := 1 }}`, 100) + `{{ end }}`,
	`{{ $a := 1 }}` + strings.Repeat(`{{$x:=1}}`, 3000) + `{{ range 100 }}` + strings.Repeat(`{{$x:=$a}}`, 3000) + `{{ end }}`,
	`{{ $d := split "" (repeat 20000 "a") }}{{ range 1000 }}{{ range $d }}{{ break }}{{ end }}{{ end }}`,
	`{{ define "f" }}{{ if lt (len .) 50 }}{{ template "f" (append . 1) }}{{ template "f" (append . 1) }}{{ end }}{{ end }}{{ template "f" list }}`,
	`{{ define "f" }}{{ range 1 }}{{ template "f" }}{{ end }}{{ end }}{{ template "f" }}`,
	strings.Repeat(`{{if 1}}`, maxNesting) + strings.Repeat(`{{end}}`, maxNesting),
	`{{ if .open }}{{ else }}{{ until 2000000000 }}{{ end }}`,
	// Values that grow.
	`{{ until 2000000000 }}`, `{{ seq 16000000 | len }}`, `{{ untilStep -2000000000 0 1 }}`,
	`{{ untilStep 9223372036854775806 9223372036854775807 2 }}`, `{{ seq 9223372036854775800 4 9223372036854775806 }}`,
	`{{ repeat 2000000000 "ab" }}`, `{{ indent 2000000000 "a" }}`, `{{ repeat 1048561 "a" | len }}`,
	`{{ $s := "ab" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`,
	`{{ $l := list 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l }}`,
	`{{ $s := repeat 100000 "a" }}{{ replace "a" $s $s }}`,
	`{{ $d := dict }}{{ set $d "self" $d }}`,
	`{{ $r := dict }}{{ $c := $r }}{{ range 40 }}{{ $n := dict }}{{ $_ := set $c "a" $n }}{{ $_ := set $c "b" $n }}{{ $c = $n }}{{ end }}{{ $r }}`,
	`{{ $s := repeat 900000 "a" }}{{ printf (repeat 3000 "%[1]s") $s }}`,
	`{{ printf "%999999v" (until 5000) | len }}`, `{{ printf "%.*d" 999999 (until 5000) | len }}`,
	`{{ regexReplaceAll "" (repeat 3000 "a") (repeat 900000 "b") }}`,
	`{{ regexReplaceAll ".+" (repeat 90000 "a") (repeat 90000 "$0") }}`,
	// Work that grows.
	`{{ until 50000 | uniq }}`,
	`{{ $s := repeat 900000 "a" }}{{ range 1000 }}{{ $_ := eq $s $s }}{{ end }}`,
	`{{ $s := print "$" "{" (repeat 900000 "a") }}{{ range 1000 }}{{ if $s }}{{ end }}{{ end }}`,
	`{{ $s := print "$" "{" (repeat 100000 "a") "}" }}{{ $_ := upper $s }}`,
	`{{ trimAll (print (repeat 100000 "é") "ü") (repeat 100000 "ü") }}`,
	`{{ range 1000 }}{{ regexMatch "(.?){1000}b" (repeat 300 "a") }}{{ end }}`,
	`{{ regexFindAll "a*b|a" (repeat 100000 "a") -1 }}`,
	`{{ regexMatch (repeat 1000 ".{1000}") "" }}`,
	`{{ regexMatch (repeat 500 "(?i)[B-\\x{1E942}]") "" }}`,
	`{{ mulf ` + strings.Repeat("1e308 ", 5000) + `}}`,
	// Methods.
	`{{ semver (print "1.0.0-" (repeat 2000 "a")) }}`,
	`{{ $v := semver "1.0.0" }}{{ $_ := $v.SetMetadata (repeat 2000 "a") }}`,
	`{{ $v := semver "1.0.0" }}{{ $_ := repeat 2000 "a" | $v.SetMetadata }}`,
	`{{ $l := list (semver (print "1.0.0-" (repeat 240 "a"))) }}{{ range 14 }}{{ $l = list $l $l }}{{ end }}`,
	// Output.
	`[{{ repeat 400000 "a," }}]`,
	`{{ repeat 200 "[" }}{{ repeat 200 "]" }}`,
	`[&a {{ repeat 50000 "a" }}, {{ repeat 900 "*a," }}]`,
	`[&a {{ repeat 50000 "a" }}, {{ repeat 900 "*a," }}]` + "\n---\n[",
	`[{{ .open }}, &a {{ repeat 50000 "a" }}, {{ repeat 900 "*a," }}]`,
	`&a [*a]`,
	`[${{"{"}}{{ repeat 50000 "a" }}}, {{ repeat 9000 "unknown0value" }}]`,
}

func TestTemplatesAreBounded(t *testing.T) {
	for _, source := range runaways {
		if _, err := rendered(source); !errors.Is(err, ErrOverBudget) {
			t.Errorf("%.200s: got %.200v", source, err)
		}
	}
}

func TestOrdinaryWorkOnLargeValuesIsWithinTheBudget(t *testing.T) {
	const script = `{{ $s := repeat 200 "a line of a script, or of a certificate, as long as that\n" }}`
	for _, source := range []string{
		script + `{{ $s | b64enc | b64dec | quote }}`,
		script + `content: |{{ $s | nindent 8 }}`,
		script + `{{ regexReplaceAll "\n" $s " " | wrapWith 64 " " | toJson }}`,
		script + `{{ range splitList "\n" $s }}- {{ printf "%-80s" . | trimAll " " | quote }}` + "\n{{ end }}",
		`{{ $l := list }}{{ range $i := until 300 }}{{ $l = append $l (printf "10.0.%d.0/24" $i) }}{{ end }}{{ uniq $l | toJson }}`,
		`{{ range 200 }}{{ semverCompare ">= 1.29.0-0, < 1.34" "v1.33.2" }}{{ mulf 1.5 2 | floor }}{{ end }}`,
		`{{ range 300 }}{{ regexMatch "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" "a-name" }}{{ end }}`,
		script + `{{ regexReplaceAll "\\s+" $s " " | toJson }}`,
		`{{ range 300 }}{{ regexReplaceAll "[^\\p{L}\\p{N}]+" "a.host.example" "-" }}{{ end }}`,
		`{{ $l := until 3000 }}{{ range $i, $_ := $l }}{{ if lt (index $l $i) (len $l) }}a{{ end }}{{ end }}`,
		`{{ untilStep 0 1000000000 100000000 }}`,
		`{{ repeat 1048560 "a" | len }}`,
		strings.Repeat(`{{if 1}}`, maxNesting-1) + strings.Repeat(`{{end}}`, maxNesting-1),
	} {
		if _, err := rendered(source); err != nil {
			t.Errorf("%.200s: %v", source, err)
		}
	}
}

func TestTemplatesShareABudget(t *testing.T) {
	costly, _ := Parse(`{{ range 70000 }}{{ end }}`)
	var budget Budget
	// Each takes a little over half of a full budget, so the eighth passes the four that they share.
	for i := range 8 {
		if _, err := costly.Value(nil, &budget); errors.Is(err, ErrOverBudget) != (i == 7) {
			t.Errorf("template %d: got %v", i, err)
		}
	}
}

func TestABudgetMayBeSpentWhole(t *testing.T) {
	var budget Budget
	if whole, more := budget.charge(16<<20), budget.charge(1); whole != nil || more == nil {
		t.Errorf("got %v, and then %v", whole, more)
	}
}

func TestOutputEndsAtAMiB(t *testing.T) {
	var out limitedBuffer
	written, whole := out.Write(make([]byte, 1<<20))
	if _, more := out.Write([]byte("a")); written != 1<<20 || whole != nil || more == nil {
		t.Errorf("got %d, %v, and then %v", written, whole, more)
	}
}

func TestSizeCountsEachValueAndWhatItHolds(t *testing.T) {
	nested := func(depth int) (value any) {
		for range depth {
			value = []any{value}
		}
		return value
	}
	for _, c := range []struct {
		value any
		want  int
	}{
		{nil, 16}, {7, 16}, {"abc", 19}, {0.5, 16}, {1024.0, 16 + 11}, {1.0 / 1024, 16 + 9}, {complex(2, 4), 16 + 2 + 3},
		{[]any{"a", true}, 16 + 17 + 16},
		{map[string]any{"ab": "c"}, 16 + 18 + 17},
		{&struct{ a, b string }{"a", "bc"}, 16 + 17 + 18},
		{nested(100), 16 * 101},
		{nested(101), 16*101 + 1<<20 + 1},
		{make([]int, 1<<20), 1<<20 + 16},
	} {
		if got := Size(c.value); got != c.want {
			t.Errorf("%.40v: got %d, want %d", c.value, got, c.want)
		}
	}
}
