package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// A Truth is the standing of a node in an environment.
type Truth uint8

// A node that does not hold need not be refuted: the environment only fails to support it.
const (
	DoesNotHold Truth = iota
	Holds
	Inconsistent // the environment is
)

// inEnvironment makes a query of an oracle for env, over a slice that has the nodes.
func inEnvironment[T any](t *TMS, env []string, nodes []nodeID, answer func(o *oracle, nodes []nodeID) T) Query[T] {
	assumptions, err := t.environment(env)
	if err != nil {
		return failed[T](err)
	}
	t.catchUpPausing(nil, nil) // fresh nogoods keep the slice small
	s := t.slice(append(assumptions, nodes...))
	return query(func(b *labels.Budget) T {
		return answer(newOracle(s.network, s.roots[:len(env)], b), slices.Clone(s.roots[len(env):]))
	})
}

// Consistent asks whether an environment is consistent.
func (t *TMS) Consistent(env []string) Query[bool] {
	if len(env) == 0 && t.nogoodsKnown() {
		consistent := len(t.nogoodsOn(noVariable)) == 0
		return query(func(*labels.Budget) bool { return consistent })
	}
	return inEnvironment(t, env, nil, func(o *oracle, _ []nodeID) bool { return o.satisfiable() })
}

// Holds asks whether each of some nodes holds in an environment.
func (t *TMS) Holds(names, env []string) Query[[]Truth] {
	names = slices.Clone(names)
	return inEnvironment(t, env, t.known(names), func(o *oracle, nodes []nodeID) []Truth {
		if !o.satisfiable() {
			return slices.Repeat([]Truth{Inconsistent}, len(names))
		}
		truths, holding := make([]Truth, len(names)), o.sortedNames(o.entailed(nodes))
		for i, name := range names {
			if _, found := slices.BinarySearch(holding, name); found {
				truths[i] = Holds
			}
		}
		return truths
	})
}

// Context asks for every node that holds in a consistent environment, sorted.
func (t *TMS) Context(env []string) Query[[]string] {
	return inEnvironment(t, env, t.where(isDatum), func(o *oracle, nodes []nodeID) []string {
		o.requireConsistent()
		return o.sortedNames(o.entailed(nodes))
	})
}

// Excluded asks for each assumption that would make a consistent environment inconsistent, sorted.
func (t *TMS) Excluded(env []string) Query[[]string] {
	return inEnvironment(t, env, t.where(isAssumption), func(o *oracle, nodes []nodeID) []string {
		o.requireConsistent()
		return o.sortedNames(o.refuted(nodes))
	})
}

func (g *network) sortedNames(nodes []nodeID) []string {
	names := g.namesOf(nodes)
	slices.Sort(names)
	return names
}

func (o *oracle) requireConsistent() {
	if !o.satisfiable() {
		o.budget.Stop(ErrInconsistent)
	}
}
