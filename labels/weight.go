package labels

import "github.com/tmsdb/tmsdb/page"

// Formulas are an immutable copy of some functions, independent of any Functions.
type Formulas struct {
	flat
	roots []uint32
}

// Export copies functions out of their collection. What they share is copied once.
func (s *Functions) Export(fs ...Function) Formulas {
	roots := make([]uint32, len(fs))
	for i, f := range fs {
		roots[i] = uint32(f)
	}
	return Formulas{flat{nodes: s.flatten(roots, 1)}, roots}
}

// Put writes the formulas to a page.
func (d Formulas) Put(p *page.Page) {
	d.flat.Put(p)
	page.PutList(p, d.roots)
}

// ReadFormulas takes what Formulas.Put wrote.
func ReadFormulas(r *page.Reader) Formulas { return Formulas{readFlat(r, 1), page.List[uint32](r)} }

// Weights give an assignment the product of its variables' weights. The two weights of a variable
// must sum to 1, unless a formula tests it on every path to true.
type Weights func(Var) (ifFalse, ifTrue float64)

// Masses returns, for each formula, the total weight of the assignments that make it true.
func (d Formulas) Masses(weights Weights) []Mass {
	byEdge, masses := d.massesByEdge(weights), make([]Mass, len(d.roots))
	for i, root := range d.roots {
		masses[i] = byEdge[root]
	}
	return masses
}

// Both signs of each node are summed, since 1-p would lose the digits of a rare event.
func (d Formulas) massesByEdge(weights Weights) []Mass {
	masses := make([]Mass, 2*len(d.nodes))
	masses[True] = Certain
	for i := terminals; i < len(d.nodes); i++ {
		n := d.nodes[i]
		ifFalse, ifTrue := weights(Var(n.level - 1))
		for sign := range uint32(2) {
			masses[2*i+int(sign)] = masses[n.lo^sign].times(ifFalse).Plus(masses[n.hi^sign].times(ifTrue))
		}
	}
	return masses
}

// A Split divides a formula's paths to true by what they do with one variable. It leaves out the
// variable's own weight, so the mass given that the variable is true is IfTrue plus Untested.
type Split struct{ IfFalse, IfTrue, Untested Mass }

// Splits returns the split of one formula on each of the first so many variables, which include
// all that it has. It takes one pass up the diagram and one down, and never subtracts.
func (d Formulas) Splits(formula, variables int, weights Weights) []Split {
	splits, below := make([]Split, variables), d.massesByEdge(weights)
	above := make([]Mass, len(below))
	untested := make([]Mass, 2*variables) // a segment tree, whose leaves are the variables
	follow := func(from, edge uint32, mass Mass) {
		above[edge] = above[edge].Plus(mass)
		mass = mass.by(below[edge])
		for i, j := variables+int(d.nodes[edge>>1].level), variables+int(from); i < j; i, j = (i+1)/2, j/2 {
			if i%2 == 1 {
				untested[i] = untested[i].Plus(mass)
			}
			if j%2 == 1 {
				untested[j-1] = untested[j-1].Plus(mass)
			}
		}
	}
	follow(uint32(variables), d.roots[formula], Certain)
	for edge := uint32(len(above)) - 1; edge >= 2*terminals; edge-- {
		if mass := above[edge]; !mass.IsZero() {
			n := d.nodes[edge>>1]
			lo, hi, v := n.lo^edge&1, n.hi^edge&1, n.level-1
			ifFalse, ifTrue := weights(Var(v))
			splits[v].IfFalse = splits[v].IfFalse.Plus(mass.by(below[lo]))
			splits[v].IfTrue = splits[v].IfTrue.Plus(mass.by(below[hi]))
			follow(v, lo, mass.times(ifFalse))
			follow(v, hi, mass.times(ifTrue))
		}
	}
	for v := range splits {
		for i := variables + v; i > 0; i /= 2 {
			splits[v].Untested = splits[v].Untested.Plus(untested[i])
		}
	}
	return splits
}
