package labels

import (
	"math/bits"
	"slices"

	"github.com/tmsdb/tmsdb/page"
)

// A Var is an element of sets. Its number is also its place in the order of a diagram.
type Var uint32

// MaxVar is the highest variable.
const MaxVar = Var(1<<32 - 2)

// A Family is a set of sets of variables. It has meaning only in the Space that made it.
type Family uint32

const (
	// Never has no sets: the label of what cannot hold.
	Never Family = 0
	// Always has only the empty set: the label of a premise.
	Always Family = 1
)

// A Space holds families, which share their common parts.
type Space struct {
	arena
	saved []bool // nodes that a store has; the children of one are saved too
	table page.Table
}

// NewSpace returns an empty space whose work is charged to b, which may be nil.
func NewSpace(b *Budget) *Space {
	return &Space{arena: newArena(b), table: page.Table{Name: "diagram", Records: 256}}
}

// branch returns the sets of lo, and those of hi with the variable of the level added.
func (s *Space) branch(level uint32, lo, hi Family) Family {
	if hi == Never {
		return lo
	}
	return Family(s.intern(node{level, uint32(lo), uint32(hi)}))
}

func (s *Space) open(f Family) (level uint32, lo, hi Family) {
	n := &s.nodes[f]
	return n.level, Family(n.lo), Family(n.hi)
}

// split opens two families at the higher of their levels.
func (s *Space) split(f, g Family) (level uint32, f0, f1, g0, g1 Family) {
	m, n := &s.nodes[f], &s.nodes[g]
	f0, g0 = f, g
	if m.level >= n.level {
		f0, f1 = Family(m.lo), Family(m.hi)
	}
	if n.level >= m.level {
		g0, g1 = Family(n.lo), Family(n.hi)
	}
	return max(m.level, n.level), f0, f1, g0, g1
}

// Height orders families by their highest variable. Combining many from the lowest up is cheapest.
func (s *Space) Height(f Family) uint32 { return s.nodes[f].level }

// Set returns the family whose one member has these variables.
func (s *Space) Set(vars ...Var) Family {
	if len(vars) > 1 {
		vars = slices.Compact(slices.Sorted(slices.Values(vars)))
	}
	f := Always
	for _, v := range vars {
		f = s.branch(uint32(v)+1, Never, f)
	}
	return f
}

// union returns the sets of either family, minimal or not.
func (s *Space) union(f, g Family) Family {
	if f > g {
		f, g = g, f
	}
	if f == Never || f == g {
		return g
	}
	if r, ok := s.recall(opUnion, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	r := s.branch(level, s.union(f0, g0), s.union(f1, g1))
	s.remember(opUnion, uint32(f), uint32(g), uint32(r))
	return r
}

// difference returns the sets of f that are not sets of g.
func (s *Space) difference(f, g Family) Family {
	if f == Never {
		return f
	}
	g = s.below(g, s.Height(f))
	if f == g {
		return Never
	}
	if g == Never {
		return f
	}
	if r, ok := s.recall(opDifference, uint32(f), uint32(g)); ok {
		return Family(r)
	}
	level, f0, f1, g0, g1 := s.split(f, g)
	r := s.branch(level, s.difference(f0, g0), s.difference(f1, g1))
	s.remember(opDifference, uint32(f), uint32(g), uint32(r))
	return r
}

// below returns the sets of f that have no variable above the level.
func (s *Space) below(f Family, level uint32) Family {
	for steps := 0; s.nodes[f].level > level; steps++ {
		if steps == 1<<hopBits {
			return s.farBelow(f, level)
		}
		f = Family(s.nodes[f].lo)
	}
	return f
}

// Levels form blocks of 2^hopBits, those form blocks in turn, and so on.
const hopBits = 4

// farBelow is below for a long way. It leaves a block at a time, as a skip list would.
func (s *Space) farBelow(f Family, level uint32) Family {
	for s.Height(f) > level {
		// The largest block that has the one level and not the other.
		f = s.hop(f, uint32(bits.Len32(s.Height(f)^level)-1)/hopBits*hopBits)
	}
	return f
}

// hop follows low edges out of the block of 2^size levels that f is in, which is not the lowest.
func (s *Space) hop(f Family, size uint32) Family {
	if size == 0 {
		return Family(s.nodes[f].lo)
	}
	if r, ok := s.recall(opHop, uint32(f), size); ok {
		return Family(r)
	}
	r := f
	for block := s.Height(f) >> size; s.Height(r)>>size == block; {
		r = s.hop(r, size-hopBits)
	}
	s.remember(opHop, uint32(f), size, uint32(r))
	return r
}
