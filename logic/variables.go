package logic

import (
	"math"
	"slices"
	"strings"
)

// spend counts work on the variables of the statement being read.
func (r *reader) spend(effort int) {
	limit := maxEffort
	if r.stored {
		limit *= 16 // the effort can vary a little with the order written
	}
	if r.effort += effort; r.effort > limit {
		r.fail(r.start, "this rule is past the limit on work for its variables; split it into smaller rules")
	}
}

// checkBindings refuses a statement that has ground instances which no nodes determine. The order
// of goals does not matter, but each way through the body's ";" must bind what it uses.
func (r *reader) checkBindings(s Statement) {
	for _, goals := range s.Branches() {
		b := bindings{r, map[Variable]bool{}}
		waiting := slices.DeleteFunc(goals, b.solve)
		for before := -1; len(waiting) != before; {
			before = len(waiting)
			waiting = slices.DeleteFunc(waiting, b.solve)
		}
		require := func(t Term) bool {
			if v, found := b.unbound(t); found {
				r.rejectUnbound(v, s)
			}
			return true
		}
		every(waiting, func(goal Term) bool { return require(inputOf(goal)) })
		s.everyHeadTerm(require)
	}
}

// inputOf returns the part of a goal that has to be bound before it can run.
func inputOf(goal Term) Term {
	if c, ok := binary(goal, "is"); ok {
		return c.Args[1]
	}
	return goal
}

func (r *reader) rejectUnbound(v Variable, s Statement) {
	switch {
	case len(s.Body) > 0:
		r.reject(v, `the variable %s is unbound: it must occur in a goal that is a node and not negated, or get its value from "is" or "="`, Brief(v))
	case s.Kind == Justify && looksLikeQuery(s.Head):
		r.reject(v, `the variable %s is unbound; if this is a query, put "?-" before it`, Brief(v))
	}
	r.reject(v, "the variable %s is unbound, as there is no body to give it values; if it is a name, write it in quotes: '%[1]s'", Brief(v))
}

// bindings are the variables that have values so far.
type bindings struct {
	reader *reader
	bound  map[Variable]bool
}

// solve reports whether a goal can run yet, and if so binds its variables.
func (b bindings) solve(goal Term) bool {
	ready := func(t Term) bool {
		_, found := b.unbound(t)
		return !found
	}
	_, negated := Negated(goal)
	if c, ok := binary(goal, "="); ok {
		if !ready(c.Args[0]) && !ready(c.Args[1]) {
			return false
		}
	} else if (negated || IsTest(Indicator(goal))) && !ready(inputOf(goal)) {
		return false
	}
	return EveryVariable(goal, func(v Variable) bool {
		b.bound[v] = v != Anonymous
		return true
	})
}

func (b bindings) unbound(t Term) (first Variable, found bool) {
	b.reader.spend(Size(t, math.MaxInt))
	found = !EveryVariable(t, func(v Variable) bool {
		first = v
		return b.bound[v]
	})
	return first, found
}

// Size returns the number of subterms of t, itself included. It stops counting soon after limit.
func Size(t Term, limit int) int {
	n := 1
	for c, ok := t.(*Compound); ok && n <= limit; c, ok = c.Args[len(c.Args)-1].(*Compound) {
		for _, arg := range c.Args[:len(c.Args)-1] {
			n += Size(arg, limit-n)
		}
		n++
	}
	return n
}

func (r *reader) warnOfSingletons(clause Term) {
	counts := map[Variable]int{}
	countVariables(counts, clause)
	for _, place := range r.places {
		if v, ok := place.term.(Variable); ok && counts[v] == 1 && !strings.HasPrefix(string(v), "_") {
			delete(counts, v)
			r.warn(place.offset, "the variable %s occurs only once; write _ if any value will do, or '%[1]s' if it is a name", Brief(v))
		}
	}
}

// countVariables adds the occurrences of each named variable in t.
func countVariables(counts map[Variable]int, t Term) {
	EveryVariable(t, func(v Variable) bool {
		if v != Anonymous {
			counts[v]++
		}
		return true
	})
}
