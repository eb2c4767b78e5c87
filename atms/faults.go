package atms

import (
	"cmp"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// byFaults finds the diagnoses of at most k members by following only so many faults at once.
// The work is polynomial for a fixed k, unless the disjunctions themselves are hard.
func (q *inquiry) byFaults(k int) []attempt[solution] {
	if len(q.disjunctions) == 0 {
		solve := func(l *layout) solution { return l.solution(q.byLosses(l, k)) }
		return []attempt[solution]{{solve, heavyFirst}, {solve, breadthFirst}}
	}
	return then(q.inWorlds(k, q.chosen()), func(w worlds) solution { return w.solution(q.lacking(w)) })
}

// losses is the dual algebra, in which a value is the minimal sets of suspects whose loss makes a
// node fail. Never and Always change places, so that 0 is still what never holds.
type losses struct{ cutAntichains }

func dual(f labels.Family) labels.Family {
	if f <= labels.Always {
		return f ^ 1
	}
	return f
}

func (a *losses) And(f, g labels.Family) labels.Family { return dual(a.Space.Or(dual(f), dual(g))) }
func (a *losses) Or(f, g labels.Family) labels.Family {
	return dual(a.cutAntichains.And(dual(f), dual(g)))
}

// byLosses returns the losses that make every contradiction fail.
func (q *inquiry) byLosses(l *layout, k int) labels.Family {
	a := &losses{cutAntichains{l.space, l.space.NewGauge(nil), k}}
	p := &propagator[labels.Family]{algebra: a, assume: func(n nodeID) labels.Family {
		switch {
		case q.given.has(n):
			return 1
		case q.open.has(n):
			return l.space.Set(l.variable(n))
		}
		return 0
	}}
	for component := range stages(l, p) {
		p.solve(component)
	}
	return dual(anyOf(a, contradictions(l, p.values)))
}

// worlds are assignments to the assumptions, in which a negation is a variable of its own.
type worlds struct {
	*layout
	functions *labels.Functions
	possible  labels.Function
}

// inWorlds finds the consistent worlds that have the given assumptions and lack at most k suspects.
// Any other assumption is false, unless it is free.
func (q *inquiry) inWorlds(k int, free []bool) []attempt[worlds] {
	solve := func(l *layout) worlds {
		w := worlds{layout: l, functions: labels.NewFunctions(l.budget)}
		literal := func(n nodeID) labels.Function {
			switch {
			case q.given.has(n):
				return labels.True
			case q.open.has(n) || free[n]:
				return w.functions.Var(l.variable(n))
			}
			return labels.False
		}
		care := allOf(w.functions, append(l.satisfied(w.functions, literal), w.exclusions(literal)...))
		if k != Unbounded {
			care = w.functions.And(care, w.functions.FalseAtMost(k, q.suspects(l)))
		}
		w.possible = w.functions.And(care, w.broken(literal, care).Not())
		return w
	}
	var attempts []attempt[worlds]
	for _, a := range forFunctions {
		attempts = append(attempts, attempt[worlds]{solve, func(p *plan) []nodeID { return q.suspectsAbove(a.ordering(p)) }})
	}
	return attempts
}

// exclusions returns, for each disjunction that allows only one member, that no two are assumed.
func (w worlds) exclusions(literal func(nodeID) labels.Function) (conditions []labels.Function) {
	for _, d := range w.disjunctions {
		if d.kind != atLeastOne {
			conditions = append(conditions, twoOf(w.functions, mapped(slices.Collect(d.members()), literal)).Not())
		}
	}
	return conditions
}

// broken returns a function that agrees, where care holds, with the worlds that derive false.
// Confining a value to care keeps it small, but never smaller than care: so only a costly one is.
func (w worlds) broken(literal func(nodeID) labels.Function, care labels.Function) (broken labels.Function) {
	worthwhile := int64(w.functions.Export(care).Size())
	since := w.budget.Spent()
	confine := func(_ nodeID, f labels.Function) labels.Function {
		if w.budget.Spent()-since > worthwhile {
			f = w.functions.And(f, care)
		}
		since = w.budget.Spent()
		return f
	}
	p := &propagator[labels.Function]{algebra: w.functions, assume: literal, prune: confine}
	for component := range stages(w.layout, p) {
		p.solve(component)
		p.values[component[0]] = confine(component[0], p.values[component[0]])
	}
	for _, f := range lowestFirst(w.functions, contradictions(w.layout, p.values)) {
		broken = confine(noNode, w.functions.Or(broken, f))
		w.progress.step()
	}
	return broken
}

func (q *inquiry) lacking(w worlds) labels.Family {
	return w.space.Lacking(w.functions, w.possible, func(v labels.Var) bool { return q.open.has(w.order[v]) })
}

// suspectsAbove moves the suspects of each draw to its highest places, above their fault modes.
func (q *inquiry) suspectsAbove(order []nodeID) []nodeID {
	place := make([]int, len(q.nodes))
	for i, n := range order {
		place[n] = i
	}
	height := func(n nodeID) int {
		if q.open.has(n) {
			return place[n] + len(order)
		}
		return place[n]
	}
	for _, d := range q.disjunctions {
		if d.kind == atLeastOne {
			continue
		}
		members := slices.SortedFunc(d.members(), func(m, n nodeID) int { return cmp.Compare(height(m), height(n)) })
		places := mapped(members, func(n nodeID) int { return place[n] })
		slices.Sort(places)
		for i, n := range members {
			order[places[i]], place[n] = n, places[i]
		}
	}
	return order
}
