package atms

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tmsdb/tmsdb/labels"
	"github.com/tmsdb/tmsdb/page"
)

// An Event is that a node holds or, if Not is set, that it does not.
type Event struct {
	Node string
	Not  bool
}

// significantDigits is how many digits of a probability do not depend on the variable order.
const significantDigits = 14

// Probability asks how likely an event is, given others.
//
// Each assumption is true with its own probability, independently, except that a complement
// follows its assumption and a OneOf is a single draw. Worlds that derive false or break a
// disjunction are discarded. The answer depends on the assumptions connected to the events through
// labels, nogoods and disjunctions. It is ErrNoProbability if one of those has no probability or is
// both justified and drawn, or if no world is left.
func (t *TMS) Probability(event Event, given ...Event) Query[float64] {
	all := t.Probabilities([]Event{event}, given)
	return query(func(b *labels.Budget) float64 { return all.answer(b)[0] })
}

// Probabilities asks how likely each of several events is, given others.
func (t *TMS) Probabilities(events, given []Event) Query[[]float64] {
	all := slices.Concat(given, events)
	names := make([]string, len(all))
	for i, e := range all {
		names[i] = e.Node
	}
	t.catchUp(nil) // fresh nogoods keep the slice small
	s := t.slice(t.known(names))
	goals, never := make([]nodeID, len(all)), nodeID(len(s.nodes))
	s.nodes = append(s.nodes, node{role: datum})
	for i, name := range names {
		if goals[i] = never; t.About(name).Known {
			goals[i], s.roots = s.roots[0], s.roots[1:]
		}
	}
	return query(func(b *labels.Budget) []float64 {
		justified := map[string]bool{}
		for _, n := range s.where(func(n *node) bool { return n.assumed && len(n.supports) > 0 }) {
			justified[s.nodes[n].name] = true
		}
		values := make([]float64, len(events))
		conditions, goals := goals[:len(given)], goals[len(given):]
		consistent := s.eachProblem(goals, conditions, forConnected, b, func(i int, p problem) {
			var negated []nodeID // indexes of p.goals
			for j, e := range append([]Event{all[len(given)+i]}, all[:len(given)]...) {
				if e.Not {
					negated = append(negated, nodeID(j))
				}
			}
			exact, err := t.memo.probability(p, negated, justified, b)
			if err != nil {
				b.Stop(err)
			}
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(exact, 'g', significantDigits, 64), 64)
		})
		if !consistent {
			b.Stop(errNoWorld)
		}
		return values
	})
}

var errNoWorld = fmt.Errorf("%w: no world is left once the contradictions, disjunctions and conditions are applied", ErrNoProbability)

func (m *memo) probability(p problem, negated []nodeID, justified map[string]bool, b *labels.Budget) (float64, error) {
	// The problem has all that is connected through rules, which is cheap to find. Labels can
	// connect less, which matters only if something is amiss.
	weights, err := p.weigh(func(nodeID) bool { return true }, justified)
	if err == nil {
		if value, ok := m.odds(p, negated, b).under(weights); ok {
			return value, nil
		}
	}
	if weights, err = p.weigh(m.relevant(p, b), justified); err != nil {
		return 0, err
	}
	if value, ok := m.odds(p, negated, b).under(weights); ok {
		return value, nil
	}
	return 0, errNoWorld
}

// relevant tells which assumptions are connected to the goals through labels, nogoods and disjunctions.
func (m *memo) relevant(p problem, b *labels.Budget) func(nodeID) bool {
	parts := newPartition(len(p.nodes))
	parts.joinDisjunctions(p.network)
	constraints := problem{network: p.network}
	nogoods := m.solve(constraints, constraints.fingerprint("nogoods"), b, func(r route) labels.Family { return r.nogoods(true) })
	nogoods.diagram.Links(func(v, w labels.Var) { parts.join(nogoods.order[v], nogoods.order[w]) })
	var inLabels []nodeID
	for _, goal := range p.goals {
		one := problem{p.network, []nodeID{goal}}
		label := m.solve(one, one.fingerprint("label"), b, route.label)
		for _, v := range label.diagram.Support() {
			inLabels = append(inLabels, label.order[v])
		}
	}
	return parts.around(inLabels)
}

type weight struct{ ifFalse, ifTrue float64 }

