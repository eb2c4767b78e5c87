package labels

import "slices"

// Consistent returns every subset of vars that contains no nogood and an alternative of each
// disjunction. The result is no antichain; see Maximal. vars must ascend.
//
// It adds one variable at a time from the bottom up, and applies each nogood and disjunction as
// soon as its variables are all in, so the family never holds a set that is known to be useless.
func (s *Space) Consistent(vars []Var, nogoods Family, disjunctions ...Disjunction) Family {
	if nogoods == Always {
		return Never
	}
	lowestFirst := func(f, g Family) int { return int(s.Height(f)) - int(s.Height(g)) }
	rest, due := s.byTop(nogoods), make([]Family, len(disjunctions))
	for i, alternatives := range disjunctions {
		sets := make([]Family, len(alternatives))
		for j, alternative := range alternatives {
			sets[j] = s.Set(alternative...)
		}
		slices.SortFunc(sets, lowestFirst)
		for _, set := range sets {
			due[i] = s.Or(due[i], set)
		}
	}
	slices.SortFunc(due, lowestFirst)

	sets := Always
	require := func(level uint32) {
		for ; len(due) > 0 && s.Height(due[0]) <= level; due = due[1:] {
			sets = s.difference(sets, s.Without(sets, due[0]))
		}
	}
	for _, v := range vars {
		level := uint32(v) + 1
		sets = s.branch(level, sets, s.Without(sets, rest[level]))
		require(level)
	}
	require(uint32(MaxVar) + 1)
	return sets
}

// Maximal returns the members of f that no other member contains.
func (s *Space) Maximal(f Family) Family {
	if f <= Always {
		return f
	}
	if r, ok := s.recall(opMaximal, uint32(f), 0); ok {
		return Family(r)
	}
	level, lo, hi := s.open(f)
	hi = s.Maximal(hi)
	r := s.branch(level, s.outside(s.Maximal(lo), hi), hi)
	s.remember(opMaximal, uint32(f), 0, uint32(r))
	return r
}

// outside returns the members of f that no member of g contains.
func (s *Space) outside(f, g Family) Family {
	if g == Never {
		return f
	}
	if f <= Always || f == g {
		return Never
	}
	if r, ok := s.recall(opOutside, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	r := s.branch(level, s.outside(s.outside(f0, g1), g0), s.outside(f1, g1))
	s.remember(opOutside, uint32(f), uint32(g), uint32(r))
	return r
}

// Project returns the members of f, each cut down to the variables that keep accepts.
func (s *Space) Project(f Family, keep func(Var) bool) Family {
	return s.rebuild(s.Export(f), func(level uint32, lo, hi Family) Family {
		if keep(Var(level - 1)) {
			return s.branch(level, lo, hi)
		}
		return s.union(lo, hi)
	})
}

// Complements returns, for each member of f, the variables of the universe that it lacks.
// The universe must ascend and include every variable of f.
func (s *Space) Complements(f Family, universe []Var) Family {
	// pad adds the variables that lie strictly between two levels, which a diagram skips.
	pad := func(g Family, from, to uint32) Family {
		i, _ := slices.BinarySearch(universe, Var(from))
		for ; g != Never && i < len(universe) && uint32(universe[i])+1 < to; i++ {
			s.budget.Spend(1)
			g = s.branch(uint32(universe[i])+1, Never, g)
		}
		return g
	}
	d := s.Export(f)
	done := append(make([]Family, 0, len(d.nodes)), Never, Always)
	for _, n := range d.nodes[terminals:] {
		lo := pad(done[n.hi], d.nodes[n.hi].level, n.level)
		hi := pad(done[n.lo], d.nodes[n.lo].level, n.level)
		done = append(done, s.branch(n.level, lo, hi))
	}
	return pad(done[d.root], d.nodes[d.root].level, uint32(MaxVar)+1)
}
