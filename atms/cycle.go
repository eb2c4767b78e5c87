package atms

import (
	"cmp"
	"container/heap"
	"encoding/binary"
	"slices"
)

const (
	// iterationSteps is the work for each term that plain iteration gets before elimination starts.
	iterationSteps = 64
	// maxFill is the most new terms that eliminating one unknown may make.
	maxFill = 1024
)

// A cycle is a strongly connected component as a system of equations: each of its nodes is an
// unknown, equal to a sum of terms.
//
// Iterating to the fixed point is quick when labels are small. When they are large, the
// approximations on the way ("the paths of at most k links") are far larger than the answer. Then
// it is better to eliminate unknowns one at a time, as Gauss would: the least solution of
// x = a or (b and x) is x = a, so a definition without its own unknown can be substituted.
type cycle[T value] struct {
	*propagator[T]
	component []nodeID
	unknowns  []unknown[T]
	byKey     map[string]*term[T]
}

type unknown[T value] struct {
	terms, uses []*term[T] // its own, and those that mention it; both keep dead ones for a while
	own, used   int        // how many of each are alive
	absorbed    int        // about how many eliminated unknowns its terms have taken in
	eliminated  bool
}

// A term is a coefficient times some unknowns, in the equation of another.
type term[T value] struct {
	head        int32
	unknowns    []int32 // ascending
	coefficient T
	dead        bool
}

func (p *propagator[T]) solveCycle(component []nodeID) {
	c := &cycle[T]{p, component, make([]unknown[T], len(component)), map[string]*term[T]{}}
	c.setUp()
	if c.iterate(int64(iterationSteps * len(c.byKey))) {
		return
	}
	eliminated := c.eliminate()
	c.iterate(-1)
	// A definition mentions only unknowns that were eliminated later, or not at all.
	for _, x := range slices.Backward(eliminated) {
		if c.needed(x) {
			c.values[component[x]] = c.sumOf(c.unknowns[x].terms, 0)
			c.progress.step()
		}
	}
}

func (c *cycle[T]) needed(x int32) bool { return c.wanted == nil || c.wanted[c.component[x]] }

func (c *cycle[T]) setUp() {
	index := make(map[nodeID]int32, len(c.component))
	for i, n := range c.component {
		index[n] = int32(i)
	}
	for x, n := range c.component {
		c.add(int32(x), nil, c.own(n))
		for _, r := range c.nodes[n].supports {
			var unknowns []int32
			var known []T
			for _, m := range c.rules[r].body {
				if y, inside := index[m]; inside {
					unknowns = append(unknowns, y)
				} else {
					known = append(known, c.values[m])
				}
			}
			c.add(int32(x), unknowns, c.conjoin(n, known))
		}
	}
}

// add puts a term in an equation, merging it with one that has the same unknowns.
func (c *cycle[T]) add(head int32, unknowns []int32, coefficient T) {
	const bytesPerTerm = 160
	if coefficient == 0 || slices.Contains(unknowns, head) {
		return
	}
	slices.Sort(unknowns)
	unknowns = slices.Compact(unknowns)
	key := binary.AppendUvarint(make([]byte, 0, 32), uint64(head))
	for _, y := range unknowns {
		key = binary.AppendUvarint(key, uint64(y))
	}
	if t := c.byKey[string(key)]; t != nil {
		t.coefficient = c.algebra.Or(t.coefficient, coefficient)
		return
	}
	c.budget.Reserve(bytesPerTerm)
	t := &term[T]{head: head, unknowns: unknowns, coefficient: coefficient}
	c.byKey[string(key)] = t
	c.unknowns[head].terms = append(c.unknowns[head].terms, t)
	c.unknowns[head].own++
	for _, y := range unknowns {
		c.unknowns[y].uses = append(c.unknowns[y].uses, t)
		c.unknowns[y].used++
	}
}

func alive[T value](terms []*term[T]) []*term[T] {
	return slices.DeleteFunc(slices.Clone(terms), func(t *term[T]) bool { return t.dead })
}

func (c *cycle[T]) sumOf(terms []*term[T], start T) T {
	sum := []T{start}
	for _, t := range terms {
		c.factors = append(c.factors[:0], t.coefficient)
		for _, y := range t.unknowns {
			c.factors = append(c.factors, c.values[c.component[y]])
		}
		sum = append(sum, c.conjoin(c.component[t.head], c.factors))
	}
	return anyOf(c.algebra, sum)
}

