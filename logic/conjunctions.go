package logic

import (
	"errors"
	"fmt"
	"slices"
)

var errTooManyBranches = fmt.Errorf(
	`multiplying out the ";" in this body would add more than the limit of %d goals; give each disjunction a node of its own`,
	MaxExpansion)

// Conjunctions works out the ";", true, fail, false and comparisons of a ground, canonical
// statement. Each result is a set of nodes that is enough for the body; there is none if the body
// cannot hold. An error says that some arithmetic is undefined: the branches that need it are left
// out, and the results are valid for the rest.
func (s Statement) Conjunctions() ([][]Term, error) {
	if every(s.Body, isNodeGoal) {
		return [][]Term{s.Body}, nil
	}
	if err := checkExpansion(s.Body); err != nil {
		return nil, err
	}
	var e expander
	return canonicalAlternatives(e.conjunction(s.Body)), e.err
}

// Branches multiplies out the ";" of a canonical body, and leaves its tests undecided.
func (s Statement) Branches() [][]Term {
	e := expander{keepTests: true}
	return e.conjunction(s.Body)
}

func isNodeGoal(t Term) bool { return isSimpleGoal(t) && !IsTest(Indicator(t)) }

// An expander multiplies out a body.
type expander struct {
	keepTests bool  // and treat them as nodes, because they have variables
	err       error // the first, unless a later one is about a limit
}

func (e *expander) conjunction(goals []Term) [][]Term {
	var common []Term
	var factors [][][]Term
	possible := true
	for _, goal := range goals {
		if isNodeGoal(goal) || e.keepTests && isSimpleGoal(goal) {
			common = append(common, goal)
			continue
		}
		switch ways := e.goal(goal); len(ways) {
		case 0:
			possible = false
		case 1:
			common = append(common, ways[0]...)
		default:
			factors = append(factors, ways)
		}
	}
	if !possible {
		return nil
	}
	product := [][]Term{common}
	for _, ways := range factors {
		product = multiply(product, ways)
	}
	return product
}

// goal returns the ways in which a disjunction or a test holds.
func (e *expander) goal(goal Term) [][]Term {
	if _, ok := binary(goal, ";"); ok {
		var ways [][]Term
		for _, branch := range appendRun(nil, goal, ";") {
			ways = append(ways, e.conjunction(appendRun(nil, branch, ","))...)
		}
		return ways
	}
	passed, err := Test(goal)
	if err != nil && (e.err == nil || errors.Is(err, ErrTooLarge) && !errors.Is(e.err, ErrTooLarge)) {
		e.err = fmt.Errorf("cannot evaluate %s: %w", Brief(goal), err)
	}
	if !passed {
		return nil
	}
	return [][]Term{nil}
}

func multiply(left, right [][]Term) [][]Term {
	product := make([][]Term, 0, len(left)*len(right))
	for _, a := range left {
		for _, b := range right {
			product = append(product, slices.Concat(a, b))
		}
	}
	return product
}

// checkExpansion refuses a canonical body that would grow too much by being multiplied out.
func checkExpansion(goals []Term) error {
	if size := measureConjunction(goals); size.goals-size.written > MaxExpansion {
		return errTooManyBranches
	}
	return nil
}

// countless is past every limit. Counts stop there, so that they stay finite.
const countless = 1e15

// An expansion is the size of a body.
type expansion struct {
	conjunctions, goals float64 // once multiplied out
	written             float64 // goals before
}

func measureConjunction(goals []Term) expansion {
	total := expansion{conjunctions: 1}
	for _, goal := range goals {
		size := measureGoal(goal)
		total.goals = min(total.goals*size.conjunctions+size.goals*total.conjunctions, countless)
		total.conjunctions = min(total.conjunctions*size.conjunctions, countless)
		total.written += size.written
	}
	return total
}

func measureGoal(goal Term) expansion {
	if _, ok := binary(goal, ";"); !ok {
		return expansion{1, 1, 1}
	}
	var total expansion
	for _, branch := range appendRun(nil, goal, ";") {
		size := measureConjunction(appendRun(nil, branch, ","))
		total = expansion{total.conjunctions + size.conjunctions, total.goals + size.goals, total.written + size.written}
	}
	return total
}
