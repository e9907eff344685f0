package render

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"
)

func isNeverCalled(name string) bool { return !isLazy(name) && costOf(name) == nil }

// A new release of sprig may add to this list. Give each new function a cost, if it is repeatable.
func TestOnlyWhatIsUnrepeatableOrSlowByDesignIsNeverCalled(t *testing.T) {
	want := strings.Fields(`ago bcrypt buildCustomCert derivePassword encryptAES genCA genCAWithKey genPrivateKey
		genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey htpasswd mustToDate randInt
		shuffle toDate`)
	got := slices.DeleteFunc(slices.Sorted(maps.Keys(library())), func(name string) bool { return !isNeverCalled(name) })
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestACostFollowsWhatMakesTheFunctionGrow(t *testing.T) {
	text := func(length int) string { return strings.Repeat("a", length) }
	for _, c := range []struct {
		name   string
		values []any
		want   float64
	}{
		{"trim", []any{"abcd"}, 0},
		{"eq", []any{1, 2, 3}, 256 * 3},
		{"upper", []any{"abcd"}, 2 * 20},
		{"mustToJson", []any{"abcd"}, 8 * 20},
		{"deepCopy", []any{"abcd"}, 32 * 20},
		{"mulf", []any{1, 2, 3}, 8*48 + 1024*9},
		{"semver", []any{text(1008)}, 64 * 1024},
		{"semver", []any{text(1009)}, math.Inf(1)},
		{"contains", []any{text(32), text(64)}, 8},
		{"trimAll", []any{"ab", "abc"}, 6},
		{"replace", []any{text(32), "xy", text(64)}, 8 + 2*3},
		{"split", []any{text(1 << 16), text(1 << 17)}, 1 << 25},
		{"splitn", []any{text(32), 1, text(64)}, 8 + 2*64},
		{"repeat", []any{5, "abc"}, 15},
		{"repeat", []any{-5, "abc"}, 0},
		{"indent", []any{5, "\n\n" + text(254)}, 1 + 3*5},
		{"indent", []any{-5, text(256)}, 1},
		{"wrapWith", []any{10, "ab", text(50)}, 10 * 3},
		{"wrapWith", []any{0, "ab", text(50)}, 100 * 3},
		{"join", []any{"ab", []int{1, 2, 3}}, 2*(18+64) + 6},
		{"join", []any{"ab", 1}, 2 * (18 + 16)},
		{"fromJson", []any{`[{"a":-1},"?"]`}, 14 + 6*256},
		{"until", []any{-10}, 64 * 10},
		{"untilStep", []any{40, 10, -3}, 64 * 10},
		{"untilStep", []any{10, 20, 0}, 64 * 10},
		{"untilStep", []any{1 << 52, 1 << 52, 0}, 0},
		{"untilStep", []any{1 << 52, 1 << 52, 2}, math.Inf(1)},
		{"seq", nil, 0},
		{"seq", []any{11}, 64 * 10},
		{"seq", []any{5, 15}, 64 * 10},
		{"seq", []any{5, 2, 25}, 64 * 10},
		{"has", []any{"abcd", []int{1, 2, 3}}, 20 * 3},
		{"without", []any{[]int{1}, 1, 2}, 32 * 3},
		{"uniq", []any{[]int{1, 2, 3}}, 64 * 3 / 4},
		{"printf", []any{"99%d", 1}, 8*20 + 4*16},
		{"printf", []any{"%9.7d%3d", []int{1, 2}}, 8*24 + 4*48 + 9*3},
		{"printf", []any{"%*d", -50, 1}, 8*19 + 4*32 + 50*2},
		{"printf", []any{"%*d", uint8(50), 1}, 8*19 + 4*32 + 50*2},
		{"printf", []any{"%[1]d%d%d", 0}, 8*25 + 3*(4*16+1)},
		{"regexMatch", []any{"abc", "abcd"}, 3*128 + 3*64 + 3*5},
		{"regexMatch", []any{"a{2,5}", ""}, 6*128 + 10*64 + 10},
		{"regexMatch", []any{"a{5,}", ""}, 5*128 + 10*64 + 10},
		{"regexMatch", []any{"(a)", ""}, 3*128 + 2*1.125*65},
		{"regexMatch", []any{"[ACEGIKMOQSUWYace]", ""}, 18*128 + 2*65},
		{"regexMatch", []any{"ié", ""}, 3*128 + 2*65},
		{"regexMatch", []any{"(?s)é", ""}, 6*128 + 65},
		{"regexMatch", []any{"(?i)a", ""}, 5*128 + 65},
		{"regexMatch", []any{"(?i)é", ""}, 6*128*128 + 65},
		{"regexMatch", []any{`(?i)\x{61}`, ""}, 10*128*128 + 65},
		{"regexMatch", []any{`\p`, ""}, 2*128 + 8192},
		{"regexMatch", []any{`\P`, ""}, 2*128 + 8192},
		{"regexSplit", []any{"(", "a", 1}, 128},
		{"regexSplit", []any{".", "aba", 1}, 192 + 4*4},
		{"regexSplit", []any{"a", "aba", 1}, 192 + 4 + 3*128},
		{"regexSplit", []any{"[ac]+", "aba", 1}, 5*128 + 2*64 + 8 + 3*128},
		{"regexReplaceAll", []any{".", "aba", "$0$0"}, 192 + 4*(4+4) + 2*3},
	} {
		r := run{budget: new(Budget)}
		if got := costOf(c.name)(r.measured(c.values)); got != c.want {
			t.Errorf("%s %.20v: got %v, want %v", c.name, c.values, got, c.want)
		}
	}
}

// oversized has arguments of each type, large enough that a product of two stands out.
func oversized(n int) []any {
	entries := map[string]any{}
	var texts, collections []any
	var deep any = make([]any, n/16)
	for i := range n / 16 {
		entries[fmt.Sprint(i)] = i
		texts = append(texts, fmt.Sprint(i))
		collections = append(collections, map[string]any{"a": []any{1e308}})
	}
	for range 90 {
		deep = []any{deep}
	}
	return []any{
		1, n, -1 << 28, math.MaxInt, 1e308, true, time.Time{},
		"", "a", "%9999v", strings.Repeat("a", n), strings.Repeat("é \n<", n/4), strings.Repeat("%[1]v$0", n/8),
		"[" + strings.Repeat("{},", n/4) + "0]",
		entries, texts, collections, deep,
	}
}

// eachCall gives every combination of the samples that a function takes. A variadic one gets
// its last operand once, a few times and many times.
func eachCall(function reflect.Type, samples []any, visit func(args []reflect.Value)) {
	var extend func(args []reflect.Value)
	extend = func(args []reflect.Value) {
		if len(args) == function.NumIn() {
			visit(args)
			return
		}
		wanted := function.In(len(args))
		isRest := function.IsVariadic() && len(args) == function.NumIn()-1
		if isRest {
			wanted = wanted.Elem()
		}
		for _, sample := range samples {
			value := reflect.ValueOf(sample)
			switch {
			case !value.Type().AssignableTo(wanted):
			case isRest:
				for _, count := range []int{1, 3, 30} {
					visit(slices.Concat(args, slices.Repeat([]reflect.Value{value}, count)))
				}
			default:
				extend(append(slices.Clone(args), value))
			}
		}
	}
	extend(nil)
}

// charge makes a call as a template would, whether or not it fails, and gives what it was charged.
func charge(r *run, guarded reflect.Value, args []reflect.Value) (spent float64) {
	*r.budget = Budget{}
	defer func() {
		_ = recover()
		spent = min(r.budget.spent, fullBudget)
	}()
	guarded.Call(args)
	return spent
}

// allocatedExactly stops the world, and so is too slow for every call.
func allocatedExactly() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.TotalAlloc)
}

