package twin_test

import (
	"testing"

	"github.com/tmsdb/tmsdb/answer"
)

type workedCase struct {
	name, script string
	want         []string
}

// The cases marked "paper" are from section 4 of Gunter, Ngair, Panangaden and Subramanian,
// The Common Order-theoretic Structure of Version Spaces and ATMS's.
var workedCases = []workedCase{
	{
		// The paper prints "a => false", but its nogoods are those of "c, a => false".
		"paper: a choose shrinks the nogoods", `
		assume 'A', 'B', 'C'. a :- 'A'. b :- 'B'. c :- 'C'. false :- c, a. false :- c, b.
		?- nogoods.
		choose 'A', 'B'.
		?- nogoods. ?- label(c). ?- why(false, ['C']).
		retract choose 'A', 'B'.
		?- nogoods. ?- label(c).`,
		[]string{"{'A' 'C'} {'B' 'C'}", "{'C'}", "c", "false by cases", "{'A' 'C'} {'B' 'C'}", "c {'C'}"},
	},
	{
		"paper: meet and join, formulas 1 and 2", `
		assume a, b, c, d. x :- a ; b, c. y :- b ; d. false :- a, d.
		meet :- x, y. join :- x ; y.
		?- label(meet). ?- label(join).`,
		[]string{"meet {a b} {b c}", "join {a} {b} {d}"},
	},
	{
		"paper: a choose over conjunctions", `
		choose [a, b, c], [d, e, f]. assume g. x :- a, b. x :- e, g.
		?- label(x).
		false :- c, f.
		?- label(x). ?- interpretations.`,
		[]string{"x {g} {a b}", "x {c} {g} {a b}", "{a b c d e g} {a b d e f g}"},
	},
	{
		"paper: prime implicates through negation", `
		assume p, q, r. false :- not p, not q. false :- p, not r. false :- q, not r.
		?- implicates.`,
		[]string{"{r} {p q}"},
	},
	{
		"a nogood can grow a label", `
		choose a, b. x :- b. assume c.
		?- label(x).
		false :- a, c.
		?- label(x).`,
		[]string{"x {b}", "x {b} {c}"},
	},
	{
		"every kind of ground statement", `
		assume ok(pump), ok(valve). 0.02::power_cut. switched_on.
		flow :- switched_on, ok(pump), ok(valve).
		false :- flow, dry.
		choose [a, b, c], [d, e, f], g.
		oneof red, green, blue.
		lit :- switched_on, not power_cut.
		?- label(flow). ?- probability(lit). ?- label(lit). ?- excluded([red]). ?- label(smoke).
		dry.
		?- diagnoses(ok(_)). ?- holds(flow, [ok(_)]).
		retract (flow :- ok(valve), switched_on, ok(pump)).
		retract assume ok(pump).
		?- label(flow). ?- context([ok(_)]).`,
		[]string{
			"flow {ok(pump) ok(valve)}", "lit 0.98", "lit {not(power_cut)}", "blue; green", "smoke unknown",
			"{ok(pump)} {ok(valve)}", "flow inconsistent", "flow", "dry; ok(valve); switched_on",
		},
	},
	{
		"a oneof is one draw, and discarded worlds are renormalised", `
		oneof 0.2::x, 0.8::y. 0.5::z.
		?- probability(x).
		false :- y, z.
		?- probability(x). ?- probability(x, [not z]).`,
		[]string{"x 0.2", "x 0.333333", "x 0.2"},
	},
	{
		"bodies compute", `
		whole :- 3 is 6/2. same :- 3 == 3.0. equal :- 3 =:= 3.0. undefined :- 1 < 1/0. either :- fail ; true.
		?- context([]).`,
		[]string{"either; equal; whole"},
	},
}

func TestWorkedCases(t *testing.T) {
	for _, c := range workedCases {
		t.Run(c.name, func(t *testing.T) {
			wantAnswers(t, solve(t, inline(c.script), answer.All), c.want...)
		})
	}
}
