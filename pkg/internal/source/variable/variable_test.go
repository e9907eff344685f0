package variable

import (
	"fmt"
	"testing"
)

func isRequired(use Use) bool { return use.IsRequired }

func TestOnlyWhatIsKnownIsFilled(t *testing.T) {
	values := Values{"TYPE": "m5.large"}
	for _, c := range []struct{ text, filled, withDefaults string }{
		{"${TYPE} ${HOME}", "m5.large ${HOME}", "m5.large ${HOME}"},
		{"${TYPE:=t3.small}", "m5.large", "m5.large"},
		{"${SIZE:=20}", "${SIZE:=20}", "20"},
		{"${OTHER:-${TYPE}}", "${OTHER:-${TYPE}}", "m5.large"},
		{"${TYPE/m5/c5}", "c5.large", "c5.large"},
		{"${SIZE=20} ${SIZE:-20}", "${SIZE=20} ${SIZE:-20}", "20 20"},
		{"${SIZE:1:2}", "${SIZE:1:2}", "${SIZE:1:2}"},
		{"${#TYPE}", "8", "8"},
		{"$${TYPE} $TYPE", "${TYPE} $TYPE", "${TYPE} $TYPE"},
		{"${TYPE!}", "${TYPE!}", "${TYPE!}"},
	} {
		if got := values.Fill(c.text); got != c.filled {
			t.Errorf("%s gives %s", c.text, got)
		}
		if got := values.FillExcept(c.text, isRequired); got != c.withDefaults {
			t.Errorf("with defaults, %s gives %s", c.text, got)
		}
	}
}

func TestWhatATextLacks(t *testing.T) {
	values := Values{"SET": "a", "EMPTY": ""}
	for text, want := range map[string]string{
		"${A} ${SET} $${B} $C":     "[{A true}]",
		"${A:=a} ${B-b} ${C^^}":    "[{A false} {B false} {C true}]",
		"${SET:=${A}}":             "[]",
		"${EMPTY:=${A}}":           "[{A true}]",
		"${SET/a/${A}} ${B:=${C}}": "[{A true} {B false} {C true}]",
	} {
		if got := fmt.Sprint(values.Missing(text)); got != want {
			t.Errorf("%s lacks %s", text, got)
		}
	}
}

func TestFillAllRefusesABrokenExpression(t *testing.T) {
	if filled, err := (Values{"A": "a"}).FillAll("${A"); err == nil {
		t.Errorf("got %q", filled)
	}
}

func FuzzTextWithNoKnownVariableStays(f *testing.F) {
	f.Add("${A:=${B}} $${C} ${")
	f.Fuzz(func(t *testing.T, text string) {
		_ = Values{"A": "a"}.FillExcept(text, isRequired)
		if got := (Values{}).Fill(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}
