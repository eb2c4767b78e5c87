package atms

import "github.com/tmsdb/tmsdb/labels"

// Label asks for the minimal consistent environments in which a node holds.
func (t *TMS) Label(name string) Query[Sets] {
	all := t.Labels([]string{name})
	return query(func(b *labels.Budget) Sets { return all.answer(b)[0] })
}

// Labels asks for the label of each of several nodes.
func (t *TMS) Labels(names []string) Query[[]Sets] {
	t.catchUp(names)
	ready := make([]Sets, len(names))
	var hard []nodeID
	var places []int // of the hard ones in the answer
	for i, name := range names {
		ready[i] = noSets
		if n, known := t.Lookup(name); known && !t.keptLabel(n, &ready[i]) {
			hard, places = append(hard, n), append(places, i)
		}
	}
	var s slice
	if len(hard) > 0 {
		s = t.slice(hard)
	}
	return query(func(b *labels.Budget) []Sets {
		answers := append([]Sets(nil), ready...)
		if len(hard) > 0 {
			// If the empty environment is inconsistent, the labels stay empty.
			s.eachProblem(s.roots, nil, forLabel, b, func(i int, p problem) { answers[places[i]] = t.memo.label(p, b) })
		}
		return answers
	})
}

// keptLabel filters a kept label by the nogoods, if both are fresh and that is cheap.
func (t *TMS) keptLabel(n nodeID, answer *Sets) bool {
	if !t.nogoodsKnown() || !t.answerable(n) {
		return false
	}
	label := t.plain[n]
	if t.is(n, isOpen) {
		label = t.states[n].closed
	}
	d := t.space.Export(label)
	if around := t.nogoodsAround(d.Support()); len(around) > 0 {
		s := t.newSettler(t.readAllowance, 1)
		err := s.run(func() {
			s.piece(d.Size()+len(around), func() { d = t.space.Export(t.space.Without(label, t.sumOf(around))) })
		})
		if err != nil {
			return false
		}
	}
	*answer = t.export(d)
	return true
}

func (m *memo) label(p problem, b *labels.Budget) Sets {
	return m.solve(p, p.fingerprint("label"), b, func(r route) labels.Family {
		label := r.label()
		// The probability is often asked next, and this is most of its work.
		if f, ok := r.(*byFunctions); ok && f.possible() == labels.True {
			m.rememberOdds(p, nil, f.odds(nil), f.budget.Spent())
		}
		return label
	}).sets(p)
}
