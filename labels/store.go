package labels

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/page"
)

// mark sets the flag of each node under f, and calls fresh for those whose flag was clear.
func (s *Space) mark(flags []bool, f Family, fresh func(Family)) {
	for ; f >= terminals && !flags[f]; f = Family(s.nodes[f].lo) {
		flags[f] = true
		fresh(f)
		s.mark(flags, Family(s.nodes[f].hi), fresh)
	}
}

// Sweep frees every node that the roots do not reach. Other families become invalid.
func (s *Space) Sweep(roots iter.Seq[Family]) {
	live, end := make([]bool, len(s.nodes)), terminals
	for f := range roots {
		s.mark(live, f, func(f Family) { end = max(end, int(f)+1) })
	}
	for i, saved := range s.saved {
		if saved && !live[i] {
			s.saved[i] = false
			s.table.Touch(uint32(i))
		}
	}
	s.saved = s.saved[:min(end, len(s.saved))]
	s.arena = arena{nodes: s.nodes[:end], budget: s.budget, maxCache: s.maxCache}
	s.resize(max(minSlots, 2<<bits.Len(uint(end))))
	for i := end - 1; i >= terminals; i-- {
		if n := s.nodes[i]; live[i] {
			s.place(uint64(mix(n.lo, n.hi, n.level))<<32 | uint64(i))
		} else {
			s.nodes[i] = node{}
			s.free = append(s.free, uint32(i))
		}
	}
}

// Keep includes a family in the next Save. Nodes that it shares with kept families cost nothing.
func (s *Space) Keep(f Family) {
	s.saved = append(s.saved, make([]bool, len(s.nodes)-len(s.saved))...)
	s.mark(s.saved, f, func(f Family) { s.table.Touch(uint32(f)) })
}

// Save appends the pages on which nodes were kept or swept since the last Save.
func (s *Space) Save(pages []page.Page) []page.Page {
	return s.table.Save(pages, len(s.saved), func(p *page.Page, i uint32) bool {
		n := s.nodes[i]
		p.Ints = append(p.Ints, n.level, n.lo, n.hi)
		return s.saved[i]
	})
}

// Load restores into a new space what was saved. The roots, all kept, then mean what they did.
func (s *Space) Load(source page.Source, roots iter.Seq[Family]) error {
	s.saved = []bool{false, false}
	err := s.table.Load(source, func(r *page.Reader, i uint32) {
		if !r.Require(int(i) >= len(s.nodes) && i < maxNodes) {
			return
		}
		s.nodes, s.saved = large.Reach(s.nodes, i), large.Reach(s.saved, i)
		s.nodes[i], s.saved[i] = node{r.Int(), r.Int(), r.Int()}, true
	})
	if err != nil {
		return err
	}
	under := func(child, level uint32) bool {
		return child < terminals || int(child) < len(s.nodes) && s.saved[child] && s.nodes[child].level <= level
	}
	for i, n := range s.nodes {
		if s.saved[i] && (n.level == 0 || !under(n.lo, n.level-1) || !under(n.hi, n.level-1)) {
			return fmt.Errorf("%w: diagram node %d is out of order", page.ErrCorrupt, i)
		}
	}
	for f := range roots {
		if !under(uint32(f), uint32(MaxVar)+1) {
			return fmt.Errorf("%w: diagram node %d is missing", page.ErrCorrupt, f)
		}
	}
	s.Sweep(roots)
	return nil
}
