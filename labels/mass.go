package labels

import "math"

// A Mass is a non-negative number with a wide exponent: the weight of a world of many variables
// is far below the smallest float64.
type Mass struct {
	fraction float64 // 0, or not below 2^-massStep
	scale    int     // the value is fraction * 2^(scale*massStep)
}

const massStep = 400

// Certain is the mass of 1.
var Certain = Mass{fraction: 1}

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

func (m Mass) by(n Mass) Mass { return Mass{m.fraction, m.scale + n.scale}.times(n.fraction) }

// Plus returns the sum of two masses.
func (m Mass) Plus(n Mass) Mass {
	if m.scale == n.scale {
		return Mass{m.fraction + n.fraction, m.scale}
	}
	if m.IsZero() || (!n.IsZero() && n.scale > m.scale) {
		m, n = n, m
	}
	return Mass{m.fraction + math.Ldexp(n.fraction, (n.scale-m.scale)*massStep), m.scale}
}

// compare takes masses as equal if rounding, which depends on the variable order, could part them.
func (m Mass) compare(n Mass) int {
	const tolerance = 1e-11
	switch ratio := m.Over(n); { // NaN if both are zero
	case ratio > 1+tolerance:
		return 1
	case ratio < 1-tolerance:
		return -1
	}
	return 0
}
