// Package twin is a brute-force twin of the knowledge base, for tests to compare it with.
//
// It answers each query from its definition, by enumerating environments, completions and
// worlds as bit masks, so it is only fit for a dozen assumptions. It shares no logic with
// the product: it has its own statements, names nodes by their printed text, and reaches the
// product as script text. It grounds a rule by trying every value of a small domain.
//
// This package's tests replay seeded histories on both. TMSDB_HISTORIES multiplies their number,
// and TMSDB_SEED sets the first seed.
package twin

import (
	"fmt"
	"slices"
	"strings"
)

// False is the node that contradictions conclude.
const False = "false"

// A Kind tells the forms of statement apart.
type Kind int

// The forms of statement.
const (
	Assume Kind = iota
	Justify
	Choose
	OneOf
)

// A Disjunction holds when all the nodes of one of its alternatives do.
type Disjunction [][]string

// A Statement is one statement. It may use the Variables.
type Statement struct {
	Kind          Kind
	Head          string        // Assume and Justify
	Body          []Disjunction // each goal is a node or a test, or several joined by ";"
	Alternatives  Disjunction   // Choose, and OneOf with one node in each
	Probabilities []float64     // nil, one for Assume, or one for each member of a OneOf
}

// Not names the assumption that a node is false.
func Not(node string) string { return "not(" + node + ")" }

func negated(node string) (string, bool) {
	inner, ok := strings.CutPrefix(node, "not(")
	return strings.TrimSuffix(inner, ")"), ok
}

func isNegation(node string) bool { return strings.HasPrefix(node, "not(") }

func positive(node string) string {
	if inner, ok := negated(node); ok {
		return inner
	}
	return node
}

func opposite(node string) string {
	if inner, ok := negated(node); ok {
		return inner
	}
	return Not(node)
}

// String is the statement as a script says it, without the final ".".
func (s Statement) String() string { return s.text(func(parts []string) []string { return parts }) }

// Renamings lists the ways to exchange the Variables.
var Renamings = []string{"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"}

// key is equal for two statements that differ only in order and in the names of variables.
func (s Statement) key() string {
	if !s.IsRule() {
		return s.text(distinct)
	}
	for range len(Variables) { // a variable that occurs once is "_", which can make two goals one
		text, names := s.text(distinct), Variables
		for _, v := range strings.Split(Variables, "") {
			if strings.Count(text, v) == 1 {
				names = strings.Replace(names, v, "_", 1)
			}
		}
		s = s.Substitute(names)
	}
	return slices.Min(mapped(Renamings, func(names string) string { return s.Substitute(names).text(distinct) }))
}

// An arrangement rewrites a list whose order and repetitions carry no meaning.
type arrangement func([]string) []string

func (arrange arrangement) join(parts []string) string { return strings.Join(arrange(parts), ", ") }

func (s Statement) text(arrange arrangement) string {
	if len(s.Body) == 0 {
		return s.headText(arrange)
	}
	return s.headText(arrange) + " :- " + arrange.join(mapped(s.Body, arrange.goalText))
}

func (s Statement) headText(arrange arrangement) string {
	var parts []string
	switch s.Kind {
	case Assume:
		if s.Probabilities == nil {
			return "assume " + s.Head
		}
		return s.weighted(0, s.Head)
	case Justify:
		return s.Head
	case Choose:
		for _, alternative := range s.Alternatives {
			if len(alternative) == 1 {
				parts = append(parts, alternative[0])
			} else {
				parts = append(parts, "["+arrange.join(alternative)+"]")
			}
		}
		return "choose " + arrange.join(parts)
	default:
		for i, member := range s.members() {
			parts = append(parts, s.weighted(i, member))
		}
		return "oneof " + arrange.join(parts)
	}
}

func (s Statement) weighted(i int, node string) string {
	if s.Probabilities == nil {
		return node
	}
	return fmt.Sprintf("%.3f::%s", s.Probabilities[i], node)
}

func (arrange arrangement) goalText(d Disjunction) string {
	branches := arrange(mapped(d, arrange.join))
	if len(branches) == 1 {
		return branches[0]
	}
	return "(" + strings.Join(branches, " ; ") + ")"
}

// members lists the nodes that s declares to be assumptions.
func (s Statement) members() []string {
	if s.Kind == Assume {
		return []string{s.Head}
	}
	return slices.Concat(s.Alternatives...)
}

// assumptions adds to the members both sides of each "not".
func (s Statement) assumptions() []string {
	nodes := s.members()
	for _, node := range s.mentions() {
		if inner, ok := negated(node); ok {
			nodes = append(nodes, inner, node)
		}
	}
	return nodes
}

// mentions lists every node in s.
func (s Statement) mentions() []string {
	if s.Kind == Justify {
		return append(s.goals(), s.Head)
	}
	return append(s.goals(), s.members()...)
}

// goals lists the nodes in the body.
func (s Statement) goals() []string {
	return slices.DeleteFunc(slices.Concat(slices.Concat(s.Body...)...), isTest)
}

// conjunctions multiplies the body out.
func (s Statement) conjunctions() [][]string {
	products := [][]string{nil}
	for _, goal := range s.Body {
		var longer [][]string
		for _, product := range products {
			for _, branch := range goal {
				longer = append(longer, slices.Concat(product, branch))
			}
		}
		products = longer
	}
	return products
}
