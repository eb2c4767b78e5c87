package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// choiceChanged is called while a node is out of the disjunction that it joins or leaves.
func (t *TMS) choiceChanged(n nodeID) {
	if len(t.links[n].disjunctions) == 0 {
		t.outdate(n) // what is downstream opens or shuts
	}
	t.dissolveAt(n)
	t.tracked.unlink(n, true)
}

func (t *TMS) loosen(d disjunctionID) {
	t.standings[d].region = noNode
	t.tables.disjunctions.Touch(uint32(d))
	t.loose.add(d)
	t.loosened = true
	t.changes++
}

// dissolve breaks up a region, unless id is noNode.
func (t *TMS) dissolve(id nodeID) {
	if id == noNode {
		return
	}
	for _, d := range t.regions[id] {
		t.loosen(d)
	}
	delete(t.regions, id)
	t.support.gained = append(t.support.gained, t.pruned[id].sorted()...) // Viable blocked them
	delete(t.pruned, id)
	t.withdraw(id)
	t.setFlags(id, 0)
	t.release(id)
}

// dissolveAt breaks up the region of an assumption's disjunctions, which all have the same one.
func (t *TMS) dissolveAt(n nodeID) {
	if ds := t.links[n].disjunctions; len(ds) > 0 {
		t.dissolve(t.standings[ds[0]].region)
	}
}

func (t *TMS) dissolveOn(vars []labels.Var) {
	for _, v := range vars {
		if v != noVariable && len(t.regions) > 0 {
			t.dissolveAt(t.owner(v))
		}
	}
}

// formRegions puts every loose disjunction in a region, once all contradictions are fresh.
func (s *settler) formRegions() {
	if len(s.staleContradictions) > 0 {
		return
	}
	var formed []nodeID // the members of the new regions
	defer func() { s.reopen(formed) }()
	for _, d := range s.loose.sorted() {
		if s.standings[d].region != noNode {
			continue
		}
		disjunctions, contradictions := s.explore(d)
		members := slices.Clone(s.seen.members)
		var closed labels.Family
		var keys []labels.Var
		s.piece(len(members)+len(contradictions), func() {
			closed = s.phi(s.sumOf(contradictions), disjunctions)
			keys = s.keys(closed)
		})
		id := s.newNode(node{role: region})
		s.plain[id], s.regions[id] = closed, disjunctions
		s.setFlags(id, isFresh)
		s.index(id, keys)
		for _, d := range disjunctions {
			s.standings[d].region = id
			s.loose.remove(d)
			s.tables.disjunctions.Touch(uint32(d))
		}
		formed = append(formed, members...)
	}
}

// explore finds the region of a loose disjunction, and leaves its assumptions in seen.
func (s *settler) explore(start disjunctionID) ([]disjunctionID, []nodeID) {
	var disjunctions set[disjunctionID]
	var contradictions set[nodeID]
	s.seen.clear()
	s.seen.add(s.disjunctions[start].alternatives[0][0])
	for i := 0; i < len(s.seen.members); i++ {
		n := s.seen.members[i]
		for _, d := range s.links[n].disjunctions {
			if _, known := disjunctions[d]; !known {
				disjunctions.add(d)
				for m := range s.disjunctions[d].members() {
					s.seen.add(m)
				}
			}
		}
		for _, c := range s.nogoodsOn(s.variableOf(n)) {
			if _, known := contradictions[c]; !known && s.nodes[c].role == contradiction {
				contradictions.add(c)
				for _, v := range s.variablesIn(s.plain[c]) {
					if m := s.owner(v); len(s.links[m].disjunctions) > 0 {
						s.seen.add(m)
					}
				}
			}
		}
	}
	return disjunctions.sorted(), contradictions.sorted()
}

// reopen outdates the closed labels downstream of some assumptions.
func (t *TMS) reopen(assumptions []nodeID) {
	t.seen.clear()
	t.seen.addAll(assumptions)
	for i := 0; i < len(t.seen.members); i++ {
		n := t.seen.members[i]
		if !t.fresh(n) {
			continue
		}
		if t.is(n, isClosed) {
			t.setFlags(n, isFresh|isOpen)
		}
		t.schedule(n)
		for _, u := range t.links[n].uses {
			t.seen.add(t.rules[u.rule].head)
		}
	}
}

func (t *TMS) phi(f labels.Family, ids []disjunctionID) labels.Family {
	disjunctions := make([]labels.Disjunction, len(ids))
	for i, d := range ids {
		disjunctions[i] = t.disjunctions[d].over(t.variableOf)
	}
	return t.space.Phi(f, disjunctions...)
}

// over translates a disjunction to variables.
func (d *disjunction) over(variable func(nodeID) labels.Var) labels.Disjunction {
	alternatives := make(labels.Disjunction, len(d.alternatives))
	for i, alternative := range d.alternatives {
		for _, n := range alternative {
			alternatives[i] = append(alternatives[i], variable(n))
		}
	}
	return alternatives
}

// close computes the closed labels that the fresh nodes among these lack. Nothing may be loose.
func (s *settler) close(nodes []nodeID) {
	for _, n := range nodes {
		if s.nodes[n].role != datum || !s.fresh(n) || s.answerable(n) {
			continue
		}
		s.piece(2, func() {
			var regions set[nodeID]
			for _, v := range s.variablesIn(s.plain[n]) {
				if ds := s.links[s.owner(v)].disjunctions; len(ds) > 0 {
					regions.add(s.standings[ds[0]].region)
				}
			}
			var disjunctions []disjunctionID
			for _, id := range regions.sorted() {
				disjunctions = append(disjunctions, s.regions[id]...)
			}
			s.budget.Spend(len(disjunctions))
			nogoods := s.sumOf(regions.sorted())
			s.states[n].closed = s.space.Without(s.phi(s.space.Or(s.plain[n], nogoods), disjunctions), nogoods)
		})
		s.setFlags(n, isFresh|isOpen|isClosed)
	}
}
