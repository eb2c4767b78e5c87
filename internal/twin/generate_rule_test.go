package twin_test

import (
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/internal/twin"
)

// A predicate is written as a pattern, whose blanks fill replaces.
var (
	factual   = []string{"dom(_)", "edge(_,_)"}
	certain   = []string{"dom(_)", "dom(_)", "edge(_,_)", "edge(_,_)", "near(_,_)"}
	assumable = []string{"ok(_)", "ok(_)", "m(_)"}
	derivable = []string{"p(_)", "q(_)", "r(_,_)"}
)

// ruleVocabulary takes few predicates, so that rules feed each other and themselves.
func ruleVocabulary(g *generator) {
	g.assumptions = some(g, []string{"a", "ok(1)", "ok(2)", "ok(3)", "m(1)", "link(1,2)", "link(2,3)", "link(3,1)"}, 2+g.IntN(4))
	g.negatable = some(g, g.assumptions, max(0, g.IntN(5)-2))
	g.predicates = some(g, derivable, 1+g.IntN(3))
	g.derived = []string{"x"}
	for range 3 {
		g.derived = append(g.derived, g.fill(pick(g, g.predicates), twin.Domain))
	}
	g.derived = slices.Compact(slices.Sorted(slices.Values(g.derived)))
	g.patterns = append([]string{"_", "ok(_)", "near(_,_)"}, g.predicates...)
}

// fill puts random letters in the blanks of a predicate.
func (g *generator) fill(predicate, letters string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' {
			return pick(g, []rune(letters))
		}
		return r
	}, predicate)
}

func (g *generator) fact() twin.Statement {
	return twin.Statement{Kind: twin.Justify, Head: g.fill(pick(g, factual), twin.Domain)}
}

func (g *generator) ruleOrFact() twin.Statement {
	switch n := g.IntN(100); {
	case n < 25:
		return g.fact()
	case n < 40:
		return g.guarded()
	case n < 46:
		return g.draft(certain, 1+g.IntN(2)).conclude("near(_,_)")
	}
	usable := slices.Concat(factual, assumable, []string{"link(_,_)"}, g.predicates, g.predicates)
	d := g.draft(usable, pick(g, []int{1, 1, 2, 2, 2, 3}))
	if len(g.negatable) > 0 && g.percent(20) {
		d.add(twin.Not(d.node(pick(g, assumable))))
	}
	switch n := g.IntN(100); {
	case n < 20:
		return d.conclude(twin.False)
	case n < 26:
		return d.conclude(pick(g, []string{"x", "x", "x", "ok(_)", "ok(_)", "dom(_)"}))
	}
	return d.conclude(pick(g, g.predicates))
}

// guarded makes an assume, choose or oneof with a body, now and then one that may be refused.
func (g *generator) guarded() twin.Statement {
	usable := certain
	if g.percent(8) {
		usable = slices.Concat(g.predicates, assumable)
	}
	d := g.draft(usable, pick(g, []int{1, 1, 1, 2}))
	s := twin.Statement{Body: d.body}
	if !g.percent(2 * g.disjunctive) {
		s.Kind, s.Head = twin.Assume, d.node(pick(g, append([]string{"link(_,_)"}, assumable...)))
		if p, ok := g.chance[s.Head]; ok {
			s.Probabilities = []float64{p}
		} else if len(g.chance) > 0 {
			s.Probabilities = []float64{0.25}
		}
		return s
	}
	members := []string{d.node("ok(_)"), d.node("m(_)")}
	if g.percent(40) {
		members = append(members, pick(g, []string{"z", d.node("ok(_)"), twin.Not(d.node("ok(_)"))}))
		members = slices.Compact(slices.Sorted(slices.Values(members)))
	}
	s.Kind, s.Alternatives = pick(g, []twin.Kind{twin.Choose, twin.OneOf}), singletons(members)
	switch {
	case s.Kind == twin.Choose && len(members) == 3 && g.percent(50):
		s.Alternatives = twin.Disjunction{members[:2], members[2:]}
	case s.Kind == twin.OneOf && len(members) == 2 && len(g.chance) > 0:
		s.Probabilities = []float64{0.25, 0.75}
	}
	return s
}

// A draft is the body of a rule, as far as it goes.
type draft struct {
	*generator
	body  []twin.Disjunction
	bound string // the variables that every branch binds
}

func (g *generator) draft(predicates []string, goals int) *draft {
	d := &draft{generator: g}
	for range goals {
		node := g.fill(pick(g, predicates), "XXXXXYYYYZZ"+pick(g, strings.Split(twin.Domain, "")))
		d.add(node)
		binds := variablesIn(node)
		d.bound = variablesIn(d.bound + binds)
		other := g.fill(pick(g, predicates), twin.Variables)
		if other != node && strings.Trim(binds, other) == "" && g.percent(35) {
			d.body[len(d.body)-1] = twin.Disjunction{{node}, {other}}
		}
	}
	if d.bound != "" && g.percent(35) {
		d.compute()
	}
	if d.bound != "" && g.percent(25) {
		d.compare()
	}
	return d
}

func variablesIn(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(text, r) {
			return r
		}
		return -1
	}, twin.Variables)
}

func (d *draft) add(goal string) { d.body = append(d.body, twin.Disjunction{{goal}}) }

// node fills a predicate, mostly with bound variables.
func (d *draft) node(predicate string) string {
	return d.fill(predicate, strings.Repeat(d.bound, 12)+twin.Domain)
}

// compute binds a variable, or tests one that is bound, to a value in the domain.
func (d *draft) compute() {
	result := d.fill("_", twin.Variables)
	operands := strings.ReplaceAll(d.bound, result, "")
	if operands == "" {
		return
	}
	d.add(result + d.fill(pick(d.generator, []string{" is _ + 1", " is _ + 1", " is _ + _", " is _ * 2", " is 4 - _", " = _"}), operands))
	d.add(result + " =< 3")
	d.bound = variablesIn(d.bound + result)
}

func (d *draft) compare() {
	left := d.fill("_", d.bound)
	others := strings.Repeat(strings.ReplaceAll(d.bound, left, ""), 6) + twin.Domain
	test := func() string {
		return left + " " + pick(d.generator, []string{"<", "<", "=<", ">", "=", "==", "=:=", `\=`, `\==`, `=\=`}) + d.fill(" _", others)
	}
	if one, another := test(), test(); one != another && d.percent(20) {
		d.body = append(d.body, twin.Disjunction{{one}, {another}})
	} else {
		d.add(one)
	}
}

func (d *draft) conclude(predicate string) twin.Statement {
	return twin.Statement{Kind: twin.Justify, Head: d.node(predicate), Body: d.body}
}
