package logic

// Unifiable reports whether a and b have a common instance. A variable of a is not the variable of
// the same name in b.
func Unifiable(a, b Term) bool {
	var u unifier
	return u.unify(sided{a, 0}, sided{b, 1})
}

// Unify returns the most general unifier of two terms that share their variables, none of which is "_".
// Its results share subterms, and so can be exponentially large as trees: see [Size].
func Unify(a, b Term) (apply func(Term) Term, ok bool) {
	u := new(unifier)
	return u.apply, u.unify(sided{a, 0}, sided{b, 0})
}

func (u *unifier) apply(t Term) Term {
	if Ground(t) {
		return t
	}
	return Substitute(t, func(v Variable) Term {
		value, bound := u.values[sided{v, 0}]
		if !bound {
			return v
		}
		if u.applied[v] != nil {
			return u.applied[v]
		}
		if Ground(value.term) {
			return value.term
		}
		if u.applied == nil {
			u.applied = map[Variable]Term{}
		}
		u.applied[v] = u.apply(value.term)
		return u.applied[v]
	})
}

// A sided term remembers whose variables it has.
type sided struct {
	term Term
	side int
}

type unifier struct {
	values  map[sided]sided
	applied map[Variable]Term
	// Pairs of compounds that are equal already. Without this, shared variables take exponential time.
	merged map[[2]sided]bool
}

func (u *unifier) resolve(t sided) sided {
	for {
		value, bound := u.values[t]
		if !bound {
			return t
		}
		t = value
	}
}

func (u *unifier) unify(a, b sided) bool {
	return zip(a.term, b.term, func(x, y Term) int {
		if u.unifyLeaves(sided{x, a.side}, sided{y, b.side}) {
			return 0
		}
		return 1
	}) == 0
}

// unifyLeaves takes two terms that are not compounds of the same shape, unless through their variables.
func (u *unifier) unifyLeaves(a, b sided) bool {
	x, y := u.resolve(a), u.resolve(b)
	if _, ok := y.term.(Variable); ok {
		x, y = y, x
	}
	switch _, free := x.term.(Variable); {
	case x == y, x.term == Anonymous, y.term == Anonymous:
		return true
	case free:
		if u.values == nil {
			u.values = map[sided]sided{}
		}
		y.term = u.name(y.term)
		u.values[x] = y
		return Ground(y.term) || !u.occurs(x, y, map[sided]bool{})
	case x == a && y == b:
		return compareRoots(x.term, y.term) == 0
	case u.merged[[2]sided{x, y}]:
		return true
	}
	if u.merged == nil {
		u.merged = map[[2]sided]bool{}
	}
	u.merged[[2]sided{x, y}] = true
	return u.unify(x, y)
}

// name gives each "_" in t a name, since t is about to be shared.
func (u *unifier) name(t Term) Term {
	if EveryVariable(t, func(v Variable) bool { return v != Anonymous }) {
		return t
	}
	count := 0
	return Substitute(t, func(v Variable) Variable {
		if count++; v == Anonymous {
			return Variable(Int(len(u.values)).String() + "_" + Int(count).String())
		}
		return v
	})
}

func (u *unifier) occurs(v, in sided, seen map[sided]bool) bool {
	return !EveryVariable(in.term, func(name Variable) bool {
		w := sided{name, in.side}
		value, bound := u.values[w]
		if w == v || !bound || seen[w] {
			return w != v
		}
		seen[w] = true
		return !u.occurs(v, value, seen)
	})
}
