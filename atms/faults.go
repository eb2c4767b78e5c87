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
		allowed := allOf(w.functions, append(l.satisfied(w.functions, literal), w.exclusions(literal)...))
		literals := w.decided(literal)
		p := &propagator[labels.Function]{algebra: w.functions, assume: func(n nodeID) labels.Function { return literals[n] }}
		if k != Unbounded {
			few := w.functions.FewFalse(k, q.suspect(l))
			p.algebra, literals = few, mapped(literals, few.Admit)
			allowed = w.functions.And(allowed, w.functions.FalseAtMost(k, q.suspects(l)))
		}
		for component := range stages(l, p) {
			p.solve(component)
		}
		w.possible = w.functions.And(allowed, anyOf(p.algebra, contradictions(l, p.values)).Not())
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

// decided returns each assumption's literal as it is where the draws are obeyed: a member holds only
// if no higher one does, and the lowest then must. So a part that works has no modes to tell apart.
func (w worlds) decided(literal func(nodeID) labels.Function) []labels.Function {
	const maxMembers = 32 // the cost is quadratic
	literals := make([]labels.Function, len(w.nodes))
	for _, n := range w.order {
		literals[n] = literal(n)
	}
	for _, d := range w.disjunctions {
		if d.kind == atLeastOne || len(d.alternatives) > maxMembers {
			continue
		}
		members, none := slices.SortedFunc(d.members(), func(m, n nodeID) int { return cmp.Compare(w.variable(m), w.variable(n)) }), labels.True
		for _, n := range slices.Backward(members[1:]) {
			literals[n], none = w.functions.And(none, literal(n)), w.functions.And(none, literal(n).Not())
		}
		literals[members[0]] = none
	}
	return literals
}

func (q *inquiry) suspect(l *layout) func(labels.Var) bool {
	return func(v labels.Var) bool { return q.open.has(l.order[v]) }
}

func (q *inquiry) lacking(w worlds) labels.Family {
	return w.space.Lacking(w.functions, w.possible, q.suspect(w.layout))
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
