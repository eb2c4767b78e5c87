package twin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Query is a question. The patterns that it may use are "_" and those like "f(_)", "f(_,_)" and "f(1,_)".
type Query struct {
	Name string
	Node string   // the node or pattern asked about, if the query takes one
	List []string // the environment or conditions; nil if the query has none
	UpTo *int     // the most members that a set of the answer may have
}

// String is the query as a script says it, without "?-" and ".".
func (q Query) String() string {
	if most := q.UpTo; most != nil {
		q.UpTo = nil
		return fmt.Sprintf("up_to(%d, %s)", *most, q.String())
	}
	var args []string
	if q.Node != "" {
		args = append(args, q.Node)
	}
	if q.List != nil {
		args = append(args, "["+strings.Join(q.List, ", ")+"]")
	}
	if args == nil {
		return q.Name
	}
	return q.Name + "(" + strings.Join(args, ", ") + ")"
}

// A Row is one line of an answer.
type Row struct {
	Node        string
	Unknown     bool
	Sets        [][]string // all of them, in the order of a listing
	Truth       string
	Probability float64
	Environment []string // for why: what a proof may assume
}

var errInconsistent = errors.New("the environment is inconsistent")

// Ask answers a query, or says why it has no answer.
func (m *Model) Ask(q Query) ([]Row, error) {
	rows, err := m.unbounded(q)
	for i, row := range rows {
		rows[i].Sets = slices.DeleteFunc(row.Sets, func(set []string) bool { return q.UpTo != nil && len(set) > *q.UpTo })
	}
	if q.Name == "label" && isPattern(q.Node) { // a match must hold somewhere within the bound
		rows = slices.DeleteFunc(rows, func(row Row) bool { return len(row.Sets) == 0 })
	}
	return rows, err
}

func (m *Model) unbounded(q Query) ([]Row, error) {
	if q.Name == "probability" {
		return m.probabilityRows(q)
	}
	env, err := m.environment(q.List)
	if err != nil {
		return nil, err
	}
	switch q.Name {
	case "label":
		return m.eachNode(q.Node, func(node string) (Row, error) { return Row{Sets: m.listing(m.label(node))}, nil })
	case "holds":
		return m.eachNode(q.Node, func(node string) (Row, error) { return Row{Truth: m.truth(node, env)}, nil })
	case "why":
		return m.eachNode(q.Node, func(node string) (Row, error) { return m.why(node, env, q.List != nil), nil })
	case "why_not":
		return m.eachNode(q.Node, func(node string) (Row, error) {
			additions := m.minimal(func(added set) bool { return m.holds(node, env|added) })
			return Row{Truth: m.truth(node, env), Sets: m.listing(additions)}, nil
		})
	case "nogoods":
		return []Row{{Sets: m.listing(m.nogoods())}}, nil
	case "implicates":
		return []Row{{Sets: m.implicates()}}, nil
	case "interpretations":
		return []Row{{Sets: m.interpretations()}}, nil
	case "diagnoses":
		return []Row{{Sets: m.listing(m.diagnoses(q.Node, env))}}, nil
	case "context":
		return m.nodeRows(env, m.holding[env])
	case "excluded":
		return m.nodeRows(env, m.excluded(env))
	}
	return nil, fmt.Errorf("no query is called %s", q.Name)
}

func (m *Model) probabilityRows(q Query) ([]Row, error) {
	rows, err := m.eachNode(q.Node, func(node string) (Row, error) {
		p, err := m.probability(node, q.List)
		return Row{Probability: p}, err
	})
	for i, row := range rows { // here not(N) asks about N, whether or not it is a node itself
		rows[i].Unknown = !m.known[positive(row.Node)]
	}
	return rows, err
}

func isPattern(node string) bool { return strings.Contains(node, "_") }

