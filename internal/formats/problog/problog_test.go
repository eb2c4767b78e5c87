package problog

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/logic"
)

func translate(text string) (Translation, error) { return Read([]File{{"t.pl", []byte(text)}}, nil) }

// answers applies a translation and asks its queries, or the given ones.
func answers(t *testing.T, k *kb.KB, translation Translation, queries ...string) (map[string]float64, error) {
	t.Helper()
	for _, change := range translation.Changes {
		text := change.Statement.String()
		if again, err := logic.ReadStatement(text); err != nil || again.String() != text {
			t.Fatalf("%s is not canonical: %v, %v", text, again, err)
		}
	}
	if _, err := k.Apply(translation.Changes); err != nil {
		t.Fatal(err)
	}
	for _, text := range queries {
		q, err := logic.ReadQuery("", text)
		if err != nil {
			t.Fatal(err)
		}
		translation.Queries = append(translation.Queries, q)
	}
	values := map[string]float64{}
	for _, q := range translation.Queries {
		a, _, err := k.Ask(t.Context(), q, kb.Options{})
		if err != nil {
			return nil, err
		}
		for _, row := range a.Rows {
			values[row.Node] = *row.Probability
		}
	}
	return values, nil
}

type values = map[string]float64

func expect(t *testing.T, k *kb.KB, text string, want values, queries ...string) {
	t.Helper()
	translation, err := translate(text)
	if err != nil {
		t.Fatal(text, err)
	}
	got, err := answers(t, k, translation, queries...)
	wrong := err != nil || len(got) != len(want)
	for node, p := range want {
		q, ok := got[node]
		wrong = wrong || !ok || math.Abs(p-q) > 1e-9
	}
	if wrong {
		t.Errorf("%s\n got %v, %v\nwant %v", text, got, err, want)
	}
}

// The last four have the structure and numbers of models that ProbLog publishes with their results.
func TestKnownResults(t *testing.T) {
	for text, want := range map[string]values{
		"0.5::a. 0.5::a. query(a).":                                                             {"a": 0.75},
		"1/4::a. b <- a. c:-\\+a. query(b). query(c). query(\\+b).":                             {"b": 0.25, "c": 0.75, "not(b)": 0.75},
		"0.3::a :- e(_). e(1). e(2). query(a).":                                                 {"a": 0.51},
		"0.3::a :- b ; c. b. c. query(a).":                                                      {"a": 0.3},
		"0.2::a; 0.3::b. c :- a. c :- b. d :- a, b. query(c). query(d).":                        {"c": 0.5, "d": 0},
		"0.2::a; 0.3::a. query(a).":                                                             {"a": 0.5},
		"P::f(X) :- w(X,P). w(a,0.1). w(b,1/4). query(f(_)).":                                   {"f(a)": 0.1, "f(b)": 0.25},
		"P::x; Q::y :- w(P,Q). w(0.1,0.2). query(x). evidence(y,false).":                        {"x": 0.125},
		"P::x; 1-P::y :- w(P). w(0.1). query(y).":                                               {"y": 0.9},
		"0.5::h(_). two :- h(1), h(2). one :- h(1), h(1). query(two). query(one).":              {"two": 0.25, "one": 0.5},
		"P::flip(P). a :- flip(0.2), \\+flip(0.4). query(a).":                                   {"a": 0.12},
		"0.5::h(1). c(1). c(2). t(X) :- c(X), \\+h(X). query(t(_)).":                            {"t(1)": 0.5, "t(2)": 1},
		"0.5::a. 0.5::b. c :- a ; b. evidence(c). query(a).":                                    {"a": 2. / 3},
		"0.5::s(X) :- n(X). n(1). n(2). evidence(\\+s(X)) :- n(X), X > 1. a :- s(_). query(a).": {"a": 0.5},
		"0.5::p(X) :- between(1,3,X). query(p(X)) :- between(3,4,X).":                           {"p(3)": 0.5, "p(4)": 0},
		"0.5::n(0). 0.5::n(s(X)) :- n(X). query(n(s(s(0)))).":                                   {"n(s(s(0)))": 0.125},
		`:- use_module(library(lists)).
		 1/N::pick(X,L) :- length(L,N), member(X,L). a(X) :- append([p],[q],L), pick(X,L). query(a(_)).`: {"a(p)": 0.5, "a(q)": 0.5},
		`1/6::d(D,1); 1/6::d(D,2); 1/6::d(D,3); 1/6::d(D,4); 1/6::d(D,5); 1/6::d(D,6) :- die(D). die(a). die(b).
		 sum(S) :- d(a,X), d(b,Y), S is X+Y. query(sum(7)). query(sum(12)).`: {"sum(7)": 1. / 6, "sum(12)": 1. / 36},
		`0.7::thief. 0.2::quake. 0.9::bell :- thief, quake. 0.8::bell :- thief, \+quake. 0.1::bell :- \+thief, quake.
		 evidence(bell,true). query(thief).`: {"thief": 0.574 / 0.58},

		`0.6::e(1,2). 0.1::e(1,3). 0.4::e(2,5). 0.3::e(2,6). 0.3::e(3,4). 0.8::e(4,5). 0.2::e(5,6).
		 way(A,B) :- e(A,B) ; e(A,C), C \== B, way(C,B). query(way(1,5)). query(way(1,6)).`: {"way(1,5)": 0.25824, "way(1,6)": 0.2167296},
		`is_a(1). is_a(2). is_a(3). is_a(4). knows(1,2). knows(2,1). knows(2,4). knows(3,2). knows(4,2).
		 0.3::tense(A) :- is_a(A). 0.2::sways(A,B) :- is_a(A), is_a(B). 0.4::ill(A) :- puffs(A).
		 puffs(A) :- tense(A) ; knows(A,B), sways(B,A), puffs(B).
		 evidence(puffs(2)). evidence(sways(4,2),false). query(puffs(1)). query(ill(3)).`: {"puffs(1)": 0.5087719298245614, "ill(3)": 0.176},
		`0.5::sky(0,clear); 0.5::sky(0,wet). stays(clear,0.6). stays(wet,0.2).
		 P::sky(D,clear); 1-P::sky(D,wet) :- D > 0, E is D-1, sky(E,S), stays(S,P). query(sky(10,clear)).`: {"sky(10,clear)": 0.3333508096},
		`1/W::take(W). over([],Room) :- Room < 0.
		 over([W|Ws],Room) :- take(W), Left is Room-W, over(Ws,Left) ; \+take(W), over(Ws,Room).
		 heavy :- over([6,4,3,2],8). query(heavy).`: {"heavy": 0.11805555555555566},
	} {
		expect(t, kb.New(), text, want)
	}
}

