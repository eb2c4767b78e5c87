package atms

import "slices"

// missing returns the goal and the nodes upstream of it that do not hold yet, each before what it
// rests on where there is no cycle. The order depends on names alone.
func (p *prover) missing(goal nodeID) []nodeID {
	type frame struct {
		n    nodeID
		rest []nodeID
	}
	var order []nodeID
	enter := func(n nodeID) frame { return frame{n, slices.SortedFunc(p.antecedents(n), p.byName)} }
	p.seen.clear()
	p.seen.add(goal)
	for stack := []frame{enter(goal)}; len(stack) > 0; {
		p.budget.Spend(1)
		f := &stack[len(stack)-1]
		if len(f.rest) == 0 {
			order, stack = append(order, f.n), stack[:len(stack)-1]
			continue
		}
		m := f.rest[0]
		if f.rest = f.rest[1:]; !p.chain.holds(m) && p.seen.add(m) {
			stack = append(stack, enter(m))
		}
	}
	slices.Reverse(order)
	return order
}

// proveLemmas proves each node upstream of the goal that holds by cases, on its own. Nested in the
// goal's proof, n independent splits would make 2^n cases.
func (p *prover) proveLemmas(goal nodeID, depth int) {
	candidates := p.missing(goal)[1:]
	slices.Reverse(candidates)
	o := newOracle(p.network, p.chain.trail, p.budget)
	if p.budget.Spend(len(p.nodes) / 8); !o.satisfiable() {
		return // everything follows, so no lemma says anything
	}
	for _, n := range o.entailed(candidates) {
		if _, done := p.reached(goal); !done && !p.chain.holds(n) {
			p.stepOf[n] = p.search(n, depth, false)
			p.chain.assume(n)
		}
	}
}

// bestSplit picks the unsatisfied disjunction with the fewest cases that stay open, and among
// those one that is near the goal.
func (p *prover) bestSplit(goal nodeID) (best disjunctionID) {
	fewest := -1
	settles := func(d disjunctionID) bool {
		if open, unsatisfied := p.openCases(d, goal); unsatisfied && (fewest < 0 || open < fewest) {
			best, fewest = d, open
		}
		return fewest == 0
	}
	if goal != noNode {
		var tried set[disjunctionID]
		for _, n := range p.missing(goal) {
			for _, d := range p.splitsOn[n] {
				if _, again := tried[d]; !again && settles(d) {
					return best
				}
				tried.add(d)
			}
		}
	}
	_ = slices.ContainsFunc(p.splits, settles)
	return best
}

// openCases counts the alternatives that do not lead straight to the goal or a contradiction.
func (p *prover) openCases(d disjunctionID, goal nodeID) (open int, unsatisfied bool) {
	alternatives := p.disjunctions[d].alternatives
	if p.budget.Spend(1 + len(alternatives)/8); slices.ContainsFunc(alternatives, p.chain.holdsAll) {
		return 0, false
	}
	for _, alternative := range alternatives {
		mark := p.chain.assume(alternative...)
		p.budget.Spend(1 + len(p.chain.trail) - mark)
		if _, ends := p.reached(goal); !ends {
			open++
		}
		p.chain.undo(mark)
	}
	return open, true
}
