package labels

// Or returns the minimal sets among the members of two antichains.
func (s *Space) Or(f, g Family) Family {
	if f > g {
		f, g = g, f
	}
	if f == Never || f == g {
		return g
	}
	if f == Always {
		return Always
	}
	if r, ok := s.recall(opOr, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	r := s.branch(level, s.Or(f0, g0), s.Or(s.Without(f1, g0), s.Without(g1, f0)))
	s.remember(opOr, uint32(f), uint32(g), uint32(r))
	return r
}

// And returns the minimal unions of a member of f with a member of g, both antichains.
func (s *Space) And(f, g Family) Family {
	if f > g {
		f, g = g, f
	}
	if f == Never {
		return Never
	}
	if f == Always || f == g {
		return g
	}
	if r, ok := s.recall(opAnd, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	lo := s.And(f0, g0)
	hi := s.Or(s.And(f1, g1), s.Or(s.And(f1, g0), s.And(f0, g1)))
	r := s.branch(level, lo, s.Without(hi, lo))
	s.remember(opAnd, uint32(f), uint32(g), uint32(r))
	return r
}

// Without returns the members of f that contain no member of the antichain g.
func (s *Space) Without(f, g Family) Family {
	if g == Always {
		return Never
	}
	if f <= Always {
		return f
	}
	g = s.below(g, s.Height(f))
	if g == Never {
		return f
	}
	if f == g {
		return Never
	}
	if r, ok := s.recall(opWithout, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	r := s.branch(level, s.Without(f0, g0), s.Without(s.Without(f1, g1), g0))
	s.remember(opWithout, uint32(f), uint32(g), uint32(r))
	return r
}

// Given returns the minimal sets that, together with the variables, contain a member of the
// antichain f.
func (s *Space) Given(f Family, vars ...Var) Family {
	for _, v := range vars {
		f = s.given(f, uint32(v)+1)
	}
	return f
}

func (s *Space) given(f Family, target uint32) Family {
	level, f0, f1 := s.open(f)
	if level < target {
		return f
	}
	if level == target {
		return s.Or(f0, f1)
	}
	if r, ok := s.recall(opGiven, uint32(f), target); ok {
		return Family(r)
	}
	r := f
	if lo, hi := s.given(f0, target), s.given(f1, target); lo != f0 {
		r = s.branch(level, lo, s.Without(hi, lo))
	} else if hi != f1 {
		r = s.branch(level, lo, hi)
	}
	s.remember(opGiven, uint32(f), target, uint32(r))
	return r
}

// A Disjunction says that all the variables of at least one alternative hold.
type Disjunction [][]Var

// Phi closes an antichain under disjunctions. It returns the minimal sets that contain a member of
// f however they are extended by one alternative of each disjunction. This is the operator Φ of
// Gunter, Ngair, Panangaden and Subramanian; it is idempotent and commutes, so one pass suffices.
func (s *Space) Phi(f Family, disjunctions ...Disjunction) Family {
	for _, alternatives := range disjunctions {
		// The result includes f, so the product need only cover what each alternative adds.
		gain := Always
		for _, alternative := range alternatives {
			gain = s.And(gain, s.difference(s.Given(f, alternative...), f))
			if gain = s.Without(gain, f); gain == Never {
				break
			}
		}
		f = s.Or(f, gain)
	}
	return f
}
