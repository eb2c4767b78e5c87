package labels

// FewFalse combines functions that matter only where at most so many suspects are false. Elsewhere
// its results are whatever keeps them small. Two of them that agree where it matters are equal.
type FewFalse struct {
	*Functions
	most    int
	suspect func(Var) bool
	results arena // only for its cache, in which an operation is one more than its bound
}

// FewFalse returns the algebra for at most k false suspects.
func (s *Functions) FewFalse(k int, suspect func(Var) bool) *FewFalse {
	return &FewFalse{s, k, suspect, newArena(s.budget)}
}

// Admit turns any function into an operand for And and Or.
func (a *FewFalse) Admit(f Function) Function { return a.and(f, f, a.most, false) }

// And returns the conjunction of two operands or results.
func (a *FewFalse) And(f, g Function) Function { return a.and(f, g, a.most, true) }

// Or returns their disjunction.
func (a *FewFalse) Or(f, g Function) Function { return a.And(f.Not(), g.Not()).Not() }

// and is right where at most k more suspects are false. reduced promises that f and g were made for k.
func (a *FewFalse) and(f, g Function, k int, reduced bool) Function {
	if f > g {
		f, g = g, f
	}
	if f == False || f == g.Not() {
		return False
	}
	if f == True {
		f = g
	}
	if f == g && (reduced || f == True) {
		return f
	}
	if r, ok := a.results.recall(operation(k+1), uint32(f), uint32(g)); ok {
		return Function(r)
	}
	level := max(a.Height(f), a.Height(g))
	f0, f1 := a.cofactors(f, level)
	g0, g1 := a.cofactors(g, level)
	r := a.and(f1, g1, k, reduced)
	if !a.suspect(Var(level - 1)) {
		r = a.branch(level, a.and(f0, g0, k, reduced), r)
	} else if k > 0 {
		if lo := a.and(f0, g0, k-1, false); lo != a.and(r, r, k-1, false) {
			r = a.branch(level, lo, r)
		}
	}
	a.results.remember(operation(k+1), uint32(f), uint32(g), uint32(r))
	return r
}

func (s *Functions) cofactors(f Function, level uint32) (ifFalse, ifTrue Function) {
	if n := s.nodes[f>>1]; n.level == level {
		return Function(n.lo) ^ f&1, Function(n.hi) ^ f&1
	}
	return f, f
}
