package twin

import (
	"cmp"
	"math/bits"
	"slices"
)

// A set of nodes has a bit for each. Assumptions take the low bits, so the environments are
// the numbers from 0 to Model.all.
type set uint64

func (s set) has(t set) bool { return s&t == t }

// A clause is a justification without ";".
type clause struct {
	head, body set
	source     instance
}

// A choice is the "at least one" part of a choose, a oneof or a not.
type choice struct {
	alternatives []set
	source       instance
}

// A Model is the meaning of a set of statements, tabulated for every environment.
type Model struct {
	statements []instance
	known      map[string]bool // the nodes that match one in a statement
	nodes      []string        // by bit
	all        set             // every assumption
	clauses    []clause
	choices    []choice

	derived    []set  // what each environment derives
	consistent []bool // whether some completion of it does not derive false
	holding    []set  // what holds in it; nothing if it is inconsistent
}

// Model works out the meaning of the surviving statements. It returns nil if they have more than
// maxAssumptions, or more nodes than a set has bits.
func (b *Base) Model(maxAssumptions int) *Model {
	m := &Model{known: map[string]bool{False: true}}
	for _, e := range b.entries() {
		m.statements = append(m.statements, e.instances...)
		for _, node := range e.mentioned {
			m.known[node], m.known[positive(node)] = true, true
		}
	}
	m.statements = existing(withComplements(m.statements, b.entries()))
	if assumptions := m.numberNodes(); assumptions > maxAssumptions || len(m.nodes) > 64 {
		return nil
	}
	for _, s := range m.statements {
		m.translate(s)
	}
	for _, node := range m.Assumptions() {
		if inner, ok := negated(node); ok {
			either := Statement{Kind: OneOf, Alternatives: Disjunction{{inner}, {node}}}
			m.translate(instance{Statement: either, origin: either})
		}
	}
	m.tabulate()
	return m
}

// Assumptions lists the assumptions in order of their text.
func (m *Model) Assumptions() []string { return m.names(m.all) }

func (m *Model) numberNodes() (assumptions int) {
	add := func(nodes ...string) {
		for _, node := range nodes {
			if !slices.Contains(m.nodes, node) {
				m.nodes = append(m.nodes, node)
			}
		}
	}
	for _, s := range m.statements {
		add(s.assumptions()...)
	}
	assumptions = len(m.nodes)
	m.all = 1<<assumptions - 1
	add(False)
	for _, s := range m.statements {
		add(s.mentions()...)
	}
	return assumptions
}

func (m *Model) translate(s instance) {
	if s.Kind == Justify {
		for _, body := range s.conjunctions() {
			m.clauses = append(m.clauses, clause{m.set(s.Head), m.set(body...), s})
		}
	}
	if s.Kind == Choose || s.Kind == OneOf {
		c := choice{source: s}
		for _, alternative := range s.Alternatives {
			c.alternatives = append(c.alternatives, m.set(alternative...))
		}
		m.choices = append(m.choices, c)
	}
	if s.Kind == OneOf {
		members := s.members()
		for i, a := range members {
			for _, b := range members[:i] {
				m.clauses = append(m.clauses, clause{m.set(False), m.set(a, b), s})
			}
		}
	}
}

func (m *Model) tabulate() {
	possible := make([]bool, m.all+1)
	for env := range m.all + 1 {
		m.derived = append(m.derived, m.derive(env))
		possible[env] = m.complete(env) && !m.derived[env].has(m.set(False))
	}
	m.consistent = make([]bool, m.all+1)
	m.holding = make([]set, m.all+1)
	for env := range m.all + 1 {
		common := ^set(0)
		for superset := env; superset <= m.all; superset = (superset + 1) | env {
			if possible[superset] {
				m.consistent[env] = true
				common &= m.derived[superset]
			}
		}
		if m.consistent[env] {
			m.holding[env] = common
		}
	}
}

func (m *Model) derive(env set) set {
	for {
		before := env
		for _, c := range m.clauses {
			if env.has(c.body) {
				env |= c.head
			}
		}
		if env == before {
			return env
		}
	}
}

// complete reports whether env contains an alternative of every choice.
func (m *Model) complete(env set) bool {
	for _, c := range m.choices {
		if !slices.ContainsFunc(c.alternatives, env.has) {
			return false
		}
	}
	return true
}

// holds reports whether a node holds in env. One that nothing mentions never does.
func (m *Model) holds(node string, env set) bool { return m.holding[env]&m.set(node) != 0 }

// minimal lists the environments that pass the test and have no subset that does.
func (m *Model) minimal(test func(env set) bool) []set {
	var found []set
	for env := range m.all + 1 { // subsets come first
		if !slices.ContainsFunc(found, env.has) && test(env) {
			found = append(found, env)
		}
	}
	return found
}

// set leaves out the nodes that no statement mentions.
func (m *Model) set(nodes ...string) set {
	var s set
	for _, node := range nodes {
		if i := slices.Index(m.nodes, node); i >= 0 {
			s |= 1 << i
		}
	}
	return s
}

// names lists the nodes of s in order of their text.
func (m *Model) names(s set) []string {
	names := []string{}
	for ; s != 0; s &= s - 1 {
		names = append(names, m.nodes[bits.TrailingZeros64(uint64(s))])
	}
	slices.Sort(names)
	return names
}

// listing names the sets, smallest first.
func (m *Model) listing(sets []set) [][]string {
	var list [][]string
	for _, s := range sets {
		list = append(list, m.names(s))
	}
	slices.SortFunc(list, smallestFirst)
	return list
}

func smallestFirst(a, b []string) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) }
func largestFirst(a, b []string) int  { return cmp.Or(len(b)-len(a), slices.Compare(a, b)) }
