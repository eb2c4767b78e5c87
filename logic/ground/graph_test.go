package ground

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/logic"
)

func graphOf(t *testing.T, texts ...string) *Graph {
	g := NewGraph()
	for _, text := range texts {
		g.Add(read(t, text))
	}
	return g
}

func TestUnfounded(t *testing.T) {
	for statements, want := range map[string]string{
		"assume ok(X) :- g(X). g(X) :- h(X). x :- ok(1)":    "",
		"assume ok(X) :- g(X). g(X) :- h(X). 0.5::h(1)":     "g/1 h/1",
		"choose a, b :- (x ; g). g :- y, not z":             "g/0 z/0",
		"assume ok(X) :- ok(Y), next(Y,X)":                  "ok/1 ok/1",
		"oneof a(X), b(X) :- g(X). assume g(1,2). assume g": "",
	} {
		got := ""
		if guard, assumed, found := graphOf(t, strings.Split(statements, ". ")...).Unfounded(); found {
			got = guard.String() + " " + assumed.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", statements, got, want)
		}
	}
}

func TestDownstreamAndRecursion(t *testing.T) {
	g := graphOf(t, "a(X) :- b(X), not c(X)", "b(X) :- d(X)", "e :- f, not c(1)", "false :- a(1)")
	if got := g.Downstream(Predicate{"d", 1}); len(got) != 4 || !got[False] {
		t.Error(got)
	}
	for rule, want := range map[string]bool{
		"d(f(X)) :- a(X)": true, "d(Y) :- a(X), Y is X+1": true, "n(Y) :- n(X), Y = [X]": true,
		"d(X) :- a(f(X))": false, "a(f(X)) :- d(X)": false,
	} {
		if g.Endless(read(t, rule)) != want {
			t.Errorf("Endless(%s) is not %v", rule, want)
		}
	}
}

func TestAGraphForgetsItsHistory(t *testing.T) {
	h := history{random: rand.New(rand.NewPCG(1, 2))}
	forms := []string{"#(X) :- #(X)", "#(X) :- #(X), #(X)", "#(1) :- #(1)", "assume #(X) :- #(X)", "assume #(1)", "#(X) :- #(X), not #(X)"}
	names := strings.Fields("a b c d e f g h i j k l")
	g := NewGraph()
	var standing []logic.Statement
	for range 5000 {
		if i := h.random.IntN(16); i < len(standing) {
			g.Remove(standing[i])
			standing = slices.Delete(standing, i, i+1)
		} else {
			standing = append(standing, read(t, h.fill(forms, names)))
			g.Add(standing[len(standing)-1])
		}
		fresh, p := NewGraph(), Predicate{h.pick(names), 1}
		for _, s := range standing {
			fresh.Add(s)
		}
		guard, assumed, found := g.Unfounded()
		wantGuard, wantAssumed, want := fresh.Unfounded()
		if guard != wantGuard || assumed != wantAssumed || found != want ||
			!maps.Equal(g.Downstream(p), fresh.Downstream(p)) || len(g.vertices) != len(fresh.vertices) || len(g.edges) != len(fresh.edges) {
			t.Fatal(standing)
		}
	}
}
