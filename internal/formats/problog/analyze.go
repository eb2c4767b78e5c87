package problog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/logic/ground"
)

// A level says how much of a predicate's work must be done here. It is at least that of its callees.
type level uint8

const (
	open level = iota // its clauses stay rules
	// Likewise, but an instance can be an error. A knowledge base would warn and leave that one out,
	// so those that the queries reach are tried here first.
	fallible
	closed // it is ground here
)

// analyze refuses goals that are not supported, and classifies the predicates.
func (p *program) analyze() error {
	for _, c := range p.clauses {
		p.link(c)
	}
	callers := func(d *definition) []*definition { return d.callers }
	p.spread(callers, func(from, to *definition) bool {
		changed := from.level > to.level || from.uncertain && !to.uncertain
		to.level, to.uncertain = max(to.level, from.level), to.uncertain || from.uncertain
		return changed
	})
	for _, c := range slices.Concat(p.clauses, p.requests) {
		var err error
		ground.EachGoal(c.body, func(goal logic.Term) { err = cmp.Or(err, p.checkGoal(goal)) })
		if err != nil {
			return c.pos.Errorf("%v", err)
		}
	}
	for _, d := range p.order {
		if builtins[d.predicate].inLists && p.usesLists {
			return d.cases[0].pos.Errorf("%s is defined both here and in library(lists)", d.predicate)
		}
	}
	return nil
}

// spread passes something along edges until nothing changes.
func (p *program) spread(edges func(*definition) []*definition, pass func(from, to *definition) (changed bool)) {
	for stack := slices.Clone(p.order); len(stack) > 0; {
		from := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, to := range edges(from) {
			if pass(from, to) {
				stack = append(stack, to)
			}
		}
	}
}

func callees(d *definition) []*definition { return d.callees }

// link records what a clause's heads depend on. The heads of a disjunction depend on each other.
func (p *program) link(c *clause) {
	first := p.definitionOf(c.heads[0])
	first.level, first.uncertain = max(first.level, p.levelOf(c)), first.uncertain || c.weights != nil
	connect := func(caller, callee *definition) {
		if callee != nil && callee != caller {
			caller.callees, callee.callers = append(caller.callees, callee), append(callee.callers, caller)
		}
	}
	for _, head := range c.heads[1:] {
		connect(first, p.definitionOf(head))
		connect(p.definitionOf(head), first)
	}
	ground.EachGoal(c.body, func(goal logic.Term) { connect(first, p.definitionOf(positive(goal))) })
}

func positive(literal logic.Term) logic.Term {
	if atom, negated := logic.Negated(literal); negated {
		return atom
	}
	return literal
}

func (p *program) checkGoal(literal logic.Term) error {
	goal := positive(literal)
	predicate := ground.PredicateOf(goal)
	_, isVariable := goal.(logic.Variable)
	switch builtin, isBuiltin := builtins[predicate]; {
	case isVariable:
		return fmt.Errorf("a variable as a goal, here %s, is not supported", goal)
	case logic.IsTest(logic.Indicator(goal)):
		return nil
	case goal != literal && (p.definitionOf(goal) != nil || isBuiltin || !logic.IsNode(goal)):
		return p.checkNegation(goal)
	case p.definitionOf(goal) != nil:
		return nil
	case !isBuiltin:
		return fmt.Errorf("%s has no clause, and is not a supported built-in", predicate)
	case builtin.inLists && !p.usesLists:
		return fmt.Errorf(`%s has no clause; it needs ":- use_module(library(lists))."`, predicate)
	}
	return nil
}

func (p *program) checkNegation(goal logic.Term) error {
	d := p.definitionOf(goal)
	if d == nil || !d.uncertain || slices.ContainsFunc(d.candidates(goal), func(c caseOf) bool {
		return (len(c.weights) != 1 || p.isUncertain(c.body)) && logic.Unifiable(goal, c.head())
	}) {
		return errNegation(goal)
	}
	return nil
}

