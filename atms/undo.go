package atms

import "slices"

// An Undo has the methods of a TMS that state something. Each takes back one earlier call with
// the same arguments and Tag, so a caller who can repeat its calls need keep no handles.
// A method panics if no such call stands.
type Undo struct{ t *TMS }

// Undo returns the inverse of t.
func (t *TMS) Undo() Undo { return Undo{t} }

func (u Undo) retract(h Handle) Handle {
	u.t.Retract(h)
	return h
}

func (u Undo) node(name string) nodeID {
	n, known := u.t.Lookup(name)
	if !known {
		panic("atms: nothing to undo about " + name)
	}
	return n
}

// Key returns the key of a node that exists.
func (u Undo) Key(name string) Key { return u.node(name) }

// Assume undoes TMS.Assume.
func (u Undo) Assume(name string) Handle { return u.retract(handle(ofAssumption, u.node(name))) }

// Declare undoes TMS.Declare.
func (u Undo) Declare(name string) Handle { return u.retract(handle(ofDeclaration, u.node(name))) }

// Weigh undoes TMS.Weigh.
func (u Undo) Weigh(name string, probability float64) {
	t, n := u.t, u.node(name)
	rivals := t.rivals[n]
	if i := slices.Index(rivals, probability); i >= 0 {
		t.setRivals(n, slices.Delete(rivals, i, i+1))
	} else if t.links[n].weighed--; t.links[n].weighed == 0 {
		t.setRivals(n, nil)
		for _, p := range rivals {
			t.weigh(n, p)
		}
	}
	t.reassess(n)
}

// Complement undoes TMS.Complement.
func (u Undo) Complement(name, _ string) Handle {
	return u.retract(handle(ofDisjunction, u.t.links[u.node(name)].disjunctions[0]))
}

// Choose undoes TMS.Choose.
func (u Undo) Choose(alternatives ...[]string) Handle { return u.disjunction(u.t.choose(alternatives)) }

// OneOf undoes TMS.OneOf.
func (u Undo) OneOf(names ...string) Handle { return u.disjunction(u.t.oneOf(names)) }

func (u Undo) disjunction(d disjunction) Handle {
	t := u.t
	rarest := slices.MinFunc(slices.Collect(d.members()), func(m, n nodeID) int {
		return len(t.links[m].disjunctions) - len(t.links[n].disjunctions)
	})
	for _, id := range t.links[rarest].disjunctions {
		other := &t.disjunctions[id]
		if t.standings[id].tag == t.Tag && other.kind == d.kind && slices.EqualFunc(other.alternatives, d.alternatives, slices.Equal) {
			return u.retract(handle(ofDisjunction, id))
		}
	}
	panic("atms: no such disjunction to undo")
}

// RetractUses takes back each justification or contradiction that uses one of the nodes, and whose
// tag is accepted. accept is called once for each that it accepts.
func (t *TMS) RetractUses(nodes []Key, accept func(tag uint32) bool) {
	for _, n := range nodes {
		// Backwards, since the last use takes the place of one that goes.
		for i := len(t.links[n].uses) - 1; i >= 0; i-- {
			if r := t.links[n].uses[i].rule; accept(t.tagOf(r)) {
				t.removeRule(r)
			}
		}
	}
}

// RetractTagged is RetractUses for every justification and contradiction in the TMS.
func (t *TMS) RetractTagged(accept func(tag uint32) bool) {
	for id := range t.rules {
		if t.rules[id].body != nil && accept(t.tagOf(ruleID(id))) {
			t.removeRule(ruleID(id))
		}
	}
}

// Conclude undoes TMS.Conclude. It searches the shortest list that has the rule.
func (u Undo) Conclude(head Key, body []Key) Handle {
	t := u.t
	body = t.distinct(append(t.scratch[:0], body...))
	t.scratch = body
	matches := func(id ruleID) bool {
		r := &t.rules[id]
		return r.body != nil && t.tagOf(id) == t.Tag && len(r.body) == len(body) && int(r.need) == len(body) &&
			(r.head == head || head == Falsity && t.nodes[r.head].role == contradiction) &&
			!slices.ContainsFunc(r.body, func(n nodeID) bool { return !t.seen.has(n) })
	}
	var uses []use
	for i, n := range body {
		if i == 0 || len(t.links[n].uses) < len(uses) {
			uses = t.links[n].uses
		}
	}
	var candidates []ruleID
	switch {
	case head != Falsity && (len(body) == 0 || len(t.nodes[head].supports) <= len(uses)):
		candidates = t.nodes[head].supports
	case len(body) == 0:
		candidates = ids[ruleID](len(t.rules))
	default:
		for _, use := range uses {
			if matches(use.rule) {
				return u.retract(handle(ofRule, use.rule))
			}
		}
	}
	if i := slices.IndexFunc(candidates, matches); i >= 0 {
		return u.retract(handle(ofRule, candidates[i]))
	}
	panic("atms: no such justification to undo")
}
