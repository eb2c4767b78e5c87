package workloads

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Derived is the predicate that the rules of every Program conclude.
const Derived = "derived"

// A Program is a set of links and recursive rules over them, for a grounder.
type Program struct {
	shape
	links   []link
	assumed bool // the links are assumptions, not facts
}

type link struct{ from, to int }

type shape struct {
	rules  string // in the syntax that tmsdb and gringo share
	absent string // an atom that only finished grounding shows to be underivable
	wire   func(links int, r *random) []link
}

const (
	reachability = "derived(0).\nderived(Y) :- derived(X), link(X,Y).\n"
	ancestry     = "derived(X,Y) :- link(X,Y).\nderived(X,Z) :- link(X,Y), derived(Y,Z).\n"
	generations  = "derived(X,Y) :- link(P,X), link(P,Y).\nderived(X,Y) :- link(P,X), derived(P,Q), link(Q,Y).\n"
)

var shapes = map[string]shape{
	"reach":      {reachability, "derived(none)", randomGraph},
	"path":       {reachability, "derived(none)", path},
	"ancestors":  {ancestry, "derived(0,none)", forest(100)},
	"generation": {generations, "derived(0,none)", forest(10)},
}

const assumedSuffix = "-assumed"

// Shapes lists the names that NewProgram takes.
func Shapes() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		names = append(names, name, name+assumedSuffix)
	}
	return names
}

// NewProgram generates a program with that many links.
func NewProgram(name string, links int, seed uint32) (*Program, error) {
	stem, assumed := strings.CutSuffix(name, assumedSuffix)
	s, ok := shapes[stem]
	if !ok {
		return nil, fmt.Errorf("no shape is called %q: there are %s", name, strings.Join(Shapes(), ", "))
	}
	return &Program{s, s.wire(links, newRandom(seed)), assumed}, nil
}

// randomGraph has about four links out of each vertex, so that nearly all can be reached.
func randomGraph(n int, r *random) []link {
	vertices := n/4 + 4
	links, seen := []link{{0, 1}}, map[link]bool{{0, 1}: true}
	for len(links) < n {
		if l := (link{r.below(vertices), r.below(vertices)}); !seen[l] {
			links, seen[l] = append(links, l), true
		}
	}
	return links
}

func path(n int, _ *random) (links []link) {
	for i := range n {
		links = append(links, link{i, i + 1})
	}
	return links
}

// forest makes trees of the given size, in which each vertex is the child of a random earlier one.
func forest(size int) func(int, *random) []link {
	return func(n int, r *random) (links []link) {
		for child := 0; len(links) < n; child++ {
			if earlier := child % size; earlier > 0 {
				links = append(links, link{child - 1 - r.below(earlier), child})
			}
		}
		return links
	}
}

// Script writes the program for tmsdb, with no query.
func (p *Program) Script() string { return p.text("assume link(%d,%d).\n") }

// Gringo writes the program for gringo, with a choice rule for each assumption and no atom shown.
func (p *Program) Gringo() string { return p.text("{link(%d,%d)}.\n") + "#show.\n" }

func (p *Program) text(assumption string) string {
	format := "link(%d,%d).\n"
	if p.assumed {
		format = assumption
	}
	var text strings.Builder
	for _, l := range p.links {
		fmt.Fprintf(&text, format, l.from, l.to)
	}
	return text.String() + p.rules
}

// Probe is a query with a short answer that needs every rule grounded.
func (p *Program) Probe() string { return "holds(" + p.absent + ", [])" }

// Census is a query with a row for each atom that can be derived.
func (p *Program) Census() string {
	if p.assumed {
		return "context([link(_,_)])"
	}
	return "context([])"
}
