package logic

import (
	"fmt"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, ground string
		want            bool
	}{
		{"X", "f(a)", true},
		{"f(_, _)", "f(a, b)", true},
		{"f(X, X)", "f(a, b)", false},
		{"f(X, [X|_])", "f(g(1), [g(1), c])", true},
		{"f(X)", "f(a, b)", false},
		{"f(X)", "g(a)", false},
		{"f(X)", "f", false},
		{"3", "3.0", false},
		{"0.0", "-0.0", false},
		{"a", `"a"`, false},
		{"99999999999999999999", "99999999999999999999", true},
	} {
		if got := Match(mustReadTerm(t, c.pattern), mustReadTerm(t, c.ground)); got != c.want {
			t.Errorf("Match(%s, %s) = %v", c.pattern, c.ground, got)
		}
	}
}

func TestList(t *testing.T) {
	for text, want := range map[string]string{"[]": "[] true", "[a,[b]]": "[a [b]] true", "[a|b]": "[] false", "a": "[] false"} {
		if got := fmt.Sprint(List(mustReadTerm(t, text))); got != want {
			t.Errorf("List(%s) = %s, want %s", text, got, want)
		}
	}
}

func TestGround(t *testing.T) {
	for text, want := range map[string]bool{"a :- b(c).": true, "a :- b([c|_]).": false, "choose a, b.": true, "choose a(X) :- b(X).": false} {
		if got := mustRead(t, text).Steps[0].Changes[0].Statement.Ground(); got != want {
			t.Errorf("%s: Ground is %v", text, got)
		}
	}
}

func ExampleRead() {
	script, err := Read("pump.tms", []byte(`
		assume ok(pump), 0.02::power_cut.
		flow :- ok(pump), \+ power_cut.
		?- label(flow).`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range script.Steps[0].Changes {
		fmt.Println(change.Pos, change.Statement)
	}
	fmt.Println(script.Steps[0].Query.Term)
	// Output:
	// pump.tms:2:3 assume ok(pump)
	// pump.tms:2:3 0.02::power_cut
	// pump.tms:3:3 flow :- not(power_cut), ok(pump)
	// label(flow)
}
