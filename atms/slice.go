package atms

import "slices"

// extract copies the kept nodes, numbered as in keep, and the listed disjunctions. rewrite turns
// each rule of those nodes into the rule to copy, whose body must be kept, or drops it.
func (g *network) extract(keep *nodeSet, disjunctions []disjunctionID, rewrite func(ruleID) (rule, bool)) *network {
	part := &network{nodes: make([]node, len(keep.members))}
	var bodies []nodeID
	renumber := func(nodes []nodeID) []nodeID {
		if len(nodes) > cap(bodies)-len(bodies) {
			bodies = make([]nodeID, 0, len(nodes)+len(part.nodes))
		}
		for _, n := range nodes {
			bodies = append(bodies, keep.index(n))
		}
		return bodies[len(bodies)-len(nodes) : len(bodies) : len(bodies)]
	}
	var supports []ruleID
	for i, n := range keep.members {
		first := len(supports)
		for _, id := range g.nodes[n].supports {
			if r, ok := rewrite(id); ok {
				supports = append(supports, ruleID(len(part.rules)))
				part.rules = append(part.rules, rule{nodeID(i), r.need, renumber(r.body)})
			}
		}
		part.nodes[i] = g.nodes[n]
		part.nodes[i].supports = supports[first:len(supports):len(supports)]
	}
	for _, id := range disjunctions {
		d := disjunction{kind: g.disjunctions[id].kind}
		for _, alternative := range g.disjunctions[id].alternatives {
			d.alternatives = append(d.alternatives, renumber(alternative))
		}
		part.disjunctions = append(part.disjunctions, d)
	}
	return part
}

// A slice is a copy of all that can bear on some nodes.
type slice struct {
	*network
	roots              []nodeID        // those nodes, in the copy
	sourceRules        []ruleID        // what each rule is a copy of
	sourceDisjunctions []disjunctionID // likewise
}

// slice copies the cones of the roots, with every contradiction and disjunction that is connected
// to them, or that is stale and so might be.
func (t *TMS) slice(roots []nodeID) slice {
	keep := &t.seen
	keep.clear()
	var disjunctions set[disjunctionID]
	addDisjunction := func(d disjunctionID) {
		if _, known := disjunctions[d]; !known {
			disjunctions.add(d)
			for n := range t.disjunctions[d].members() {
				keep.add(n)
			}
			if t.disjunctions[d].kind != atLeastOne {
				keep.add(t.rules[t.standings[d].exclusion].head)
			}
		}
	}
	keep.addAll(roots)
	keep.addAll(t.staleContradictions.sorted())
	for _, d := range t.loose.sorted() {
		addDisjunction(d)
	}
	for _, c := range t.nogoodsOn(noVariable) {
		if t.nodes[c].role == region {
			addDisjunction(t.regions[c][0])
		} else {
			keep.add(c)
		}
	}
	for i := 0; i < len(keep.members); i++ {
		n := keep.members[i]
		for m := range t.antecedents(n) {
			keep.add(m)
		}
		for _, d := range t.links[n].disjunctions {
			addDisjunction(d)
		}
		if v := t.states[n].variable; v != noVariable {
			for _, c := range t.nogoodsOn(v) {
				if t.nodes[c].role == contradiction {
					keep.add(c)
				}
			}
		}
	}
	s := slice{sourceDisjunctions: disjunctions.sorted(), roots: keep.indexes(roots)}
	s.network = t.extract(keep, s.sourceDisjunctions, func(r ruleID) (rule, bool) {
		s.sourceRules = append(s.sourceRules, r)
		return t.unchanged(r)
	})
	return s
}

// newNode and justify extend a query's own copy.
func (g *network) newNode() nodeID {
	g.nodes = append(g.nodes, node{role: datum})
	return nodeID(len(g.nodes) - 1)
}

func (g *network) justify(head nodeID, body ...nodeID) {
	g.nodes[head].supports = append(slices.Clip(g.nodes[head].supports), ruleID(len(g.rules)))
	g.rules = append(g.rules, rule{head, uint32(len(body)), body})
}

func (g *network) unchanged(r ruleID) (rule, bool) { return g.rules[r], true }

// constraints returns the roots of a slice that has every contradiction and disjunction.
func (t *TMS) constraints() []nodeID {
	roots := t.where(isContradiction)
	for i := range t.disjunctions {
		roots = slices.AppendSeq(roots, t.disjunctions[i].members())
	}
	return roots
}
