package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// A Shortfall says what an environment lacks for a node to hold.
type Shortfall struct {
	Truth Truth // of the node in the environment
	// Additions are the minimal sets of assumptions with which the environment stays consistent and
	// the node holds.
	Additions Sets

	// Hopeless means that the environment is consistent, and there is no addition of any size.
	// The other fields then say why.
	Hopeless    bool
	Blocked     []Blocked // the smallest first
	MoreBlocked bool      // than were asked for
	Lacks       []Lack    // by name; only if nothing is blocked
}

// Blocked is a minimal addition that would derive the node, with a nogood that it completes.
type Blocked struct{ Add, Nogood []string }

// A Lack is a node that no assumptions derive, and that the justifications on the way need.
type Lack struct {
	Node      string
	Undefined bool // nothing assumes, concludes or declares it
}

// WhyNot asks what keeps a node from holding in an environment. It gives additions of at most k
// members, or else up to so many of the ways that are blocked.
func (t *TMS) WhyNot(name string, env []string, k, ways int) Query[Shortfall] {
	assumptions, err := t.environment(slices.Compact(slices.Sorted(slices.Values(env))))
	if err != nil {
		return failed[Shortfall](err)
	}
	t.catchUp(nil)
	roots := append(assumptions, t.known([]string{name})...)
	s, declared := t.slice(roots), map[string]bool{}
	for _, n := range s.where(isBare) {
		declared[s.nodes[n].name] = t.About(s.nodes[n].name).Defined
	}
	if len(roots) == len(assumptions) {
		s.roots = append(s.roots, s.newNode())
	}
	given, goal := s.roots[:len(assumptions)], s.roots[len(assumptions)]
	return query(func(b *labels.Budget) Shortfall {
		o := newOracle(s.network, given, b)
		switch {
		case !o.satisfiable():
			return Shortfall{Truth: Inconsistent, Additions: noSets}
		case o.entails(goal):
			return Shortfall{Truth: Holds, Additions: constant(labels.Always)}
		}
		there := s.withPremises(given)
		short := Shortfall{Additions: t.memo.labelsIn(there, []nodeID{goal}, k, b)[0]}
		if !short.Additions.Empty() || k != Unbounded && there.somewhere([]nodeID{goal}, b)[0] {
			return short
		}
		short.Hopeless = true
		plain := t.memo.labelsIn(there.unconstrained(goal), []nodeID{0}, Unbounded, b)[0]
		if plain.Empty() {
			short.Lacks = s.lacks(goal, declared)
		} else {
			short.Blocked, short.MoreBlocked = s.blocked(plain, s.namesOf(given), ways, b)
		}
		return short
	})
}

func isBare(n *node) bool { return n.role == datum && !n.assumed && len(n.supports) == 0 }

// withPremises returns a copy of the network in which some nodes hold outright.
func (g *network) withPremises(nodes []nodeID) *network {
	changed := &network{slices.Clone(g.nodes), slices.Clip(g.rules), g.disjunctions}
	for _, n := range nodes {
		changed.justify(n)
	}
	return changed
}

// unconstrained returns the cone of a node, which is the first in it.
func (g *network) unconstrained(n nodeID) *network { return g.extract(g.cone(n), nil, g.unchanged) }

// blocked finds a nogood for each of the first so many ways, which are all inconsistent with env.
func (g *network) blocked(ways Sets, env []string, first int, b *labels.Budget) (blocked []Blocked, more bool) {
	o, byName := newOracle(g, nil, b), g.assumptionsByName()
	for way := range ways.diagram.Sets(b, labels.Order{Compare: ways.compare}, first+1) {
		if len(blocked) == first {
			return blocked, true
		}
		add := mapped(way, ways.name)
		members := mapped(slices.Sorted(slices.Values(slices.Concat(env, add))), func(name string) nodeID { return byName[name] })
		blocked = append(blocked, Blocked{add, g.sortedNames(o.conflict(nil, members))})
	}
	return blocked, false
}

// conflict returns a minimal part of the candidates that is inconsistent with kept, as all of them
// are. Halving them, as in Junker's QuickXplain, takes few tests where the part is small.
func (o *oracle) conflict(kept, candidates []nodeID) []nodeID {
	if !o.allows(kept) {
		return nil
	}
	if len(candidates) == 1 {
		return candidates
	}
	early, late := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	late = o.conflict(slices.Concat(kept, early), late)
	return slices.Concat(o.conflict(slices.Concat(kept, late), early), late)
}

// lacks follows the justifications of a node that nothing derives down to the nodes that have none.
// If they only go round in circles, it returns all the nodes on the way.
func (g *network) lacks(goal nodeID, declared map[string]bool) (lacks []Lack) {
	everything := newChainer(g, nil)
	everything.assume(g.where(isAssumption)...)
	var met nodeSet
	met.add(goal)
	for i := 0; i < len(met.members); i++ {
		for m := range g.antecedents(met.members[i]) {
			if !everything.holds(m) {
				met.add(m)
			}
		}
	}
	missing := met.members[1:]
	if bare := slices.DeleteFunc(slices.Clone(missing), func(n nodeID) bool { return !isBare(&g.nodes[n]) }); len(bare) > 0 {
		missing = bare
	}
	slices.SortFunc(missing, g.byName)
	for _, n := range missing {
		lacks = append(lacks, Lack{g.nodes[n].name, isBare(&g.nodes[n]) && !declared[g.nodes[n].name]})
	}
	return lacks
}
