package atms

import (
	"context"
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/labels"
	"github.com/tmsdb/tmsdb/page"
)

// Sets is an immutable family of sets of assumptions, which may be far too many to list.
type Sets struct {
	diagram      labels.Diagram
	name         func(labels.Var) string
	largestFirst bool
}

// constant returns no sets, or only the empty one.
func constant(f labels.Family) Sets { return Sets{diagram: labels.NewSpace(nil).Export(f)} }

var noSets = constant(labels.Never)

// Count returns the number of sets.
func (s Sets) Count() *big.Int { return s.diagram.Count() }

// Empty reports whether there is no set.
func (s Sets) Empty() bool { return s.diagram.Empty() }

// List yields the first limit sets, or all of them if limit is negative. They come smallest first
// (interpretations largest first), then in dictionary order, and each is sorted. If the context
// ends first, the last pair has its error.
func (s Sets) List(ctx context.Context, limit int) iter.Seq2[[]string, error] {
	order := labels.Order{
		Compare:      func(v, w labels.Var) int { return strings.Compare(s.name(v), s.name(w)) },
		LargestFirst: s.largestFirst,
	}
	return func(yield func([]string, error) bool) {
		b := newBudget(ctx, labels.Unlimited) // a listing takes memory in proportion to its diagram
		err := b.Run(func() {
			for set := range s.diagram.Sets(b, order, limit) {
				names := make([]string, len(set))
				for i, v := range set {
					names[i] = s.name(v)
				}
				if !yield(names, nil) {
					return
				}
			}
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// Rename returns the same sets under other names, which must be distinct.
func (s Sets) Rename(rename func(string) string) Sets {
	return s.named(func(v labels.Var) string { return rename(s.name(v)) })
}

// named looks up the names that the sets need, once.
func (s Sets) named(name func(labels.Var) string) Sets {
	vars := s.diagram.Support()
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = name(v)
	}
	s.name = func(v labels.Var) string {
		i, _ := slices.BinarySearch(vars, v)
		return names[i]
	}
	return s
}

// export copies a kept family.
func (t *TMS) export(d labels.Diagram) Sets {
	return Sets{diagram: d}.named(func(v labels.Var) string { return t.nodes[t.owners[v]].name })
}

// A solution is a family over the variables of a problem.
type solution struct {
	diagram labels.Diagram
	order   []nodeID // by variable
}

func (s solution) sets(p problem) Sets {
	return Sets{diagram: s.diagram}.named(func(v labels.Var) string { return p.nodes[s.order[v]].name })
}

// solve answers a question whose answer is a family, unless the memo has it.
func (m *memo) solve(p problem, key fingerprint, b *labels.Budget, answer func(route) labels.Family) solution {
	if r, ok := m.recall(key); ok {
		return solution{labels.ReadDiagram(r), page.List[nodeID](r)}
	}
	s, steps := race(p, forSets, b, func(r route) solution {
		return solution{r.base().space.Export(answer(r)), r.base().order}
	})
	m.remember(key, p, steps, func(out *page.Page) {
		s.diagram.Put(out)
		page.PutList(out, s.order)
	})
	return s
}
