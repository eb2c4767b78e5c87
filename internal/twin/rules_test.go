package twin_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
)

// These cases lie outside the twin's small domain, or need a particular order of events.
var ruleCases = []workedCase{
	{
		"a contradiction ends a count", `
		assume go. n(0) :- go. n(M) :- n(N), M is N + 1. false :- n(N), N > 2, go, stop. stop.
		?- nogoods. ?- label(n(_)).`,
		[]string{"{go}", ""},
	},
	{
		"a count ends where its environment becomes inconsistent", `
		assume a, b. n(0) :- a. n(1) :- n(0). n(2) :- n(1), b. n(M) :- n(N), N >= 2, M is N + 1.
		false :- n(N), N >= 5.
		?- nogoods. ?- label(n(_)).`,
		[]string{"{a b}", "n(0) {a}; n(1) {a}"},
	},
	{
		"constraints in a loop end without bounds", `
		plus(up, x, one, y). plus(again, y, one, x). val(one, 1). val(x, 0).
		assume ok(C) :- plus(C, _, _, _).
		val(O, V) :- plus(C, I, J, O), ok(C), val(I, A), val(J, B), V is A + B.
		val(I, A) :- plus(C, I, J, O), ok(C), val(O, V), val(J, B), A is V - B.
		val(J, B) :- plus(C, I, J, O), ok(C), val(O, V), val(I, A), B is V - A.
		false :- val(W, A), val(W, B), A =\= B.
		?- nogoods. ?- label(val(y, _)).
		retract plus(again, y, one, x).
		?- nogoods. ?- label(val(y, _)).`,
		[]string{"{ok(again) ok(up)}", "val(y,-1) {ok(again)}; val(y,1) {ok(up)}", "", "val(y,1) {ok(up)}"},
	},
	{
		"a count ends on a nogood that only a choose reveals", `
		choose a, b. assume go. n(0) :- go. n(M) :- n(N), M is N + 1.
		false :- n(3), a. false :- n(4), b.
		?- nogoods. ?- label(n(_)).`,
		[]string{"{go}", ""},
	},
	{
		"retracting a contradiction fires what it held back", `
		assume a. p(1) :- a. false :- p(X), X > 0. q(X) :- p(X). r(X) :- q(X).
		?- label(r(_)).
		retract (false :- Y > 0, p(Y)).
		?- label(r(_)).`,
		[]string{"", "r(1) {a}"},
	},
	{
		"a rule can conclude a member of a oneof", `
		d(1). oneof a, b. b :- a, d(_).
		?- nogoods.`,
		[]string{"{a}"},
	},
	{
		"a rule can conclude what is negated", `
		d(1). assume a, b. y :- not b. b :- a, d(_).
		?- nogoods.`,
		[]string{"{a not(b)} {b not(b)}"},
	},
	{
		"a oneof that arises twice is one draw", `
		d(1). d(2). oneof 0.25::a, 0.75::b :- d(_).
		?- probability(b).`,
		[]string{"b 0.75"},
	},
	{
		"a cycle does not outlive its support", `
		link(a, b). link(b, c). link(c, b). at(a). at(Y) :- at(X), link(X, Y). assume visit(X) :- at(X).
		?- interpretations.
		retract link(a, b).
		?- interpretations. ?- label(at(_)).`,
		[]string{"{visit(a) visit(b) visit(c)}", "{visit(a)}", "at(a) {}"},
	},
	{
		"a node is known if it matches a pattern", `
		twin(X, X) :- thing(X). thing(1).
		?- label(twin(7, 7)). ?- label(twin(7, 8)). ?- label(thing(9)).`,
		[]string{"twin(7,7)", "twin(7,8) unknown", "thing(9)"},
	},
	{
		"integers and floats are different terms", `
		n(6). half(H) :- n(N), H is N / 2. quarter(Q) :- n(N), Q is N / 4. m(3.0).
		same(X) :- half(X), m(X). equal(X) :- half(X), m(Y), X =:= Y.
		?- context([]).`,
		[]string{"equal(3); half(3); m(3.0); n(6); quarter(1.5)"},
	},
}

func TestRuleCases(t *testing.T) {
	for _, c := range ruleCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			wantAnswers(t, solve(t, inline(c.script), answer.All), c.want...)
			wantAnswers(t, stored(t).run(t, c.script), c.want...)
		})
	}
}

func TestUndefinedArithmeticWarns(t *testing.T) {
	const script = "n(0). n(2). n(two).\ninverse(I) :- n(N), I is 1 / N.\n?- label(inverse(_))."
	for name, result := range map[string]answer.Result{"solve": solve(t, inline(script), answer.All), "run": stored(t).run(t, script)} {
		wantAnswers(t, result, "inverse(0.5) {}")
		if !slices.ContainsFunc(result.Warnings, func(w string) bool { return strings.Contains(w, "inverse(") }) {
			t.Errorf("%s: no warning names the rule: %q", name, result.Warnings)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	data, err := os.ReadFile("../../examples/beliefs.tms")
	if err != nil {
		t.Fatal(err)
	}
	const composed, decomposed = "f\u00e9rry", "fe\u0301rry"
	accented := strings.NewReplacer("ferry", composed, "Service", "\u00c9tape").Replace(string(data))
	var want []string
	for _, a := range solve(t, inline(string(data)), answer.All).Answers {
		want = append(want, strings.ReplaceAll(summaries(t, a.Rows), "ferry", composed))
	}
	windows := strings.ReplaceAll(accented, "\n", "\r\n")
	for name, text := range map[string]string{
		"accents":            accented,
		"accents, both ways": strings.Replace(strings.Replace(accented, composed, decomposed, 2), "\u00c9", "E\u0301", 1),
		"CRLF":               windows,
		"CRLF and a BOM":     "\ufeff" + windows,
	} {
		t.Run(name, func(t *testing.T) {
			wantAnswers(t, solve(t, inline(text), answer.All), want...)
			wantAnswers(t, stored(t).run(t, text), want...)
		})
	}
}