func errNegation(goal logic.Term) error {
	return fmt.Errorf(`\+ %s is not supported: \+ needs an atom whose only clause is a probabilistic fact`, logic.Brief(goal))
}

func (p *program) isUncertain(body []logic.Term) (uncertain bool) {
	ground.EachGoal(body, func(goal logic.Term) {
		d := p.definitionOf(positive(goal))
		uncertain = uncertain || d != nil && d.uncertain
	})
	return uncertain
}

// levelOf judges a clause by itself. To stay a rule it must build no terms, so that it grounds to an
// end, and bind each variable before any test of it, so that the order of its goals is of no account.
func (p *program) levelOf(c *clause) level {
	bound := variables{}
	l := p.levelOfGoals(c.body, bound)
	needed := c.heads
	if c.weights != nil {
		needed = c.variables
	}
	if !bound.cover(needed...) || slices.ContainsFunc(c.heads, hasNested) || slices.ContainsFunc(c.weights, isCompound) {
		return closed
	}
	if !allGround(c.weights) {
		return max(l, fallible)
	}
	return l
}

func (p *program) levelOfGoals(goals []logic.Term, bound variables) (l level) {
	for _, goal := range goals {
		l = max(l, p.levelOfGoal(goal, bound))
	}
	return l
}

func (p *program) levelOfGoal(goal logic.Term, bound variables) level {
	name, arity := logic.Indicator(goal)
	args := logic.Arguments(goal)
	switch {
	case name == "," && arity == 2:
		return p.levelOfGoals(logic.Run(goal, ","), bound)
	case name == ";" && arity == 2:
		return p.levelOfBranches(logic.Run(goal, ";"), bound)
	case p.definitionOf(goal) != nil, name == "=" && arity == 2 && !hasNested(goal) && (bound.cover(args[0]) || bound.cover(args[1])):
		logic.EveryVariable(goal, func(v logic.Variable) bool { bound[v] = true; return true })
		return open
	case !logic.IsTest(name, arity) || name == "is" || !bound.cover(goal):
		return closed
	case !comparesNumbers(name):
		return open
	case slices.ContainsFunc(args, isCompound):
		return closed // ProbLog's arithmetic is not quite the script language's
	}
	return fallible
}

// levelOfBranches binds the variables that every branch binds.
func (p *program) levelOfBranches(branches []logic.Term, bound variables) (l level) {
	var common variables
	for _, branch := range branches {
		here := maps.Clone(bound)
		l = max(l, p.levelOfGoal(branch, here))
		if common == nil {
			common = here
		}
		maps.DeleteFunc(common, func(v logic.Variable, _ bool) bool { return !here[v] })
	}
	maps.Copy(bound, common)
	return l
}

type variables map[logic.Variable]bool

func (bound variables) cover(terms ...logic.Term) bool {
	return !slices.ContainsFunc(terms, func(t logic.Term) bool {
		return !logic.EveryVariable(t, func(v logic.Variable) bool { return bound[v] })
	})
}

func isCompound(t logic.Term) bool { return logic.Arguments(t) != nil }

func hasNested(t logic.Term) bool {
	return slices.ContainsFunc(logic.Arguments(t), func(arg logic.Term) bool { return isCompound(arg) && !logic.Ground(arg) })
}

// sealed returns the predicates whose atoms were counted on: here, or through their shadows.
func (p *program) sealed() map[ground.Predicate]bool {
	sealed := map[ground.Predicate]bool{}
	p.spread(callees, func(from, to *definition) bool {
		changed := (from.level == closed || sealed[from.predicate]) && !sealed[to.predicate]
		if changed {
			sealed[to.predicate] = true
		}
		return changed
	})
	for _, d := range p.order {
		if d.shadowed || d.level == closed {
			sealed[d.predicate] = true
		}
	}
	return sealed
}
