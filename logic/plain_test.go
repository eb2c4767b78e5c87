package logic

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// The short cut declines a tab where it expects a space, which leaves the text to the parser.
func TestShortCutAgreesWithParser(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	name := func() string {
		if rng.IntN(12) > 0 {
			return pick(rng, "a", "b1", "b10", "b_2", "aB", "b1(a)", "b1(a,10)", "b1(a,9)", "f(g(0),true)", "7")
		}
		return pick(rng, "false", "true", "fail", "not", "assume", "retract", "mod", "is", "X", "_", "1", "é", "aé", "nogoods", "",
			"f(07)", "f(0x1)", "f(1_0)", "f(1.5)", "f(99999999999999999999)", "1(a)", "f()", "f(a", "f(a, b)", "f(X)",
			"mod(a,b)", "not(a)", "true(a)", "assume(a)", "f(f(f(f(a))))")
	}
	for range 20_000 {
		var text string
		for range 1 + rng.IntN(3) {
			text += pick(rng, "assume ", name()+" :- ", name()+" :- ", "") + name()
			for range pick(rng, 0, 0, 1, 2, 3, plainMembers) {
				text += ", " + name()
			}
			text += pick(rng, ".\n", ".\n", ".\r\n", ".\n\n", ".", "\n")
		}
		got, gotErr := Read("", []byte(text))
		want, wantErr := Read("", []byte(strings.ReplaceAll(text, " ", "\t")))
		if !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Fatalf("%q\ngot  %v, %v\nwant %v, %v", text, got, gotErr, want, wantErr)
		}
	}
}
