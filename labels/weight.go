package labels

import (
	"math"

	"github.com/tmsdb/tmsdb/page"
)

// A Formula is an immutable copy of one function, independent of any Functions.
type Formula struct{ flat }

// Export copies a function out of its collection.
func (s *Functions) Export(f Function) Formula { return Formula{s.flatten(uint32(f), 1)} }

// ReadFormula takes what Formula.Put wrote.
func ReadFormula(r *page.Reader) Formula { return Formula{readFlat(r, 1)} }

// A Mass is a non-negative number with a wide exponent: the weight of a world of many variables
// is far below the smallest float64.
type Mass struct {
	fraction float64 // 0, or not below 2^-massStep
	scale    int     // the value is fraction * 2^(scale*massStep)
}

const massStep = 400

// IsZero reports whether the mass is exactly zero.
func (m Mass) IsZero() bool { return m.fraction == 0 }

// Over returns m divided by a mass that is not zero.
func (m Mass) Over(total Mass) float64 {
	return math.Ldexp(m.fraction/total.fraction, (m.scale-total.scale)*massStep)
}

func (m Mass) times(weight float64) Mass {
	const small = 1.0 / (1 << massStep)
	for ; weight < small && weight > 0; weight /= small {
		m.scale--
	}
	if m.fraction *= weight; m.fraction < small && m.fraction > 0 {
		m = Mass{m.fraction / small, m.scale - 1}
	}
	return m
}

func (m Mass) plus(n Mass) Mass {
	if m.scale == n.scale {
		return Mass{m.fraction + n.fraction, m.scale}
	}
	if m.IsZero() || (!n.IsZero() && n.scale > m.scale) {
		m, n = n, m
	}
	return Mass{m.fraction + math.Ldexp(n.fraction, (n.scale-m.scale)*massStep), m.scale}
}

// Mass returns the total weight of the assignments that make the formula true, where an
// assignment weighs the product of its variables' weights. The two weights of a variable must sum
// to 1, unless the formula tests it on every path to true.
func (d Formula) Mass(weights func(Var) (ifFalse, ifTrue float64)) Mass {
	// Both signs of each node are summed, since 1-p would lose the digits of a rare event.
	masses := make([]Mass, 2*len(d.nodes))
	masses[True] = Mass{fraction: 1}
	for i := terminals; i < len(d.nodes); i++ {
		n := d.nodes[i]
		ifFalse, ifTrue := weights(Var(n.level - 1))
		for sign := range uint32(2) {
			masses[2*i+int(sign)] = masses[n.lo^sign].times(ifFalse).plus(masses[n.hi^sign].times(ifTrue))
		}
	}
	return masses[d.root]
}
