package twin

import (
	"errors"
	"fmt"
	"slices"
)

// A draw is one random event: it gives the probability of its outcome in a world.
type draw func(world set) float64

// probability sums over the worlds of all the assumptions. Those that are not connected to the
// question get no draw, which weighs their values equally: they must cancel out.
func (m *Model) probability(node string, conditions []string) (float64, error) {
	draws, err := m.draws(m.connected(append([]string{node}, conditions...)))
	if err != nil {
		return 0, err
	}
	var total, favourable float64
	for world := range m.all + 1 {
		fails := func(goal string) bool { return !m.trueIn(world, goal) }
		if !m.complete(world) || m.trueIn(world, False) || slices.ContainsFunc(conditions, fails) {
			continue
		}
		weight := 1.0
		for _, d := range draws {
			weight *= d(world)
		}
		total += weight
		if m.trueIn(world, node) {
			favourable += weight
		}
	}
	if total == 0 {
		return 0, errors.New("no world is left")
	}
	return favourable / total, nil
}

func (m *Model) trueIn(world set, goal string) bool {
	if inner, ok := negated(goal); ok {
		return !m.trueIn(world, inner)
	}
	return m.derived[world]&m.set(goal) != 0
}

// connected is the assumptions in the goals' labels, closed under sharing a nogood or a choice.
func (m *Model) connected(goals []string) set {
	var reached set
	for _, goal := range goals {
		for _, env := range m.label(positive(goal)) {
			reached |= env
		}
	}
	links := m.nogoods()
	for _, c := range m.choices {
		links = append(links, m.set(c.source.members()...))
	}
	for range links {
		for _, link := range links {
			if link&reached != 0 {
				reached |= link
			}
		}
	}
	return reached
}

// draws gives one draw for each oneof within the assumptions, and one for each that is in none.
func (m *Model) draws(assumptions set) ([]draw, error) {
	if names := m.names(assumptions & m.justifiedExclusives()); len(names) > 0 {
		return nil, fmt.Errorf("%s is both justified and under not or oneof", names[0])
	}
	chance, disputed := m.chances()
	if names := m.names(assumptions & disputed); len(names) > 0 {
		return nil, fmt.Errorf("%s has two probabilities", names[0])
	}
	for _, a := range m.names(assumptions) {
		if _, ok := chance[a]; !ok {
			return nil, fmt.Errorf("%s has no probability", a)
		}
	}
	var draws []draw
	alone, drawn := assumptions, map[string]bool{}
	for _, s := range m.statements {
		if s.Kind != OneOf || !assumptions.has(m.set(s.members()...)) || drawn[s.key()] {
			continue
		}
		drawn[s.key()] = true // an instance that arises in two ways is one statement
		var weights []float64
		for _, member := range s.members() {
			weights = append(weights, chance[member])
			alone &^= m.set(member, opposite(member))
		}
		if !sumsToOne(weights) {
			return nil, fmt.Errorf("the probabilities of %v do not sum to 1", s)
		}
		draws = append(draws, func(world set) float64 {
			return weights[slices.IndexFunc(s.members(), func(member string) bool { return world.has(m.set(member)) })]
		})
	}
	for _, a := range m.names(alone) {
		if _, ok := negated(a); ok {
			continue
		}
		draws = append(draws, func(world set) float64 {
			if world.has(m.set(a)) {
				return chance[a]
			}
			return chance[Not(a)]
		})
	}
	return draws, nil
}

// chances gives the stated probabilities and their complements, and the assumptions that have several.
func (m *Model) chances() (chance map[string]float64, disputed set) {
	chance = map[string]float64{}
	for _, s := range m.statements {
		for i, p := range s.Probabilities {
			member := s.members()[i]
			if earlier, ok := chance[member]; ok && earlier != p {
				disputed |= m.set(member)
			}
			chance[member], chance[Not(member)] = p, 1-p
		}
	}
	return chance, disputed
}

// justifiedExclusives is the assumptions that are justified and also under not or oneof.
func (m *Model) justifiedExclusives() set {
	var justified, exclusive set
	for _, c := range m.clauses {
		justified |= c.head
	}
	for _, c := range m.choices {
		if c.source.Kind == OneOf {
			exclusive |= m.set(c.source.members()...)
		}
	}
	return justified & exclusive
}