// weigh gives each assumption that is no negation its weights. One that is not relevant cancels
// out, and gets any weights that leave it possible.
func (p problem) weigh(relevant func(nodeID) bool, justified map[string]bool) ([]weight, error) {
	positive, drawn := ids[nodeID](len(p.nodes)), make([]bool, len(p.nodes))
	for _, d := range p.disjunctions {
		if d.kind == complement {
			positive[d.alternatives[1][0]] = d.alternatives[0][0]
		}
		for n := range d.members() {
			drawn[n] = drawn[n] || d.kind != atLeastOne
		}
	}
	assumptions := p.where(isAssumption)
	slices.SortFunc(assumptions, p.byName)
	weights := make([]weight, len(p.nodes))
	for _, id := range assumptions {
		switch n := &p.nodes[id]; {
		case !relevant(id):
			weights[id] = weight{0.5, 0.5}
		case drawn[id] && justified[n.name]:
			return nil, fmt.Errorf("%w: %s is justified, and also under not or oneof", ErrNoProbability, n.name)
		case n.disputed:
			return nil, fmt.Errorf("%w: the assumption %s has two probabilities", ErrNoProbability, n.name)
		case positive[id] == id && !n.weighed:
			return nil, fmt.Errorf("%w: the assumption %s has no probability", ErrNoProbability, n.name)
		default:
			weights[id] = weight{1 - n.probability, n.probability}
		}
	}
	return weights, p.weighDraws(weights, positive, relevant)
}

// weighDraws makes each OneOf one draw: a world weighs the probability of the member drawn, and
// nothing for the others. The exclusion has every path to true test them all, as Mass requires.
func (p problem) weighDraws(weights []weight, positive []nodeID, relevant func(nodeID) bool) error {
	const tolerance = 2e-6 // thirds are often written to six digits
	own, inDraw := slices.Clone(weights), make([]bool, len(weights))
	for _, d := range p.disjunctions {
		members := slices.Collect(d.members())
		selfEvident := len(members) == 2 && positive[members[0]] == positive[members[1]]
		if d.kind != exactlyOne || selfEvident || !relevant(members[0]) {
			continue
		}
		total := 0.0
		for _, n := range members {
			a := positive[n]
			if !inDraw[a] {
				inDraw[a], weights[a] = true, weight{1, 1}
			}
			if a == n {
				weights[a].ifTrue, total = weights[a].ifTrue*own[a].ifTrue, total+own[a].ifTrue
			} else {
				weights[a].ifFalse, total = weights[a].ifFalse*own[a].ifFalse, total+own[a].ifFalse
			}
		}
		if math.Abs(total-1) > tolerance {
			return fmt.Errorf("%w: the probabilities of the oneof that has %s sum to %.10g, not 1",
				ErrNoProbability, p.nodes[members[0]].name, total)
		}
	}
	return nil
}

// odds is a probability waiting for its weights.
type odds struct {
	favourable, possible labels.Formula
	order                []nodeID // by variable
}

// odds returns the worlds where all the goals are as asked, among those where all but the first are.
func (r *byFunctions) odds(negated []nodeID) odds {
	events := make([]labels.Function, len(r.goals))
	for i, n := range r.goals {
		events[i] = r.values[n]
	}
	for _, i := range negated {
		events[i] = events[i].Not()
	}
	event := events[0]
	events[0] = r.possible()
	possible := allOf(r.functions, events)
	return odds{r.functions.Export(r.functions.And(event, possible)), r.functions.Export(possible), r.order}
}

func (m *memo) odds(p problem, negated []nodeID, b *labels.Budget) odds {
	if r, ok := m.recall(p.fingerprint("odds", negated)); ok {
		return odds{labels.ReadFormula(r), labels.ReadFormula(r), page.List[nodeID](r)}
	}
	o, steps := race(p, forFunctions, b, func(r route) odds { return r.(*byFunctions).odds(negated) })
	m.rememberOdds(p, negated, o, steps)
	return o
}

func (m *memo) rememberOdds(p problem, negated []nodeID, o odds, steps int64) {
	m.remember(p.fingerprint("odds", negated), p, steps, func(out *page.Page) {
		o.favourable.Put(out)
		o.possible.Put(out)
		page.PutList(out, o.order)
	})
}

// under returns the probability, or false if the possible worlds weigh nothing.
func (o odds) under(weights []weight) (float64, bool) {
	of := func(v labels.Var) (float64, float64) { w := weights[o.order[v]]; return w.ifFalse, w.ifTrue }
	total := o.possible.Mass(of)
	if total.IsZero() {
		return 0, false
	}
	return min(1, o.favourable.Mass(of).Over(total)), true
}