// matching is the members of among that a pattern, or a ground node, stands for.
func (m *Model) matching(pattern string, among set) set {
	if !isPattern(pattern) {
		return m.set(pattern) & among
	}
	prefix, suffix := pattern[:strings.Index(pattern, "_")], pattern[strings.LastIndex(pattern, "_")+1:]
	differs := func(node string) bool { return !strings.HasPrefix(node, prefix) || !strings.HasSuffix(node, suffix) }
	return m.set(slices.DeleteFunc(m.names(among), differs)...)
}

func (m *Model) environment(list []string) (set, error) {
	var env set
	for _, item := range list {
		matched := m.matching(item, m.all)
		if matched == 0 && !isPattern(item) {
			return 0, fmt.Errorf("%s is no assumption", item)
		}
		env |= matched
	}
	return env, nil
}

// eachNode gives a row for a ground node, or for each match of a pattern that holds somewhere.
func (m *Model) eachNode(pattern string, rowFor func(node string) (Row, error)) ([]Row, error) {
	nodes := []string{pattern}
	if isPattern(pattern) {
		var somewhere set
		for _, holding := range m.holding {
			somewhere |= holding
		}
		nodes = m.names(m.matching(pattern, somewhere))
	}
	var rows []Row
	for _, node := range nodes {
		row, err := rowFor(node)
		if err != nil {
			return nil, err
		}
		row.Node, row.Unknown = node, !m.known[node]
		rows = append(rows, row)
	}
	return rows, nil
}

func (m *Model) nodeRows(env, nodes set) ([]Row, error) {
	if !m.consistent[env] {
		return nil, errInconsistent
	}
	var rows []Row
	for _, node := range m.names(nodes) {
		rows = append(rows, Row{Node: node})
	}
	return rows, nil
}

func (m *Model) label(node string) []set {
	return m.minimal(func(env set) bool { return m.holds(node, env) })
}

func (m *Model) nogoods() []set {
	return m.minimal(func(env set) bool { return !m.consistent[env] })
}

func (m *Model) truth(node string, env set) string {
	if !m.consistent[env] {
		return "inconsistent"
	}
	return fmt.Sprint(m.holds(node, env))
}

// why says whether a proof is due, by the truth "true", and from which assumptions.
func (m *Model) why(node string, env set, given bool) Row {
	if !given {
		label := m.listing(m.label(node))
		if len(label) == 0 {
			return Row{Truth: "false"}
		}
		env = m.set(label[0]...)
	}
	if m.holds(node, env) || node == False && !m.consistent[env] {
		return Row{Truth: "true", Environment: m.names(env)}
	}
	return Row{Truth: m.truth(node, env)}
}

// excluded is the assumptions that cannot join env.
func (m *Model) excluded(env set) set {
	var excluded set
	for a := set(1); a <= m.all; a <<= 1 {
		if !m.consistent[env|a] {
			excluded |= a
		}
	}
	return excluded
}

func (m *Model) interpretations() [][]string {
	var maximal [][]string
	for env := range m.all + 1 {
		if m.consistent[env] && env|m.excluded(env) == m.all {
			maximal = append(maximal, m.names(env))
		}
	}
	slices.SortFunc(maximal, largestFirst)
	return maximal
}

func (m *Model) diagnoses(pattern string, env set) []set {
	suspects := m.all
	if pattern != "" {
		suspects = m.matching(pattern, m.all)
	}
	return m.minimal(func(givenUp set) bool {
		return suspects.has(givenUp) && m.consistent[suspects&^givenUp|env]
	})
}

func (m *Model) implicates() [][]string {
	var clauses [][]string
	for _, nogood := range m.listing(m.nogoods()) {
		literals, tautology := []string{}, false
		for _, a := range nogood {
			literals = append(literals, opposite(a))
			tautology = tautology || slices.Contains(nogood, opposite(a))
		}
		if !tautology {
			slices.Sort(literals)
			clauses = append(clauses, literals)
		}
	}
	slices.SortFunc(clauses, smallestFirst)
	return clauses
}
