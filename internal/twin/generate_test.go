package twin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/twin"
)

// An event is a transaction, a query or, with neither, a restart.
type event struct {
	changes []twin.Change
	query   *twin.Query
	limit   int
}

func (e event) String() string {
	switch {
	case e.query != nil:
		return fmt.Sprintf("?- %v. %% limit %d\n", e.query, e.limit)
	case e.changes == nil:
		return "% restart\n"
	}
	var text strings.Builder
	for _, change := range e.changes {
		fmt.Fprintln(&text, change)
	}
	return text.String() + "% commit\n"
}

// maxAssumptions bounds the time that the twin takes, which triples with each.
const maxAssumptions = 10

// A generator makes one random history. Each has a vocabulary and a mix of its own, as one mix
// for all would mostly give inconsistent knowledge bases with no probabilities.
type generator struct {
	*rand.Rand
	assumptions []string
	negatable   []string
	derived     []string
	patterns    []string           // for queries
	predicates  []string           // for rules, such as "r(_,_)"; empty in a history without them
	chance      map[string]float64 // empty in a history without probabilities
	disjunctive int                // the percentage of statements that are choose or oneof
	base        twin.Base
	model       *twin.Model // of base
	retracted   []twin.Statement
}

func generate(seed uint64, vocabulary func(*generator)) []event {
	g := newGenerator(seed, vocabulary)
	var history []event
	for i := range 4 + g.IntN(14) {
		var changes []twin.Change
		for accepted := false; !accepted; accepted = g.accept(changes) {
			if changes = g.transaction(); i == 0 && g.percent(90) {
				changes = slices.Concat(g.declarations(), changes)
			}
		}
		history = append(history, event{changes: changes})
		// Few queries, as each may freshen labels that the next transaction should find stale.
		for range g.IntN(4) {
			if g.percent(25) {
				history = append(history, event{})
			} else {
				history = append(history, g.query(pick(g, queryNames)))
			}
		}
	}
	for _, name := range some(g, queryNames, len(queryNames)) {
		history = append(history, g.query(name))
	}
	return append(history, event{query: &twin.Query{Name: "label", Node: "_"}, limit: answer.All})
}

func groundVocabulary(g *generator) {
	// The names sort differently by text, by number and by their order of arrival.
	g.assumptions = some(g, []string{"a", "ab", "z", "'Q r'", "ok(1)", "ok(2)", "ok(10)", "ok(p)"}, 4+g.IntN(4))
	g.negatable = some(g, g.assumptions, max(0, g.IntN(6)-2))
	g.derived = some(g, []string{"x", "y", "n(1)", "n(2)", "n(11)", "'N 3'"}, 2+g.IntN(5))
	g.patterns = []string{"_", "n(_)", "ok(_)"}
}

func newGenerator(seed uint64, vocabulary func(*generator)) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), chance: map[string]float64{}}
	vocabulary(g)
	g.disjunctive = pick(g, []int{0, 8, 15, 30})
	if g.percent(60) {
		for _, a := range g.assumptions {
			g.chance[a] = pick(g, []float64{0, 0.125, 0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.75, 0.75, 0.875, 1})
		}
	}
	return g
}

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// some picks up to n members in random order.
func some[T any](g *generator, from []T, n int) []T {
	picked := []T{}
	for _, i := range g.Perm(len(from))[:min(n, len(from))] {
		picked = append(picked, from[i])
	}
	return picked
}

func (g *generator) declarations() []twin.Change {
	var changes []twin.Change
	for _, a := range g.assumptions {
		changes = append(changes, twin.Change{Statement: g.assumption(a)})
	}
	if len(g.predicates) > 0 {
		for range 2 + g.IntN(5) {
			changes = append(changes, twin.Change{Statement: g.fact()})
		}
	}
	return changes
}

func (g *generator) transaction() []twin.Change {
	var changes []twin.Change
	for range 1 + g.IntN(5) {
		changes = append(changes, g.change(changes))
	}
	if g.percent(2) {
		lopsided := twin.Statement{Kind: twin.OneOf, Alternatives: singletons(g.assumptions[:2]), Probabilities: []float64{0.5, 0.25}}
		changes = append(changes, twin.Change{Statement: lopsided})
	}
	return changes
}

// accept applies the changes if the twin can follow them. It mostly declines those that would
// leave no consistent environment, and so little to ask. Refused ones belong in a history too.
func (g *generator) accept(changes []twin.Change) bool {
	trial := g.base
	_, _ = trial.Apply(changes)
	model := trial.Model(maxAssumptions)
	if model == nil {
		return false
	}
	if _, err := model.Ask(twin.Query{Name: "context"}); err != nil && g.percent(90) {
		return false
	}
	g.base, g.model = trial, model
	return true
}

