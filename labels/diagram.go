package labels

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/page"
)

// A Diagram is an immutable copy of one family, independent of any Space.
type Diagram struct{ flat }

// flat is a decision diagram on its own: the terminals, then each node after its children.
type flat struct {
	nodes []node
	root  uint32
}

// flatten copies what the roots reach, and renumbers them in place. An edge is a node's index above
// so many tag bits.
func (a *arena) flatten(roots []uint32, tagBits uint) []node {
	if len(a.marks) < len(a.nodes) {
		a.budget.Reserve(4 * int64(cap(a.nodes)-len(a.marks)))
		a.marks = large.Make[uint32](cap(a.nodes))
	}
	nodes := make([]node, terminals, 16)
	visited := make([]uint32, 0, 16)
	var visit func(edge uint32) uint32
	visit = func(edge uint32) uint32 {
		i := edge >> tagBits
		if i < terminals {
			return edge
		}
		if a.marks[i] == 0 {
			n := a.nodes[i]
			n.lo, n.hi = visit(n.lo), visit(n.hi)
			a.marks[i] = uint32(len(nodes))
			nodes, visited = append(nodes, n), append(visited, i)
		}
		return a.marks[i]<<tagBits | edge&(1<<tagBits-1)
	}
	for i, root := range roots {
		roots[i] = visit(root)
	}
	for _, i := range visited {
		a.marks[i] = 0
	}
	a.budget.Spend(len(visited) / 2)
	return nodes
}

// Export copies a family out of its space.
func (s *Space) Export(f Family) Diagram {
	roots := [...]uint32{uint32(f)}
	nodes := s.flatten(roots[:], 0)
	return Diagram{flat{nodes, roots[0]}}
}

// Import copies a diagram into the space.
func (s *Space) Import(d Diagram) Family { return s.rebuild(d, s.branch) }

// rebuild folds a diagram from the bottom up into a family.
func (s *Space) rebuild(d Diagram, combine func(level uint32, lo, hi Family) Family) Family {
	return s.rebuildEach(d.nodes, combine)[d.root]
}

// rebuildEach returns what each node of a flat diagram folds into.
func (s *Space) rebuildEach(nodes []node, combine func(level uint32, lo, hi Family) Family) []Family {
	done := append(make([]Family, 0, len(nodes)), Never, Always)
	for _, n := range nodes[terminals:] {
		s.budget.Spend(1)
		done = append(done, combine(n.level, done[n.lo], done[n.hi]))
	}
	return done
}

// Size returns the number of nodes.
func (d flat) Size() int { return len(d.nodes) - terminals }

// Support returns the variables that occur, in ascending order.
func (d flat) Support() []Var {
	vars := make([]Var, 0, min(d.Size(), 64))
	var recent [1 << 8]uint32 // most repeats stop here, and need no sorting
	for _, n := range d.nodes[terminals:] {
		if seen := &recent[n.level%uint32(len(recent))]; *seen != n.level {
			*seen = n.level
			vars = append(vars, Var(n.level-1))
		}
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}

// Count returns the number of sets.
func (d Diagram) Count() *big.Int {
	if n, exact := d.smallCount(); exact {
		return new(big.Int).SetUint64(n)
	}
	// A count can be as long as the diagram is deep, so each is dropped after its last use.
	lastUse := make([]int, len(d.nodes))
	for i, n := range d.nodes {
		lastUse[n.lo], lastUse[n.hi] = i, i
	}
	counts := append(make([]*big.Int, 0, len(d.nodes)), big.NewInt(0), big.NewInt(1))
	for _, n := range d.nodes[terminals:] {
		counts = append(counts, new(big.Int).Add(counts[n.lo], counts[n.hi]))
		for _, child := range [...]uint32{n.lo, n.hi} {
			if lastUse[child] == len(counts)-1 {
				counts[child] = nil
			}
		}
	}
	return counts[d.root]
}

// smallCount returns the number of sets if it fits 64 bits.
func (d Diagram) smallCount() (count uint64, exact bool) {
	counts := append(make([]uint64, 0, len(d.nodes)), 0, 1)
	for _, n := range d.nodes[terminals:] {
		sum, carry := bits.Add64(counts[n.lo], counts[n.hi], 0)
		if carry != 0 {
			return 0, false
		}
		counts = append(counts, sum)
	}
	return counts[d.root], true
}

// Links calls link on pairs of variables so that two end up joined, directly or not, exactly if
// a chain of overlapping sets joins them.
func (d Diagram) Links(link func(v, w Var)) {
	joined := make([]bool, len(d.nodes)) // the node is linked to all that its low edges reach
	for _, n := range d.nodes[terminals:] {
		for i := n.hi; i >= terminals; i = d.nodes[i].lo {
			link(Var(n.level-1), Var(d.nodes[i].level-1))
			if joined[i] {
				break
			}
			joined[i] = true
		}
	}
}

// Put writes the diagram to a page.
func (d flat) Put(p *page.Page) {
	p.Ints = append(slices.Grow(p.Ints, 3*d.Size()+2), uint32(d.Size()))
	for _, n := range d.nodes[terminals:] {
		p.Ints = append(p.Ints, n.level, n.lo, n.hi)
	}
	p.Ints = append(p.Ints, d.root)
}

// ReadDiagram takes what Diagram.Put wrote.
func ReadDiagram(r *page.Reader) Diagram { return Diagram{readFlat(r, 0)} }

func readFlat(r *page.Reader, tagBits uint) flat {
	size := int(r.Below(r.Len()))
	nodes := make([]node, terminals, terminals+size)
	for range size {
		nodes = append(nodes, node{r.Int(), r.Below(len(nodes) << tagBits), r.Below(len(nodes) << tagBits)})
	}
	return flat{nodes, r.Below(len(nodes) << tagBits)}
}

// Empty reports whether there is no set.
func (d Diagram) Empty() bool { return Family(d.root) == Never }
