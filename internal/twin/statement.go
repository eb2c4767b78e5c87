// Package twin is a brute-force twin of the knowledge base, for tests to compare it with.
//
// It answers each query from its definition, by enumerating environments, completions and
// worlds as bit masks, so it is only fit for a dozen assumptions. It shares no logic with
// the product: it has its own statements, names nodes by their printed text, and reaches the
// product as script text.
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

// A Statement is one ground statement.
type Statement struct {
	Kind          Kind
	Head          string        // Assume and Justify
	Body          []Disjunction // Justify: each goal is a node, or several joined by ";"
	Alternatives  Disjunction   // Choose, and OneOf with one node in each
	Probabilities []float64     // nil, one for Assume, or one for each member of a OneOf
}

// Not names the assumption that a node is false.
func Not(node string) string { return "not(" + node + ")" }

func negated(node string) (string, bool) {
	inner, ok := strings.CutPrefix(node, "not(")
	return strings.TrimSuffix(inner, ")"), ok
}

func opposite(node string) string {
	if inner, ok := negated(node); ok {
		return inner
	}
	return Not(node)
}

// String is the statement as a script says it, without the final ".".
func (s Statement) String() string { return s.text(func([]string) {}) }

// key is equal for two statements that differ only in order.
func (s Statement) key() string { return s.text(slices.Sort[[]string]) }

// text prints s, letting arrange reorder each list whose order carries no meaning.
func (s Statement) text(arrange func([]string)) string {
	join := func(parts []string) string {
		parts = slices.Clone(parts)
		arrange(parts)
		return strings.Join(parts, ", ")
	}
	var parts []string
	switch s.Kind {
	case Assume:
		if s.Probabilities == nil {
			return "assume " + s.Head
		}
		return s.weighted(0, s.Head)
	case Justify:
		if len(s.Body) == 0 {
			return s.Head
		}
		for _, goal := range s.Body {
			parts = append(parts, goal.goalText())
		}
		return s.Head + " :- " + join(parts)
	case Choose:
		for _, alternative := range s.Alternatives {
			if len(alternative) == 1 {
				parts = append(parts, alternative[0])
			} else {
				parts = append(parts, "["+join(alternative)+"]")
			}
		}
		return "choose " + join(parts)
	default:
		for i, member := range s.members() {
			parts = append(parts, s.weighted(i, member))
		}
		return "oneof " + join(parts)
	}
}

func (s Statement) weighted(i int, node string) string {
	if s.Probabilities == nil {
		return node
	}
	return fmt.Sprintf("%.3f::%s", s.Probabilities[i], node)
}

func (d Disjunction) goalText() string {
	var branches []string
	for _, branch := range d {
		branches = append(branches, strings.Join(branch, ", "))
	}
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

// mentions lists every node in s.
func (s Statement) mentions() []string {
	if s.Kind != Justify {
		return s.members()
	}
	nodes := []string{s.Head}
	for _, goal := range s.Body {
		nodes = append(nodes, slices.Concat(goal...)...)
	}
	return nodes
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
