package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// A route is one way to solve a problem: a representation, with a variable order.
type route interface {
	// label returns the label of the first goal.
	label() labels.Family
	// nogoods returns nogoods that rule out every completion that derives false. If closed is
	// set, they are all the minimal inconsistent environments.
	nogoods(closed bool) labels.Family
	base() *layout
}

// A plan is what all the attempts at a problem share.
type plan struct {
	problem
	sequence [][]nodeID // the components in the order to compute them: the contradictions' first
	wanted   []bool     // by node: a goal, or used outside its component
}

func (p problem) plan() *plan {
	roots := append(p.where(isContradiction), p.goals...)
	sequence := p.components(roots, func(nodeID) bool { return false }, new(nodeSet))
	wanted := make([]bool, len(p.nodes))
	var inside nodeSet
	for _, component := range sequence {
		inside.clear()
		inside.addAll(component)
		for _, n := range component {
			for m := range p.antecedents(n) {
				wanted[m] = wanted[m] || !inside.has(m)
			}
		}
	}
	for _, n := range p.goals {
		wanted[n] = true
	}
	return &plan{p, sequence, wanted}
}

// A layout gives each assumption of a problem a variable, and has the space for the answer.
type layout struct {
	*plan
	progress  *progress
	budget    *labels.Budget
	space     *labels.Space
	order     []nodeID     // by variable
	variables []labels.Var // by node
}

func newLayout(p *plan, order []nodeID, b *labels.Budget, progress *progress) *layout {
	l := &layout{p, progress, b, labels.NewSpace(b), order, make([]labels.Var, len(p.nodes))}
	for v, n := range order {
		l.variables[n] = labels.Var(v)
	}
	return l
}

func (l *layout) base() *layout                { return l }
func (l *layout) variable(n nodeID) labels.Var { return l.variables[n] }

// overVariables returns the disjunctions, lowest first.
func (l *layout) overVariables() []labels.Disjunction {
	disjunctions := make([]labels.Disjunction, len(l.disjunctions))
	for i := range l.disjunctions {
		disjunctions[i] = l.disjunctions[i].over(l.variable)
	}
	slices.SortStableFunc(disjunctions, func(d, e labels.Disjunction) int { return int(d[0][0]) - int(e[0][0]) })
	return disjunctions
}

// complements returns the sets of an assumption with its negation.
func (l *layout) complements() labels.Family {
	var pairs []labels.Family
	for _, d := range l.disjunctions {
		if d.kind == complement {
			pairs = append(pairs, l.space.Set(l.variable(d.alternatives[0][0]), l.variable(d.alternatives[1][0])))
		}
	}
	return anyOf(l.space, pairs)
}

// evaluate computes the contradictions and then the goals. It hands each contradiction's value to
// found as soon as it has it.
func evaluate[T value](l *layout, p *propagator[T], found func(T)) {
	p.network, p.budget, p.values = l.network, l.budget, make([]T, len(l.nodes))
	p.wanted, p.progress = slices.Clone(l.wanted), l.progress
	for _, component := range l.sequence {
		p.solve(component)
		l.progress.stage()
		if n := component[0]; l.nodes[n].role == contradiction {
			found(p.values[n])
		}
	}
}

// byAntichains computes with minimal sets throughout. It suits labels with few or sparse sets,
// and problems where nogoods prune much.
type byAntichains struct {
	*layout
	values []labels.Family
	found  []labels.Family // plain nogoods
}

func newByAntichains(l *layout) route {
	r := &byAntichains{layout: l}
	p := &propagator[labels.Family]{
		algebra: l.space,
		assume:  func(n nodeID) labels.Family { return l.space.Set(l.variable(n)) },
		prune:   func(_ nodeID, term labels.Family) labels.Family { return l.space.Without(term, r.nogoods(false)) },
	}
	evaluate(l, p, func(f labels.Family) { r.found = append(r.found, f) })
	r.values = p.values
	r.nogoods(false)
	l.progress.stage()
	return r
}

func (r *byAntichains) nogoods(closed bool) labels.Family {
	plain := anyOf(r.space, r.found)
	r.found = append(r.found[:0], plain)
	if closed {
		return r.space.Phi(plain, r.overVariables()...)
	}
	return plain
}

// label follows Theorem 7 of Gunter et al.
func (r *byAntichains) label() labels.Family {
	label := r.values[r.goals[0]]
	if len(r.disjunctions) > 0 {
		label = r.space.Phi(r.space.Or(label, r.nogoods(false)), r.overVariables()...)
	}
	return r.space.Without(label, r.nogoods(true))
}

// byFunctions computes with Boolean functions of the worlds, where an assumption and its negation
// are one variable, and takes minimal sets only at the end. It suits dense labels, such as those of
// fault trees, and is the only route to probabilities.
type byFunctions struct {
	*layout
	functions *labels.Functions
	values    []labels.Function
	negations []bool // by variable: it is the negation of the one below
	broken    labels.Function
}

func newByFunctions(l *layout) route {
	r := &byFunctions{layout: l, functions: labels.NewFunctions(l.budget), negations: make([]bool, len(l.order)+1)}
	for _, d := range l.disjunctions {
		if d.kind == complement {
			r.negations[l.variable(d.alternatives[1][0])] = true
		}
	}
	var found []labels.Function
	p := &propagator[labels.Function]{algebra: r.functions, assume: r.literal}
	evaluate(l, p, func(f labels.Function) { found = append(found, f) })
	r.values, r.broken = p.values, anyOf(r.functions, found)
	l.progress.stage()
	return r
}

func (r *byFunctions) literal(n nodeID) labels.Function {
	v := r.variable(n)
	if r.negations[v] {
		return r.functions.Var(v - 1).Not()
	}
	return r.functions.Var(v)
}

// possible returns the worlds that satisfy the disjunctions and do not derive false.
func (r *byFunctions) possible() labels.Function {
	conditions := []labels.Function{r.broken.Not()}
	for _, d := range r.disjunctions {
		alternatives := make([]labels.Function, len(d.alternatives))
		for i, alternative := range d.alternatives {
			members := make([]labels.Function, len(alternative))
			for j, n := range alternative {
				members[j] = r.literal(n)
			}
			alternatives[i] = allOf(r.functions, members)
		}
		conditions = append(conditions, anyOf(r.functions, alternatives))
	}
	return allOf(r.functions, conditions)
}

// implicants is Φ in this form: the minimal environments all of whose worlds satisfy f.
func (r *byFunctions) implicants(f labels.Function) labels.Family {
	return r.space.Implicants(r.functions, f, len(r.disjunctions) == 0, func(v labels.Var) bool { return r.negations[v+1] })
}

func (r *byFunctions) nogoods(closed bool) labels.Family {
	ruledOut := r.broken
	if closed {
		ruledOut = r.possible().Not()
	}
	return r.space.Or(r.implicants(ruledOut), r.complements())
}

func (r *byFunctions) label() labels.Family {
	holds := r.values[r.goals[0]]
	if len(r.disjunctions) > 0 {
		holds = r.functions.Or(holds, r.possible().Not())
	}
	return r.space.Without(r.implicants(holds), r.implicants(r.possible().Not()))
}
