package labels

import (
	"cmp"
	"container/heap"
	"iter"
	"slices"
)

// Likeliest lists the sets whose members' weights have a positive product, greatest first, with
// that product. Sets of equal mass come as Sets would list them, and each is sorted by compare.
// After one pass over the diagram, a set costs about the length of its path.
func (d Diagram) Likeliest(b *Budget, compare func(v, w Var) int, weight func(Var) float64) iter.Seq2[[]Var, Mass] {
	forks := make([]fork, len(d.nodes))
	for i := terminals; i < len(forks); i++ {
		n := d.nodes[i]
		v := Var(n.level - 1)
		forks[i] = fork{v: v, next: [2]uint32{n.lo, n.hi}, weight: [2]float64{1, weight(v)}}
	}
	return bestFirst(b, forks, d.root, compare)
}

// LikeliestFalse lists sets of suspects as Diagram.Likeliest does. The mass of a set is that of the
// assignments that satisfy the only formula and in which just those suspects are false. The formula must
// test every suspect on each path to true.
//
// Summing over the other variables makes this a search. It is quick if they lie below the suspects
// that they decide.
func (d Formulas) LikeliestFalse(b *Budget, compare func(v, w Var) int, suspect func(Var) bool, weights Weights) iter.Seq2[[]Var, Mass] {
	forks := make([]fork, 2*len(d.nodes))
	reached := make([]bool, len(forks)) // most nodes are reached with only one sign
	reached[d.roots[0]] = true
	for edge := uint32(len(forks)) - 1; edge >= 2*terminals; edge-- {
		if !reached[edge] {
			continue
		}
		n := d.nodes[edge>>1]
		v := Var(n.level - 1)
		ifFalse, ifTrue := weights(v)
		forks[edge] = fork{v: v, summed: !suspect(v), next: [2]uint32{n.hi ^ edge&1, n.lo ^ edge&1}, weight: [2]float64{ifTrue, ifFalse}}
		reached[n.lo^edge&1], reached[n.hi^edge&1] = true, true
	}
	return bestFirst(b, forks, d.roots[0], compare)
}

// A fork is a node of the graph that is searched. Fork 0 is a dead end, and 1 ends a set.
type fork struct {
	v      Var
	summed bool       // the variable is in no set, and both its ways are taken
	next   [2]uint32  // without the variable, and with it; both come earlier in the graph
	weight [2]float64 // likewise

	// No way on from here has more mass, nor equal mass and a set that is listed before this one.
	bound Mass
	size  int32
	first uint32 // the fork at which that set has its first member, or 0
}

// A search is A* over the forks. Its bounds are exact where nothing is summed.
type search struct {
	budget  *Budget
	forks   []fork
	compare func(v, w Var) int
	queue   []*partial
}

// A partial is all the sets that start with the same choices.
type partial struct {
	chosen *member
	size   int32   // of the first set that can reach the bound
	shares []share // the forks that those choices lead to, all on one variable; the heaviest first
	bound  Mass
	sorted []Var // that set, once it has been needed
}

type member struct {
	v       Var
	earlier *member
}

type share struct {
	fork uint32
	mass Mass
}

const (
	bytesPerFork    = 64
	bytesPerPartial = 128
	bytesPerShare   = 24
)

func bestFirst(b *Budget, forks []fork, root uint32, compare func(v, w Var) int) iter.Seq2[[]Var, Mass] {
	b.Reserve(bytesPerFork * int64(len(forks)))
	return func(yield func([]Var, Mass) bool) {
		s := &search{budget: b, forks: forks, compare: compare}
		s.setBounds()
		for s.offer(nil, 0, []share{{root, Certain}}); len(s.queue) > 0; {
			p := heap.Pop(s).(*partial)
			if p.shares[0].fork != uint32(Always) {
				s.expand(p)
			} else if !yield(s.set(p), p.bound) {
				return
			}
			b.Reserve(-p.bytes())
		}
	}
}

func (p *partial) bytes() int64 {
	return bytesPerPartial + bytesPerShare*int64(len(p.shares)) + 4*int64(p.size)
}

func (s *search) setBounds() {
	s.forks[Always].bound = Certain
	for i := terminals; i < len(s.forks); i++ {
		s.budget.Spend(1)
		f := &s.forks[i]
		out, in := &s.forks[f.next[0]], &s.forks[f.next[1]]
		without, with := out.bound.times(f.weight[0]), in.bound.times(f.weight[1])
		order := with.compare(without)
		switch {
		case f.summed && order > 0:
			f.bound, f.size, f.first = with.Plus(without), in.size, in.first
		case f.summed:
			f.bound, f.size, f.first = with.Plus(without), out.size, out.first
		case order > 0 || order == 0 && !with.IsZero() &&
			(in.size+1 < out.size || in.size+1 == out.size && s.precedes(uint32(i), out.first)):
			f.bound, f.size, f.first = with, in.size+1, uint32(i)
		default:
			f.bound, f.size, f.first = without, out.size, out.first
		}
	}
}