func (g *generator) change(pending []twin.Change) twin.Change {
	standing := g.base.Statements()
	switch n := g.IntN(100); {
	case n < 15 && len(standing) > 0:
		s := pick(g, standing)
		g.retracted = append(g.retracted, s)
		return twin.Change{Statement: g.reordered(s), Retract: true}
	case n < 19 && len(standing) > 0:
		return twin.Change{Statement: g.reordered(pick(g, standing))}
	case n < 25 && len(g.retracted) > 0:
		return twin.Change{Statement: g.reordered(pick(g, g.retracted)), Retract: g.percent(15)}
	case n < 28 && len(pending) > 0:
		undone := pick(g, pending)
		return twin.Change{Statement: undone.Statement, Retract: !undone.Retract}
	}
	return twin.Change{Statement: g.statement()}
}

// reordered says the same statement in another way.
func (g *generator) reordered(s twin.Statement) twin.Statement {
	s = s.Substitute(pick(g, twin.Renamings))
	s.Body = some(g, s.Body, len(s.Body))
	alternatives, probabilities := s.Alternatives, s.Probabilities
	s.Alternatives, s.Probabilities = slices.Clone(alternatives), slices.Clone(probabilities)
	for to, from := range g.Perm(len(alternatives)) {
		s.Alternatives[to] = some(g, alternatives[from], len(alternatives[from]))
		if probabilities != nil {
			s.Probabilities[to] = probabilities[from]
		}
	}
	return s
}

func (g *generator) statement() twin.Statement {
	if len(g.predicates) > 0 && g.percent(80) {
		return g.ruleOrFact()
	}
	if g.percent(g.disjunctive) {
		if g.percent(60) {
			return twin.Statement{Kind: twin.Choose, Alternatives: g.disjunction(g.literals(), pick(g, []int{1, 2, 2, 2, 2, 3, 3, 4}))}
		}
		return g.oneOf()
	}
	switch n := g.IntN(100); {
	case n < 9:
		return g.assumption(pick(g, g.assumptions))
	case n < 11:
		return twin.Statement{Kind: twin.Justify, Head: g.head()}
	case n < 24:
		return g.justification(twin.False, pick(g, []int{1, 2, 2, 2, 2, 3, 3}))
	}
	return g.justification(g.head(), pick(g, []int{1, 1, 2, 2, 2, 3}))
}

func (g *generator) assumption(node string) twin.Statement {
	s := twin.Statement{Kind: twin.Assume, Head: node}
	if p, ok := g.chance[node]; ok && g.percent(97) {
		if g.percent(4) {
			p = 0.375 // likely a second probability
		}
		s.Probabilities = []float64{p}
	}
	return s
}

// oneOf looks for members whose probabilities sum to 1, and often states them.
func (g *generator) oneOf() twin.Statement {
	var members []string
	for range 10 {
		members = some(g, g.literals(), pick(g, []int{1, 2, 2, 2, 2, 2, 3, 3, 3, 4}))
		var probabilities []float64
		sum := 0.0
		for _, member := range members {
			if p, ok := g.chance[member]; ok {
				probabilities = append(probabilities, p)
				sum += p
			}
		}
		if sum == 1 && len(probabilities) == len(members) {
			if g.percent(30) {
				break
			}
			return twin.Statement{Kind: twin.OneOf, Alternatives: singletons(members), Probabilities: probabilities}
		}
	}
	return twin.Statement{Kind: twin.OneOf, Alternatives: singletons(members)}
}

func singletons(nodes []string) twin.Disjunction {
	return slices.Collect(slices.Chunk(nodes, 1))
}

func (g *generator) head() string {
	if g.percent(12) {
		return pick(g, g.assumptions)
	}
	return pick(g, g.derived)
}

func (g *generator) justification(head string, goals int) twin.Statement {
	s := twin.Statement{Kind: twin.Justify, Head: head}
	for _, node := range some(g, g.nodes(), goals) {
		s.Body = append(s.Body, twin.Disjunction{{node}})
	}
	if either := g.disjunction(g.nodes(), 2); len(either) == 2 && g.percent(15) {
		s.Body[0] = either
	}
	return s
}

// disjunction makes up to n different alternatives, each sorted, in sorted order.
func (g *generator) disjunction(from []string, n int) twin.Disjunction {
	var d twin.Disjunction
	for range n {
		d = append(d, slices.Sorted(slices.Values(some(g, from, pick(g, []int{1, 1, 1, 2, 2, 3})))))
	}
	slices.SortFunc(d, slices.Compare)
	return slices.CompactFunc(d, slices.Equal)
}

func (g *generator) literals() []string {
	literals := slices.Clone(g.assumptions)
	for _, a := range g.negatable {
		literals = append(literals, twin.Not(a))
	}
	return literals
}

func (g *generator) nodes() []string { return slices.Concat(g.literals(), g.derived) }
