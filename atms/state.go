package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/internal/large"
)

// A Handle identifies one call that stated something, for Retract. It survives Save and Load.
type Handle uint32

// A handle is an index above one of these.
const (
	ofRule Handle = iota
	ofDisjunction
	ofAssumption
	ofDeclaration
	kindBits = 2
)

func handle[ID ~uint32](kind Handle, id ID) Handle { return Handle(id)<<kindBits | kind }

func (h Handle) split() (kind Handle, id uint32) { return h & (1<<kindBits - 1), uint32(h >> kindBits) }

// Assume makes a node an assumption. It may be justified as well.
func (t *TMS) Assume(name string) Handle {
	n := t.Key(name)
	t.links[n].assumed++
	t.reassess(n)
	return handle(ofAssumption, n)
}

// Weigh gives an assumption a probability, until Undo takes it back.
// An assumption that has two different ones has none that a query can use.
func (t *TMS) Weigh(name string, probability float64) {
	n := t.Key(name)
	t.weigh(n, probability)
	t.reassess(n)
}

func (t *TMS) weigh(n nodeID, probability float64) {
	if t.links[n].weighed > 0 && t.nodes[n].probability != probability {
		t.setRivals(n, append(t.rivals[n], probability))
		return
	}
	t.links[n].weighed++
	t.nodes[n].probability = probability
}

func (t *TMS) setRivals(n nodeID, rivals []float64) {
	if t.rivals[n], t.nodes[n].disputed = rivals, len(rivals) > 0; len(rivals) == 0 {
		delete(t.rivals, n)
	}
}

// Declare makes a node known without saying that it ever holds.
func (t *TMS) Declare(name string) Handle {
	n := t.Key(name)
	t.links[n].declared++
	t.reassess(n)
	return handle(ofDeclaration, n)
}

// Justify says that head holds wherever all of the body does. With no body, head is a premise.
func (t *TMS) Justify(head string, body ...string) Handle {
	return t.Conclude(t.Key(head), t.allNamed(body))
}

// Contradict says that the nodes cannot all hold.
func (t *TMS) Contradict(body ...string) Handle { return t.Conclude(Falsity, t.allNamed(body)) }

// exclusionTag keeps the rule that excludes the members of a disjunction apart from any stated one.
const exclusionTag = ^uint32(0)

// Falsity is the head of a contradiction.
const Falsity = noNode

// Conclude is Justify or Contradict for nodes known by key.
func (t *TMS) Conclude(head Key, body []Key) Handle {
	t.scratch = t.distinct(append(t.scratch[:0], body...))
	return handle(ofRule, t.addRule(rule{head, uint32(len(t.scratch)), t.scratch}, t.Tag))
}

// Choose says that all the nodes of at least one alternative are assumed, and makes them
// assumptions. It panics if there is no alternative, or one is empty.
func (t *TMS) Choose(alternatives ...[]string) Handle {
	return t.addDisjunction(t.choose(alternatives))
}

func (t *TMS) choose(alternatives [][]string) disjunction {
	d := disjunction{kind: atLeastOne}
	for _, alternative := range alternatives {
		d.alternatives = append(d.alternatives, t.distinct(t.allNamed(alternative)))
	}
	return d
}

// OneOf says that exactly one of the nodes holds, and makes them assumptions. For probabilities
// it is a single draw. It panics if there is no node.
func (t *TMS) OneOf(names ...string) Handle { return t.addDisjunction(t.oneOf(names)) }

func (t *TMS) oneOf(names []string) disjunction {
	return disjunction{slices.Collect(slices.Chunk(t.distinct(t.allNamed(names)), 1)), exactlyOne}
}

// Complement makes negation the assumption that the assumption name is false: exactly one of them
// holds, and the probability of the one gives that of the other. It panics if either already has
// another complement.
func (t *TMS) Complement(name, negation string) Handle {
	a, not := t.Key(name), t.Key(negation)
	if d, ok := t.complementOf(a); ok && a != not && t.disjunctions[d].alternatives[1][0] == not {
		t.standings[d].stated++
		t.tables.disjunctions.Touch(uint32(d))
		return handle(ofDisjunction, d)
	}
	for _, n := range [...]nodeID{a, not} {
		if _, taken := t.complementOf(n); taken || a == not {
			panic("atms: " + t.nodes[n].name + " already has a complement")
		}
	}
	return t.addDisjunction(disjunction{[][]nodeID{{a}, {not}}, complement})
}

// Retract undoes the call that returned h. Each call can be undone once.
func (t *TMS) Retract(h Handle) {
	kind, id := h.split()
	switch kind {
	case ofRule:
		t.removeRule(ruleID(id))
		return
	case ofDisjunction:
		t.removeDisjunction(disjunctionID(id))
		return
	case ofAssumption:
		t.links[id].assumed--
	case ofDeclaration:
		t.links[id].declared--
	}
	t.reassess(nodeID(id))
}

// reassess follows up a change in a node's links.
func (t *TMS) reassess(id nodeID) {
	n, l := &t.nodes[id], &t.links[id]
	t.tables.nodes.Touch(uint32(id))
	n.weighed = l.weighed > 0
	if assumed := l.assumed > 0 || len(l.disjunctions) > 0; assumed != n.assumed {
		t.outdate(id)
		t.dropVariable(id)
		if n.assumed = assumed; assumed {
			t.assumptions++
		} else {
			t.assumptions--
		}
	}
	t.assumptionChanged(id)
	t.release(id)
}

func (t *TMS) addDisjunction(d disjunction) Handle {
	if len(d.alternatives) == 0 || slices.ContainsFunc(d.alternatives, func(a []nodeID) bool { return len(a) == 0 }) {
		panic("atms: an empty disjunction or alternative")
	}
	id := take(&t.free.disjunctions, len(t.disjunctions))
	for n := range d.members() {
		t.choiceChanged(n)
	}
	t.linkDisjunction(id, d, standing{tag: t.Tag, stated: 1, region: noNode})
	for n := range d.members() {
		if d.kind != complement {
			t.links[n].assumed++
		}
		t.reassess(n)
	}
	if d.kind != atLeastOne {
		t.standings[id].exclusion = t.addRule(rule{Falsity, 2, slices.Collect(d.members())}, exclusionTag)
	}
	t.loosen(id)
	return handle(ofDisjunction, id)
}

func (t *TMS) linkDisjunction(id disjunctionID, d disjunction, s standing) {
	t.disjunctions, t.standings = large.Reach(t.disjunctions, id), large.Reach(t.standings, id)
	t.disjunctions[id], t.standings[id] = d, s
	for n := range d.members() {
		ds := append(t.links[n].disjunctions, id)
		if d.kind == complement {
			ds[0], ds[len(ds)-1] = id, ds[0]
		}
		t.links[n].disjunctions = ds
	}
}

func (t *TMS) removeDisjunction(id disjunctionID) {
	t.tables.disjunctions.Touch(uint32(id))
	if t.standings[id].stated--; t.standings[id].stated > 0 {
		return
	}
	d := t.disjunctions[id]
	t.dissolve(t.standings[id].region)
	t.loose.remove(id)
	if d.kind != atLeastOne {
		t.removeRule(t.standings[id].exclusion)
	}
	t.disjunctions[id] = disjunction{}
	t.free.disjunctions = append(t.free.disjunctions, id)
	for n := range d.members() {
		l := &t.links[n]
		i := slices.Index(l.disjunctions, id)
		l.disjunctions = slices.Delete(l.disjunctions, i, i+1)
		if d.kind != complement {
			l.assumed--
		}
		t.choiceChanged(n)
		t.reassess(n)
	}
}
