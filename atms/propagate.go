package atms

import (
	"cmp"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// A value is a handle on a monotone condition on assumptions: 0 never holds, and 1 always does.
type value interface{ ~uint32 }

// An algebra combines values: antichains in a labels.Space, or functions in a labels.Functions.
type algebra[T value] interface {
	And(f, g T) T
	Or(f, g T) T
	Height(f T) uint32
}

// costlyProduct is the number of steps from which a product is worth pruning with the nogoods.
const costlyProduct = 64

// A propagator computes the least values that satisfy a network's rules.
type propagator[T value] struct {
	*network
	algebra algebra[T]
	budget  *labels.Budget
	values  []T
	assume  func(n nodeID) T            // the value of an assumption by itself
	prune   func(head nodeID, term T) T // may drop what is known to be inconsistent; can be nil

	factors, terms []T // scratch
}

// solve computes one strongly connected component, given those upstream of it.
func (p *propagator[T]) solve(component []nodeID) {
	for _, n := range component {
		p.values[n] = 0
	}
	if len(component) > 1 {
		p.iterate(component)
		return
	}
	// A rule that uses its own head adds nothing, and gives 0 here.
	n := component[0]
	p.values[n] = p.sum(n, p.nodes[n].supports, p.own(n))
}

func (p *propagator[T]) own(n nodeID) T {
	if p.nodes[n].assumed {
		return p.assume(n)
	}
	return 0
}

// iterate finds the fixed point of a cycle. It fires a rule again only when its body has grown.
func (p *propagator[T]) iterate(component []nodeID) {
	type member struct {
		due  []ruleID
		uses []ruleID
	}
	members := make(map[nodeID]*member, len(component))
	for _, n := range component {
		members[n] = &member{due: slices.Clone(p.nodes[n].supports)}
		p.values[n] = p.own(n)
	}
	for _, n := range component {
		for _, r := range p.nodes[n].supports {
			for _, m := range p.rules[r].body {
				if used := members[m]; used != nil {
					used.uses = append(used.uses, r)
				}
			}
		}
	}
	for queue := slices.Clone(component); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		due := members[n].due
		members[n].due = nil
		slices.Sort(due)
		grown := p.sum(n, slices.Compact(due), p.values[n])
		if grown == p.values[n] {
			continue
		}
		p.values[n] = grown
		for _, r := range members[n].uses {
			head := members[p.rules[r].head]
			if head.due == nil {
				queue = append(queue, p.rules[r].head)
			}
			head.due = append(head.due, r)
		}
	}
}

// sum adds to a value what the rules give their head.
func (p *propagator[T]) sum(head nodeID, rules []ruleID, start T) T {
	p.terms = append(p.terms[:0], start)
	for _, r := range rules {
		before := p.budget.Spent()
		term := p.product(&p.rules[r])
		if p.prune != nil && p.budget.Spent()-before > costlyProduct+int64(len(p.rules[r].body)) {
			term = p.prune(head, term)
		}
		p.terms = append(p.terms, term)
	}
	return anyOf(p.algebra, p.terms)
}

// product returns the condition under which a rule fires.
func (p *propagator[T]) product(r *rule) T {
	p.budget.Spend(1 + len(r.body)/8)
	p.factors = p.factors[:0]
	for _, n := range r.body {
		p.factors = append(p.factors, p.values[n])
	}
	if int(r.need) == len(r.body) {
		return allOf(p.algebra, p.factors)
	}
	var one, two T // of the factors so far hold
	for _, f := range lowestFirst(p.algebra, p.factors) {
		one, two = p.algebra.Or(one, f), p.algebra.Or(two, p.algebra.And(one, f))
	}
	if r.need == 1 {
		return one
	}
	return two
}

func lowestFirst[T value](a algebra[T], values []T) []T {
	if len(values) > 2 {
		slices.SortFunc(values, func(f, g T) int {
			return cmp.Or(cmp.Compare(a.Height(f), a.Height(g)), cmp.Compare(f, g))
		})
	}
	return values
}

// anyOf and allOf combine values, which they reorder.
func anyOf[T value](a algebra[T], values []T) T {
	var sum T
	for _, f := range lowestFirst(a, values) {
		sum = a.Or(sum, f)
	}
	return sum
}

func allOf[T value](a algebra[T], values []T) T {
	var product T = 1
	for _, f := range lowestFirst(a, values) {
		product = a.And(product, f)
	}
	return product
}
