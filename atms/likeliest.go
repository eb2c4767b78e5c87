package atms

import (
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// A Ranking is the most probable sets of a family. Sets of equal probability are in the order of
// Sets.List.
type Ranking struct {
	Count         *big.Int // of the whole family
	Sets          [][]string
	Probabilities []float64
}

// Empty reports whether the family has no set.
func (r Ranking) Empty() bool { return r.Count.Sign() == 0 }

// LikeliestLabels asks for the first so many sets of each node's label, among those of at most k
// members. The probability of a set is the product of its members' own.
func (t *TMS) LikeliestLabels(first, k int, names []string) Query[[]Ranking] {
	all, s := t.LabelsUpTo(k, names), t.slice(t.known(names))
	return query(func(b *labels.Budget) (rankings []Ranking) {
		byName, positive := s.assumptionsByName(), s.positives()
		for _, sets := range all.answer(b) {
			chances := map[labels.Var]float64{}
			for _, v := range slices.SortedFunc(slices.Values(sets.diagram.Support()), sets.compare) {
				n := byName[sets.name(v)]
				a := &s.nodes[positive[n]]
				if err := a.weighable(); err != nil {
					b.Stop(err)
				}
				if chances[v] = a.probability; positive[n] != n {
					chances[v] = 1 - a.probability
				}
			}
			likeliest := sets.diagram.Likeliest(b, sets.compare, func(v labels.Var) float64 { return chances[v] })
			rankings = append(rankings, sets.rank(likeliest, labels.Certain, first, b))
		}
		return rankings
	})
}

// LikeliestDiagnoses asks for the first so many sets of DiagnosesUpTo.
//
// The probability of a diagnosis is that its members are false and the other suspects true, given
// the environment and that the world is consistent. It is summed over all else, such as the modes
// in which those members can fail. An assumption with no probability that is in no disjunction,
// and is neither suspect nor given, is false.
func (t *TMS) LikeliestDiagnoses(first, k int, suspects, env []string) Query[Ranking] {
	return inquire(t, suspects, env, Ranking{Count: new(big.Int)}, func(q *inquiry, b *labels.Budget) Ranking {
		free := q.chosen()
		for n := range free {
			free[n] = free[n] || q.nodes[n].weighed
		}
		weights, err := q.weighWorlds(free)
		if err != nil {
			b.Stop(err)
		}
		type outcome struct {
			solution
			possible, minimal labels.Formulas // the worlds, and those of them that are diagnoses
		}
		found, _ := race(q.problem, b, then(q.inWorlds(Unbounded, free), func(w worlds) outcome {
			diagnoses := w.space.Export(q.lacking(w))
			if k != Unbounded {
				diagnoses = diagnoses.UpTo(w.budget, k)
			}
			minimal := w.functions.And(w.possible, w.functions.FalseExactly(diagnoses, q.suspects(w.layout)))
			return outcome{solution{[]labels.Diagram{diagnoses}, w.order}, w.functions.Export(w.possible), w.functions.Export(minimal)}
		}))
		sets, of := found.sets(q.problem, 0), weights.over(found.order)
		total := found.possible.Masses(of)[0]
		if total.IsZero() && !sets.Empty() {
			b.Stop(errNoWorld)
		}
		suspect := func(v labels.Var) bool { return q.open.has(found.order[v]) }
		return sets.rank(found.minimal.LikeliestFalse(b, sets.compare, suspect, of), total, first, b)
	})
}

// weighWorlds asks no probability of what the environment settles, or what cannot bear on a suspect.
func (q *inquiry) weighWorlds(free []bool) (weights, error) {
	positive, settled := q.positives(), make([]bool, len(q.nodes))
	for _, n := range q.given.members {
		settled[n], settled[positive[n]] = true, true
	}
	parts := newPartition(len(q.nodes))
	parts.joinDisjunctions(q.network)
	for _, d := range q.disjunctions {
		if members := slices.Collect(d.members()); d.kind == exactlyOne {
			drawn := slices.ContainsFunc(members, q.given.has)
			for _, n := range members {
				settled[n], settled[positive[n]] = drawn, drawn
			}
		}
	}
	for _, r := range q.rules {
		for _, n := range r.body {
			if !q.given.has(n) && (free[n] || q.open.has(n) || len(q.nodes[n].supports) > 0) {
				parts.join(n, r.head)
			}
		}
	}
	bears := parts.around(q.open.members)
	weights, err := q.weigh(func(n nodeID) bool {
		return bears(n) && (free[n] || q.open.has(n)) && (!settled[n] || q.nodes[positive[n]].weighed)
	}, q.whole.justified())
	for n, a := range positive {
		if err == nil && a != nodeID(n) {
			weights[n] = weight{1, 1} // it follows its assumption, which has the weight of both
		}
	}
	return weights, err
}

// rank takes the first so many sets. Those of no probability come last.
func (s Sets) rank(likeliest iter.Seq2[[]labels.Var, labels.Mass], total labels.Mass, first int, b *labels.Budget) Ranking {
	r := Ranking{Count: s.Count()}
	listed := map[string]bool{}
	list := func(set []labels.Var, probability float64) (more bool) {
		const bytesPerMember = 32
		if key := fmt.Sprint(set); !listed[key] && len(r.Sets) < first {
			b.Reserve(bytesPerMember * int64(len(set)))
			listed[key] = true
			r.Sets, r.Probabilities = append(r.Sets, mapped(set, s.name)), append(r.Probabilities, probability)
		}
		return len(r.Sets) < first
	}
	for set, mass := range likeliest {
		if !list(set, rounded(min(1, mass.Over(total)), significantDigits)) {
			return r
		}
	}
	if big.NewInt(int64(len(r.Sets))).Cmp(r.Count) < 0 {
		for set := range s.diagram.Sets(b, labels.Order{Compare: s.compare}, first) {
			list(set, 0)
		}
	}
	return r
}
