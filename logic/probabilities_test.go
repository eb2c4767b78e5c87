package logic

import (
	"strings"
	"testing"
)

func TestProbabilitiesFromTheBody(t *testing.T) {
	for text, want := range map[string]string{
		"P::f(X) :- prob(X,P)":                 "B::f(A) :- prob(A,B)",
		"assume (1-Q)/2::f :- q(Q)":            "(1-A)/2::f :- q(A)",
		"oneof 1/2-P::y, P::x, 1/2::z :- q(P)": "oneof A::x, 1/2-A::y, 0.5::z :- q(A)",
		"oneof R::x(K), S::y(K) :- q(K,S,R)":   "oneof C::x(B), A::y(B) :- q(B,A,C)",
	} {
		s, err := ReadStatement(text)
		again, _ := ReadStatement(s.String())
		if err != nil || s.String() != want || again.String() != want || s.Ground() || s.Probabilities != nil {
			t.Errorf("%s: got %s, %v; want %s", text, s, err, want)
		}
	}
	for _, text := range []string{"P::f", "P::f(X) :- q(X)", "_::f :- q(_)", "P::f :- q(P) ; r"} {
		if _, err := ReadStatement(text); err == nil || !strings.Contains(err.Error(), "unbound") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
