package atms

import (
	"maps"
	"slices"
)

// changes notes where a TMS has been edited, by structure alone, since labels may be stale.
type changes struct {
	edited     set[nodeID]     // their own rules or standing as assumptions changed
	unlinked   set[nodeID]     // they were in the body of a rule that went, or in a disjunction that came or went
	freed      map[string]bool // by name
	constraint bool            // a contradiction or disjunction came or went
	consistent Truth           // whether the empty environment was last known to be
}

// Track starts to note changes for Touched.
func (t *TMS) Track() { t.tracked = &changes{consistent: t.knownConsistency()} }

// knownConsistency returns Holds or Inconsistent, or DoesNotHold if it is hard to tell.
func (t *TMS) knownConsistency() Truth {
	switch t.catchUpPausing(nil, nil); {
	case !t.nogoodsKnown():
		return DoesNotHold
	case len(t.nogoodsOn(noVariable)) > 0:
		return Inconsistent
	}
	return Holds
}

func (c *changes) edit(n nodeID, of *node) {
	if c != nil && of.role != region {
		c.edited.add(n)
		c.constraint = c.constraint || of.role == contradiction
	}
}

func (c *changes) unlink(n nodeID, fromDisjunction bool) {
	if c != nil {
		c.unlinked.add(n)
		c.constraint = c.constraint || fromDisjunction
	}
}

func (c *changes) free(of *node) {
	if c != nil && of.role == datum {
		if c.freed == nil {
			c.freed = map[string]bool{}
		}
		c.freed[of.name] = true
	}
}

// Touched returns the sorted names of all the nodes whose labels may have changed since Track or
// the last call, and whether the nogoods may have. It costs as much as the changes reach.
func (t *TMS) Touched() (names []string, nogoods bool) {
	c := t.tracked
	t.tracked = &changes{consistent: c.consistent}
	reached := &t.seen
	reached.clear()
	reached.addAll(c.edited.sorted())
	t.spreadDown(reached, 0)
	constraints := slices.DeleteFunc(slices.Clone(reached.members), func(n nodeID) bool { return t.nodes[n].role != contradiction })
	touched := slices.Clone(reached.members)
	if nogoods = c.constraint || len(constraints) > 0; nogoods {
		now := t.knownConsistency()
		if t.tracked.consistent = now; now != c.consistent || now == DoesNotHold {
			touched = t.where(isDatum)
		} else {
			touched = append(touched, t.filteredBy(append(constraints, c.unlinked.sorted()...))...)
		}
	}
	names = slices.Collect(maps.Keys(c.freed))
	for _, n := range touched {
		if t.nodes[n].role == datum {
			names = append(names, t.nodes[n].name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nogoods
}

// spreadDown adds what is downstream of the members from an index on.
func (t *TMS) spreadDown(nodes *nodeSet, from int) {
	for i := from; i < len(nodes.members); i++ {
		for _, u := range t.links[nodes.members[i]].uses {
			nodes.add(t.rules[u.rule].head)
		}
	}
}

// filteredBy returns the nodes whose labels can feel a change of the nogoods upstream of the roots:
// those that rest on one of their assumptions, or on one that a disjunction ties to them.
func (t *TMS) filteredBy(roots []nodeID) []nodeID {
	up, tied, down := &t.seen, &t.spare[0], &t.spare[1]
	up.clear()
	tied.clear()
	down.clear()
	var disjunctions set[disjunctionID]
	up.addAll(roots)
	for i := 0; i < len(up.members); i++ {
		n := up.members[i]
		for m := range t.antecedents(n) {
			up.add(m)
		}
		if t.nodes[n].assumed {
			down.add(n)
		}
		for _, d := range t.links[n].disjunctions {
			if _, known := disjunctions[d]; !known {
				disjunctions.add(d)
				up.addAll(slices.Collect(t.disjunctions[d].members()))
			}
		}
		if from := len(tied.members); t.nodes[n].assumed && tied.add(n) {
			t.spreadDown(tied, from)
			for _, m := range tied.members[from:] {
				if t.nodes[m].role == contradiction && t.restsOnDisjunction(m) {
					up.add(m)
				}
			}
		}
	}
	t.spreadDown(down, 0)
	return down.members
}

// restsOnDisjunction reports whether a member of a disjunction is upstream of a contradiction.
// Φ then carries the contradiction's other assumptions into the labels around that disjunction.
func (t *TMS) restsOnDisjunction(contradiction nodeID) bool {
	var visited set[nodeID]
	for open := []nodeID{contradiction}; len(open) > 0; open = open[1:] {
		if len(t.links[open[0]].disjunctions) > 0 {
			return true
		}
		for m := range t.antecedents(open[0]) {
			if _, known := visited[m]; !known {
				visited.add(m)
				open = append(open, m)
			}
		}
	}
	return false
}
