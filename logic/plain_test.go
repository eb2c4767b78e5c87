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
		if rng.IntN(8) > 0 {
			return pick(rng, "a", "b1", "b10", "b_2", "aB")
		}
		return pick(rng, "false", "true", "fail", "not", "assume", "retract", "mod", "is", "X", "_", "1", "é", "aé", "f(a)", "nogoods", "")
	}
	for range 20_000 {
		var text string
		for range 1 + rng.IntN(3) {
			text += pick(rng, "assume ", name()+" :- ", name()+" :- ", "") + name()
			for range pick(rng, 0, 0, 1, 2, 3, plainGoals) {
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