// after returns the fork of the next member of a best set.
func (s *search) after(i uint32) uint32 { return s.forks[s.forks[i].next[1]].first }

// precedes compares two best sets of one size, by the first variable that only one of them has.
func (s *search) precedes(i, j uint32) (iFirst bool) {
	var first *Var
	note := func(v *Var, inI bool) {
		if first == nil || s.compare(*v, *first) < 0 {
			first, iFirst = v, inI
		}
	}
	for i != j {
		s.budget.Spend(1)
		switch v, w := &s.forks[i].v, &s.forks[j].v; {
		case j == 0 || i != 0 && *v > *w:
			note(v, true)
			i = s.after(i)
		case i == 0 || *w > *v:
			note(w, false)
			j = s.after(j)
		default:
			i, j = s.after(i), s.after(j)
		}
	}
	return iFirst
}

func (s *search) expand(p *partial) {
	top := &s.forks[p.shares[0].fork]
	size := p.size - top.size
	for way, chosen := range [...]*member{p.chosen, {top.v, p.chosen}} {
		shares := make([]share, len(p.shares))
		for i, from := range p.shares {
			f := &s.forks[from.fork]
			shares[i] = share{f.next[way], from.mass.times(f.weight[way])}
		}
		s.offer(chosen, size+int32(way), shares)
	}
}

// offer queues the sets that start with so many chosen members, unless they have no mass.
func (s *search) offer(chosen *member, size int32, shares []share) {
	p := &partial{chosen: chosen, shares: s.pastSums(shares)}
	if len(p.shares) == 0 {
		return
	}
	var heaviest Mass
	for i, share := range p.shares {
		mass := share.mass.by(s.forks[share.fork].bound)
		if p.bound = p.bound.Plus(mass); mass.compare(heaviest) > 0 {
			heaviest, p.shares[0], p.shares[i] = mass, share, p.shares[0]
		}
	}
	p.size = size + s.forks[p.shares[0].fork].size
	s.budget.Reserve(p.bytes())
	heap.Push(s, p)
}

// pastSums carries mass through the forks that are summed, and drops what leads nowhere.
func (s *search) pastSums(from []share) (past []share) {
	var pending []share // ascending, so that a fork has all its mass before it is taken
	add := func(fork uint32, mass Mass) {
		s.budget.Spend(1)
		i, found := slices.BinarySearchFunc(pending, fork, func(s share, fork uint32) int { return cmp.Compare(s.fork, fork) })
		if found {
			pending[i].mass = pending[i].mass.Plus(mass)
		} else if !mass.IsZero() && !s.forks[fork].bound.IsZero() {
			pending = slices.Insert(pending, i, share{fork, mass})
		}
	}
	for _, share := range from {
		add(share.fork, share.mass)
	}
	for len(pending) > 0 {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if f := &s.forks[last.fork]; f.summed {
			add(f.next[0], last.mass.times(f.weight[0]))
			add(f.next[1], last.mass.times(f.weight[1]))
		} else {
			past = append(past, last)
		}
	}
	return past
}

// set returns the first set that can reach a partial's bound.
func (s *search) set(p *partial) []Var {
	if p.sorted == nil {
		s.budget.Spend(int(p.size))
		p.sorted = make([]Var, 0, p.size)
		for m := p.chosen; m != nil; m = m.earlier {
			p.sorted = append(p.sorted, m.v)
		}
		for i := s.forks[p.shares[0].fork].first; i != 0; i = s.after(i) {
			p.sorted = append(p.sorted, s.forks[i].v)
		}
		slices.SortFunc(p.sorted, s.compare)
	}
	return p.sorted
}

func (s *search) Len() int      { return len(s.queue) }
func (s *search) Swap(i, j int) { s.queue[i], s.queue[j] = s.queue[j], s.queue[i] }
func (s *search) Push(p any)    { s.queue = append(s.queue, p.(*partial)) }

func (s *search) Less(i, j int) bool {
	p, q := s.queue[i], s.queue[j]
	if order := cmp.Or(q.bound.compare(p.bound), cmp.Compare(p.size, q.size)); order != 0 {
		return order < 0
	}
	return slices.CompareFunc(s.set(p), s.set(q), s.compare) < 0
}

func (s *search) Pop() any {
	last := s.queue[len(s.queue)-1]
	s.queue = s.queue[:len(s.queue)-1]
	return last
}