func TestArithmeticIsProbLogs(t *testing.T) {
	for expression, want := range map[string]string{
		"6/2": "3.0", "-7//2": "-4", "-7 rem 2": "1", "integer(2.7)": "2", "round(2.5)": "2", "round(3.5)": "4", "0.1+0.2": "0.3",
		"2**3": "8", "1** -1": "1.0", "2.0**0": "1.0", "sign(-2.5)": "-1", "max(1,1.0)": "1", "2*-3": "-6",
	} {
		expect(t, kb.New(), "v(X) :- X is "+expression+". query(v(_)).", values{"v(" + want + ")": 1})
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a.\nb :- a, c(1).":                        "2:1: c/1 has no clause",
		"a. query(b).":                             "1:4: b/0 has no clause",
		"a :- findall(X,b(X),_). b(1).":            "findall/3 has no clause, and is not a supported built-in",
		"a :- b, !. b.":                            "!/0 has no clause",
		"a :- (b -> b ; b). b.":                    "->/2 has no clause",
		"a :- member(_,[1]).":                      "use_module(library(lists))",
		"a(X) :- X.":                               "a variable as a goal",
		":- consult(other).":                       "the directive",
		"0.5::a. b :- a. c :- \\+b.":               `\+ b is not supported`,
		"a. c :- \\+a.":                            `\+ a is not supported`,
		"c :- \\+a.":                               "a/0 has no clause",
		"0.5::a. 0.5::a. c :- \\+a. query(c).":     `\+ a is not supported`,
		"0.5::a; 0.5::b. c :- \\+a.":               `\+ a is not supported`,
		"0.5::a. 0.5::b :- a. c :- \\+b.":          `\+ b is not supported`,
		"0.5::a :- \\+a.":                          `\+ a is not supported`,
		"0.5::a. c :- \\+ (a, a).":                 "is not supported",
		"0.5::a(1). c :- \\+a(_). query(c).":       "unbound variable",
		"p(1). c :- X \\= 2, p(X). query(c).":      "unbound variable",
		"0.5::a(_). query(a(_)).":                  "a variable stays unbound",
		"0.5::\\+a.":                               "negated head",
		"t(_)::a.":                                 "t:: is not supported",
		"a ; b.":                                   "needs a probability",
		"1.5::a.":                                  "between 0 and 1",
		"0.6::a; 0.6::b.":                          "sum to 1.2",
		"P::a; P::b :- w(P). w(0.6). query(a).":    "sum to 1.2",
		"P::a :- w(P). w(2). b :- a. query(b).":    "between 0 and 1",
		"w(x). a :- w(X), X > 1. query(a).":        "x is not a number",
		"a :- _ is 1/0. query(a).":                 "division by zero",
		"a(1). evidence(a(_)).":                    "has a variable",
		"a. evidence(a,maybe).":                    "true or false",
		"0.5::a. b. evidence(b) :- a.":             "uncertain",
		"choose(a).":                               "cannot be the head",
		"a(X) :- between(1,X,2). query(a(_)).":     "cannot solve between",
		"p(g(_)). p(X) :- p(f(X,X)). query(p(1)).": "subterms",
		"a(_) :- between(1,10000000000,X), X < 0. query(a([" + strings.Repeat("1,", 999) + "1])).": "limit on work",
	} {
		if _, err := translate(text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "t.pl:") {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestFilesShareNoDraws(t *testing.T) {
	k := kb.New()
	for i, name := range []string{"t.pl", "u.pl", "./u.pl"} {
		translation, err := Read([]File{{name, fmt.Appendf(nil, "other(%d). 0.5::a. query(a).", i)}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := answers(t, k, translation); err != nil || got["a"] != []float64{0.5, 0.75, 0.75}[i] {
			t.Errorf("after %s: %v, %v", name, got, err)
		}
	}
}

func TestLaterQueriesAndFacts(t *testing.T) {
	k := kb.New()
	expect(t, k, "0.5::h(X) :- c(X). c(1). some :- h(_). 0.2::r. dry :- \\+r.", values{"some": 0.5, "dry": 0.8}, "probability(some)", "probability(dry)")
	expect(t, k, "c(2).", values{"some": 0.75}, "probability(some)")

	translation, err := translate("0.5::h(_). a :- h(1).")
	if err != nil || len(translation.Partial) != 1 || !strings.Contains(translation.Partial[0].Message, "h/1") {
		t.Error(translation.Partial, err)
	}
}
