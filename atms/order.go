package atms

import (
	"cmp"
	"slices"
)

// An ordering lists the assumptions of a problem, from the lowest variable to the highest.
// No ordering is good for every problem, and a bad one can cost exponentially more.
type ordering func(p *plan) []nodeID

// depthFirst walks down from the goals, and lists assumptions as it meets them.
type depthFirst struct {
	weight   int  // 1 takes light antecedents first, -1 heavy ones, 0 takes them as stated
	topFirst bool // what is met first gets the highest variable
	shared   bool
}

func (w depthFirst) order(p *plan) []nodeID {
	roots := append(slices.Clone(p.goals), p.where(isContradiction)...)
	weights := p.weights()
	uses := make([]int, len(p.nodes))
	for _, r := range p.rules {
		for _, n := range r.body {
			uses[n]++
		}
	}
	byWeight := func(m, n nodeID) int {
		if w.shared {
			if c := cmp.Compare(uses[n], uses[m]); c != 0 {
				return c
			}
		}
		return w.weight * cmp.Compare(weights[m], weights[n])
	}
	slices.SortStableFunc(roots[len(p.goals):], byWeight)
	var met nodeSet
	slices.Reverse(roots)
	for stack := roots; len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !met.add(n) {
			continue
		}
		first := len(stack)
		stack = slices.AppendSeq(stack, p.antecedents(n))
		slices.SortStableFunc(stack[first:], byWeight)
		slices.Reverse(stack[first:])
	}
	return p.arrange(met.members, w.topFirst)
}

// weights estimates the size of each node's condition written out as a tree.
func (p *plan) weights() []float64 {
	weights := make([]float64, len(p.nodes))
	for _, component := range p.sequence {
		for _, n := range component {
			for m := range p.antecedents(n) {
				weights[n] += weights[m]
			}
			weights[n] = max(weights[n], 1)
		}
	}
	return weights
}

// breadthFirst sweeps the network from one end, following rules in both directions. It suits
// meshes, whose cycles lead a depth-first walk astray.
func breadthFirst(p *plan) []nodeID {
	uses := newChainer(p.network, nil).uses
	var scouted, met nodeSet
	sweep := func(met *nodeSet, start nodeID) {
		i := len(met.members)
		for met.add(start); i < len(met.members); i++ {
			n := met.members[i]
			for _, r := range slices.Concat(p.nodes[n].supports, uses[n]) {
				met.add(p.rules[r].head)
				met.addAll(p.rules[r].body)
			}
		}
	}
	for _, n := range append(slices.Clone(p.goals), p.where(isContradiction)...) {
		if !met.has(n) {
			sweep(&scouted, n) // ends at a far edge, from where the front stays narrow
			sweep(&met, scouted.members[len(scouted.members)-1])
		}
	}
	return p.arrange(met.members, true)
}

// arrange turns a list of nodes into an order of all the assumptions. It keeps the members of a
// disjunction together, and puts each negation just above its assumption.
func (p problem) arrange(nodes []nodeID, topFirst bool) []nodeID {
	in := make([][]disjunctionID, len(p.nodes))
	positive, negation := ids[nodeID](len(p.nodes)), map[nodeID]nodeID{}
	for i, d := range p.disjunctions {
		if d.kind == complement {
			a, not := d.alternatives[0][0], d.alternatives[1][0]
			positive[not], negation[a] = a, not
			continue
		}
		for n := range d.members() {
			in[n] = append(in[n], disjunctionID(i))
		}
	}
	var placed nodeSet
	done := make([]bool, len(p.disjunctions))
	for _, n := range append(nodes, p.where(isAssumption)...) {
		if !p.nodes[n].assumed {
			continue
		}
		if i := slices.IndexFunc(in[n], func(d disjunctionID) bool { return !done[d] }); i >= 0 && !placed.has(positive[n]) {
			done[in[n][i]] = true
			for m := range p.disjunctions[in[n][i]].members() {
				placed.add(positive[m])
			}
		}
		placed.add(positive[n])
	}
	if topFirst {
		slices.Reverse(placed.members)
	}
	order := make([]nodeID, 0, len(placed.members)+len(negation))
	for _, n := range placed.members {
		order = append(order, n)
		if not, ok := negation[n]; ok {
			order = append(order, not)
		}
	}
	return order
}
