package logic

import (
	"fmt"
	"strings"
	"testing"
)

func sides(t *testing.T, equation string) (left, right Term) {
	t.Helper()
	term, err := ReadTerm(equation)
	if err != nil {
		t.Fatal(err)
	}
	return Arguments(term)[0], Arguments(term)[1]
}

func TestUnifiable(t *testing.T) {
	for equation, want := range map[string]bool{
		"f(X,a) = f(b,X)": true, "X = f(X)": true, "f(_,_) = f(a,b)": true, "f(X,X) = f(g(_),g(a))": true,
		"f(X,X) = f(a,b)": false, "f(X,X) = f(Y,g(Y))": false, "3 = 3.0": false, "f(a) = f(a,b)": false,
		"f(X,X,X) = f(g(_),g(a),g(b))": false, "f(X,X,X) = f(_,a,b)": false, "f(g(_),g(a),g(b)) = f(X,X,X)": false,
	} {
		if Unifiable(sides(t, equation)) != want {
			t.Errorf("%s is not %v", equation, want)
		}
	}
}

func TestUnifySharesSubterms(t *testing.T) {
	left, right := sides(t, "f(X,g(Y),Z) = f(Y,Z,g(1))")
	if apply, ok := Unify(left, right); !ok || apply(left).String() != "f(1,g(1),g(1))" {
		t.Error(apply(left), ok)
	}
	if _, ok := Unify(sides(t, "X = f(X)")); ok {
		t.Error("a term contains itself")
	}
	var variables, doubles []string
	for i := range 200 {
		variables, doubles = append(variables, fmt.Sprint("X", i+1)), append(doubles, fmt.Sprintf("g(X%d,X%[1]d)", i))
	}
	apply, ok := Unify(sides(t, "f("+strings.Join(variables, ",")+") = f("+strings.Join(doubles, ",")+")"))
	if !ok || Size(apply(Variable("X200")), 1000) <= 1000 {
		t.Error("the doubled term is small")
	}
}
