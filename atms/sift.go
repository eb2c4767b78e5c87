package atms

import "slices"

// A sifter sorts many nodes by what all the completions of an environment say of them.
//
// One completion settles many nodes at once, and a SAT call costs as much as the whole network.
// So it first builds completions greedily, each with alternatives that the last did not take, and
// leaves to the solver only what those fail to settle.
type sifter struct {
	*oracle
	next []int // by disjunction: the alternative to try first
}

func (o *oracle) sifter() sifter { return sifter{o, make([]int, len(o.disjunctions))} }

// complete extends the environment to a consistent completion, if it can without backtracking.
func (s sifter) complete() bool {
	for i, d := range s.disjunctions {
		taken := false
		for tries := 0; !taken; tries++ {
			if tries == len(d.alternatives) {
				return false
			}
			mark := s.assume(d.alternatives[s.next[i]]...)
			s.budget.Spend(1 + len(s.trail) - mark)
			if taken = s.consistent(); !taken {
				s.undo(mark)
			}
			s.next[i] = (s.next[i] + 1) % len(d.alternatives)
		}
	}
	return true
}

// entailed picks the nodes that hold, in order. It follows a call of satisfiable that returned true.
func (o *oracle) entailed(nodes []nodeID) (found []nodeID) {
	s, mark := o.sifter(), len(o.trail)
	sift := func() (progress bool) {
		before := len(nodes)
		o.budget.Spend(before / 8)
		nodes = slices.DeleteFunc(nodes, func(n nodeID) bool { return !o.holds(n) })
		return len(nodes) < before
	}
	for len(nodes) > 0 {
		o.assume(o.completion()...)
		for sift(); len(o.disjunctions) > 0; {
			if o.undo(mark); !s.complete() || !sift() {
				break
			}
		}
		o.undo(mark)
		for len(nodes) > 0 {
			n := nodes[0]
			if nodes = nodes[1:]; !o.entails(n) {
				break
			}
			found = append(found, n)
		}
	}
	return found
}

// refuted picks the assumptions that no completion of a consistent environment has.
func (o *oracle) refuted(assumptions []nodeID) (found []nodeID) {
	type place struct{ disjunction, alternative int }
	places := map[nodeID]place{}
	for i, d := range o.disjunctions {
		for j, alternative := range d.alternatives {
			for _, n := range alternative {
				places[n] = place{i, j}
			}
		}
	}
	s, mark, cleared := o.sifter(), len(o.trail), make([]bool, len(o.nodes))
	free := slices.DeleteFunc(slices.Clone(assumptions), func(n nodeID) bool { _, in := places[n]; return in })
	for _, n := range assumptions {
		if cleared[n] || o.holds(n) {
			continue
		}
		if at, in := places[n]; in {
			s.next[at.disjunction] = at.alternative
		}
		if !s.completeWith(n) {
			found = append(found, n)
		} else if len(o.disjunctions) > 0 {
			// An assumption in no disjunction is cleared by any completion that it can join.
			free = slices.DeleteFunc(free, func(m nodeID) bool {
				o.budget.Spend(1)
				defer o.undo(o.assume(m))
				cleared[m] = cleared[m] || o.consistent()
				return cleared[m]
			})
		}
		for _, m := range o.trail[mark:] {
			cleared[m] = true
		}
		o.undo(mark)
	}
	return found
}

// completeWith extends the environment to a consistent completion that has n, if there is one.
// Otherwise it leaves the environment unchanged.
func (s sifter) completeWith(n nodeID) bool {
	mark := s.assume(n)
	s.budget.Spend(1 + len(s.trail) - mark)
	plausible := s.consistent()
	if plausible && s.complete() {
		return true
	}
	if s.undo(mark); !plausible || !s.solve(literal(n)) {
		return false
	}
	s.assume(append(s.completion(), n)...)
	return true
}
