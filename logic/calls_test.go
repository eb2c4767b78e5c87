package logic

import (
	"strings"
	"testing"
)

func TestSplitCallAndFunctor(t *testing.T) {
	for text, want := range map[string][2]string{
		"f(a,g(b,c),[1,2])":         {"f", "a g(b,c) [1,2]"},
		`'$aux'('a,)\'',"(",(a,b))`: {"$aux", `'a,)\'' "(" (a,b)`},
		"é({a,b})":                  {"é", "{a,b}"},
		`'it\'s'(a)`:                {"it's", ""},
		"f(a)-g(b)":                 {"-", ""},
		"- (a+b)":                   {"-", ""},
		"a":                         {},
		"'f(a)'":                    {},
		`"f(a)"`:                    {},
		"-1":                        {},
	} {
		_, args, ok := SplitCall(text, nil)
		if !ok {
			args = nil
		}
		if got := [2]string{Functor(text), strings.Join(args, " ")}; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
