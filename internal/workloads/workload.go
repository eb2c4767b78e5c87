// Package workloads supplies the problems that benchmarks and tests solve: generated networks,
// written both as scripts and as the same question for clingo; recursive rules, also written for
// gringo; and outside data with known answers.
//
// A family, a size and a seed always name the same network.
package workloads

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Spec names one generated network.
type Spec struct {
	Family  string
	Size    int
	Seed    uint32
	Shuffle bool // state assumptions and justifications in random order
}

// A Network is a set of statements and one question about them, whose answer is a count of sets.
type Network struct {
	Count *big.Int // the answer, where it is known

	assumptions []string
	rules       []rule
	choices     [][]string
	goal        string // the node whose label is wanted; contradiction for nogoods; "" for interpretations
}

type rule struct {
	head string
	body []string
}

const contradiction = "false"

var families = map[string]func(size int, r *random) *Network{
	"chain": chain, "parity": parity, "queens": queens, "adder": adder,
	"dense": dense, "grid": grid, "sparse": sparse,
}

// Families lists the names that a Spec may use.
func Families() []string { return slices.Sorted(maps.Keys(families)) }

// Build generates the network.
func (s Spec) Build() (*Network, error) {
	family, ok := families[s.Family]
	if !ok {
		return nil, fmt.Errorf("no family is called %q: there are %s", s.Family, strings.Join(Families(), ", "))
	}
	if s.Size < 1 {
		return nil, fmt.Errorf("the size of %s must be at least 1, not %d", s.Family, s.Size)
	}
	r := newRandom(s.Seed)
	n := family(s.Size, r)
	if s.Shuffle {
		shuffle(r, n.assumptions)
		shuffle(r, n.rules)
	}
	return n, nil
}

func (n *Network) assume(node string) string {
	n.assumptions = append(n.assumptions, node)
	return node
}

func (n *Network) justify(head string, body ...string) {
	n.rules = append(n.rules, rule{head, body})
}

// Script writes the network and its query as a tmsdb script.
func (n *Network) Script() string {
	var text strings.Builder
	for _, a := range n.assumptions {
		fmt.Fprintf(&text, "assume %s.\n", a)
	}
	for _, r := range n.rules {
		writeClause(&text, r.head, "%s", r.body)
	}
	for _, choice := range n.choices {
		fmt.Fprintf(&text, "choose %s.\n", strings.Join(choice, ", "))
	}
	switch n.goal {
	case "":
		text.WriteString("?- interpretations.\n")
	case contradiction:
		text.WriteString("?- nogoods.\n")
	default:
		fmt.Fprintf(&text, "?- label(%s).\n", n.goal)
	}
	return text.String()
}

// Clingo writes a logic program that has, under ClingoFlags, one model for each set of the answer.
func (n *Network) Clingo() string {
	var text strings.Builder
	for _, a := range n.assumptions {
		fmt.Fprintf(&text, "{a(%[1]s)}. h(%[1]s) :- a(%[1]s).\n", a)
	}
	for _, r := range n.rules {
		writeClause(&text, "h("+r.head+")", "h(%s)", r.body)
	}
	for _, choice := range n.choices {
		writeClause(&text, "", "not h(%s)", choice)
	}
	switch n.goal {
	case "":
		text.WriteString(":- h(false).\n")
	case contradiction:
		text.WriteString(":- not h(false).\n")
	default:
		fmt.Fprintf(&text, ":- h(false). :- not h(%s).\n", n.goal)
	}
	return text.String() + "#show a/1.\n"
}

// ClingoFlags makes clingo count the models quietly: for a label or nogoods, the subset-minimal ones.
func (n *Network) ClingoFlags() []string {
	if n.goal == "" {
		return []string{"0", "-q"}
	}
	return []string{"0", "-q", "--heuristic=Domain", "--enum-mode=domRec", "--dom-mod=5,16"}
}

func writeClause(text *strings.Builder, head, goalFormat string, body []string) {
	text.WriteString(head)
	separator := " :- "
	for _, goal := range body {
		text.WriteString(separator)
		fmt.Fprintf(text, goalFormat, goal)
		separator = ", "
	}
	text.WriteString(".\n")
}
