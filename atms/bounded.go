package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// Unbounded is the bound on the size of sets that admits them all.
const Unbounded = -1

// forSetsUpTo returns attempts whose families are right in the sets of at most k members, and may
// have or lack any larger ones.
func forSetsUpTo(k int) []attempt[route] {
	if k == Unbounded {
		return forSets
	}
	antichains := func(l *layout) route { return newByCutAntichains(l, k) }
	functions := func(l *layout) route {
		r := newByFunctions(l)
		r.most = k
		return r
	}
	return []attempt[route]{
		{antichains, heavyFirst}, {functions, heavyFirst}, {antichains, lightFirst}, {functions, asStated},
		{antichains, breadthFirst}, {functions, breadthFirst}, {functions, sharedFirst},
	}
}

// cutAntichains is the algebra of antichains that drops the sets past a bound as it goes.
type cutAntichains struct {
	*labels.Space
	gauge *labels.Gauge
	most  int
}

func (a *cutAntichains) And(f, g labels.Family) labels.Family { return a.gauge.And(f, g, a.most) }

// newByCutAntichains does not count the members of a disjunction until Φ has dealt with it, since
// Φ can take any number of them out of a set.
func newByCutAntichains(l *layout, k int) route {
	chosen := l.chosen()
	cut := &cutAntichains{l.space, l.space.NewGauge(func(v labels.Var) bool { return !chosen[l.order[v]] }), k}
	r := &byAntichains{layout: l, close: func(f labels.Family) labels.Family { return l.closeUpTo(f, k) }}
	allowed := l.allowances(k, func(n nodeID) bool { return !chosen[n] })
	return r.evaluate(cut, func(p *propagator[labels.Family], component []nodeID) {
		cut.most = allowed[component[0]]
		p.solve(component)
	})
}

// closeUpTo applies Φ in instalments, after each of which more variables count.
func (l *layout) closeUpTo(f labels.Family, k int) labels.Family {
	const instalments = 32 // each costs a pass over the space
	disjunctions := l.overVariables()
	last := make([]int, len(l.order)) // by variable: how many disjunctions it takes to be done with it
	for i, d := range disjunctions {
		for _, v := range slices.Concat(d...) {
			last[v] = i + 1
		}
	}
	done := 0
	for some := range slices.Chunk(disjunctions, 1+len(disjunctions)/instalments) {
		done += len(some)
		gauge := l.space.NewGauge(func(v labels.Var) bool { return last[v] <= done })
		f = gauge.Cut(l.space.Phi(f, some...), k)
		gauge.Release()
	}
	return f
}