// iterate finds the least values of the unknowns that remain. It looks at a term again only when
// one of its unknowns has grown. It gives up after so many steps, unless that is negative.
func (c *cycle[T]) iterate(steps int64) (finished bool) {
	due := make([][]*term[T], len(c.unknowns))
	var queue []int32
	for x := range c.unknowns {
		if c.values[c.component[x]] = 0; !c.unknowns[x].eliminated && c.unknowns[x].own > 0 {
			due[x], queue = alive(c.unknowns[x].terms), append(queue, int32(x))
		}
	}
	for start := c.budget.Spent(); len(queue) > 0; queue = queue[1:] {
		if steps >= 0 && c.budget.Spent()-start > steps {
			return false
		}
		x := queue[0]
		value := &c.values[c.component[x]]
		grown := c.sumOf(due[x], *value)
		if due[x] = nil; grown == *value {
			continue
		}
		*value = grown
		for _, t := range alive(c.unknowns[x].uses) {
			if due[t.head] == nil {
				queue = append(queue, t.head)
			}
			due[t.head] = append(due[t.head], t)
		}
	}
	return true
}

// eliminate substitutes unknowns away, cheapest first, for as long as one is cheap. Those that
// nothing outside needs go first, so that their values need never be worked out.
func (c *cycle[T]) eliminate() (order []int32) {
	var queue pivots
	offer := func(x int32) {
		if u := &c.unknowns[x]; !u.eliminated && u.own*u.used <= maxFill {
			heap.Push(&queue, c.pivot(x))
		}
	}
	for x := range c.unknowns {
		offer(int32(x))
	}
	for queue.Len() > 0 {
		next := heap.Pop(&queue).(pivot)
		if x := next.unknown; !c.unknowns[x].eliminated && next == c.pivot(x) {
			order = append(order, x)
			c.progress.step()
			for _, neighbour := range c.substitute(x) {
				if u := &c.unknowns[neighbour]; neighbour != x {
					u.absorbed = min(len(c.unknowns), u.absorbed+c.unknowns[x].absorbed+1)
				}
				offer(neighbour)
			}
		}
	}
	// What a needed definition mentions is needed.
	for _, x := range order {
		if c.wanted != nil && c.needed(x) {
			for _, t := range c.unknowns[x].terms {
				for _, y := range t.unknowns {
					c.wanted[c.component[y]] = true
				}
			}
		}
	}
	return order
}

// substitute replaces an unknown by its definition everywhere, and returns the unknowns affected.
func (c *cycle[T]) substitute(x int32) (neighbours []int32) {
	u := &c.unknowns[x]
	uses := alive(u.uses)
	u.terms, u.eliminated = alive(u.terms), true
	for _, t := range slices.Concat(u.terms, uses) {
		t.dead = true
		c.unknowns[t.head].own--
		for _, y := range t.unknowns {
			c.unknowns[y].used--
		}
		neighbours = append(append(neighbours, t.head), t.unknowns...)
	}
	for _, use := range uses {
		others := slices.DeleteFunc(slices.Clone(use.unknowns), func(y int32) bool { return y == x })
		for _, t := range u.terms {
			if !slices.Contains(t.unknowns, use.head) {
				c.factors = append(c.factors[:0], use.coefficient, t.coefficient)
				c.add(use.head, slices.Concat(others, t.unknowns), c.conjoin(c.component[use.head], c.factors))
			}
		}
	}
	slices.Sort(neighbours)
	return slices.Compact(neighbours)
}

// A pivot is an unknown with the cost of eliminating it.
type pivot struct {
	cost     int
	absorbed int // breaks ties, so that a long path is joined by halves
	unknown  int32
}

func (c *cycle[T]) pivot(x int32) pivot {
	cost := c.unknowns[x].own * c.unknowns[x].used
	if c.needed(x) {
		cost += maxFill
	}
	return pivot{cost, c.unknowns[x].absorbed, x}
}

// pivots is a heap, cheapest first.
type pivots []pivot

func (h pivots) Len() int { return len(h) }
func (h pivots) Less(i, j int) bool {
	return cmp.Or(h[i].cost-h[j].cost, h[i].absorbed-h[j].absorbed) < 0
}
func (h pivots) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *pivots) Push(p any)   { *h = append(*h, p.(pivot)) }

func (h *pivots) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