// allocatedRoughly counts small objects late, so a collection may add those of earlier calls.
func allocatedRoughly() float64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64())
}

func TestNoFunctionAllocatesOutOfProportionToItsCharge(t *testing.T) {
	const bytesPerUnit, slack = 16, 512 << 10
	samples := oversized(2048)
	for name, function := range library() {
		// A must variant has the cost and the body of its plain twin.
		if isLazy(name) || isNeverCalled(name) || strings.HasPrefix(name, "must") {
			continue
		}
		r := &run{budget: new(Budget)}
		guarded := reflect.ValueOf(r.guarded(name, reflect.ValueOf(function)))
		calls := 0
		eachCall(guarded.Type(), samples, func(args []reflect.Value) {
			calls++
			measure := func(allocated func() float64) (used, spent float64) {
				before := allocated()
				spent = charge(r, guarded, args)
				return allocated() - before, spent
			}
			if used, spent := measure(allocatedRoughly); used <= bytesPerUnit*spent+slack {
				return
			}
			if used, spent := measure(allocatedExactly); used > bytesPerUnit*spent+slack {
				t.Errorf("%s %.80s: allocates %.0f bytes, and is charged %.0f", name, fmt.Sprintf("%.10v", flattened(args, false)), used, spent)
			}
		})
		if calls == 0 {
			t.Errorf("no sample fits %s", name)
		}
	}
}
