package openpsa

import (
	"fmt"
	"math"
	"slices"
)

// A function returns NaN or an infinity for arguments outside its domain.
type function struct {
	arity int
	apply func(x []float64) float64
}

// functions gives the forms of each operation. A random deviate stands for its mean.
var functions = map[string][]function{
	"pi":  {{0, func([]float64) float64 { return math.Pi }}},
	"neg": unary(func(x float64) float64 { return -x }),
	"add": fold(func(x, y float64) float64 { return x + y }),
	"sub": fold(func(x, y float64) float64 { return x - y }),
	"mul": fold(func(x, y float64) float64 { return x * y }),
	"div": fold(func(x, y float64) float64 { return x / y }),
	"mod": binary(func(x, y float64) float64 { return math.Mod(math.Trunc(x), math.Trunc(y)) }),
	"pow": binary(math.Pow), "min": fold(math.Min), "max": fold(math.Max), "mean": {{many, mean}},

	"abs": unary(math.Abs), "ceil": unary(math.Ceil), "floor": unary(math.Floor),
	"sqrt": unary(math.Sqrt), "exp": unary(math.Exp), "log": unary(math.Log), "log10": unary(math.Log10),
	"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
	"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),
	"sinh": unary(math.Sinh), "cosh": unary(math.Cosh), "tanh": unary(math.Tanh),

	"not": unary(func(x float64) float64 { return truth(x == 0) }),
	"and": {{many, func(x []float64) float64 { return truth(!slices.Contains(x, 0)) }}},
	"or":  {{many, func(x []float64) float64 { return truth(slices.Min(x) != 0 || slices.Max(x) != 0) }}},
	"eq":  binary(func(x, y float64) float64 { return truth(x == y) }),
	"df":  binary(func(x, y float64) float64 { return truth(x != y) }),
	"lt":  binary(func(x, y float64) float64 { return truth(x < y) }),
	"gt":  binary(func(x, y float64) float64 { return truth(x > y) }),
	"leq": binary(func(x, y float64) float64 { return truth(x <= y) }),
	"geq": binary(func(x, y float64) float64 { return truth(x >= y) }),

	"exponential": {nonNegative(2, func(x []float64) float64 { return failure(x[0] * x[1]) })},
	"GLM":         {nonNegative(4, func(x []float64) float64 { return repairable(x[0], x[1], x[2], x[3]) })},
	"Weibull":     {nonNegative(4, func(x []float64) float64 { return weibull(x[0], x[1], x[2], x[3]) })},
	"periodic-test": {
		nonNegative(4, func(x []float64) float64 { return testedAndReplaced(x[0], x[1], x[2], x[3]) }),
		nonNegative(5, func(x []float64) float64 { return testedAndRepaired(x[0], x[1], x[2], x[3], x[4]) }),
	},

	"uniform-deviate": {{2, mean}},
	"normal-deviate":  binary(func(mean, _ float64) float64 { return mean }),
	"gamma-deviate":   {nonNegative(2, func(x []float64) float64 { return x[0] * x[1] })},
	"beta-deviate":    {nonNegative(2, func(x []float64) float64 { return x[0] / (x[0] + x[1]) })},
	"lognormal-deviate": {
		{2, func(x []float64) float64 { return math.Exp(x[0] + x[1]*x[1]/2) }}, // mu and sigma
		nonNegative(3, func(x []float64) float64 { return x[0] }),              // mean, error factor and level
	},
}

// lookUp returns the function that e applies.
func lookUp(e *element) (function, error) {
	forms, known := functions[e.name]
	if !known {
		return function{}, &unsupportedError{e.pos, fmt.Sprintf("the expression <%s>", e.name)}
	}
	if len(forms) == 1 {
		return forms[0], e.checkArity(forms[0].arity)
	}
	for _, f := range forms {
		if f.arity == len(e.children) {
			return f, nil
		}
	}
	return function{}, &unsupportedError{e.pos, fmt.Sprintf("<%s> with %d arguments", e.name, len(e.children))}
}

func unary(f func(float64) float64) []function {
	return []function{{1, func(x []float64) float64 { return f(x[0]) }}}
}

func binary(f func(x, y float64) float64) []function {
	return []function{{2, func(x []float64) float64 { return f(x[0], x[1]) }}}
}

func fold(f func(x, y float64) float64) []function {
	return []function{{many, func(x []float64) float64 {
		result := x[0]
		for _, y := range x[1:] {
			result = f(result, y)
		}
		return result
	}}}
}

func nonNegative(arity int, f func([]float64) float64) function {
	return function{arity, func(x []float64) float64 {
		if slices.Min(x) < 0 {
			return math.NaN()
		}
		return f(x)
	}}
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func mean(x []float64) float64 {
	sum := 0.0
	for _, y := range x {
		sum += y
	}
	return sum / float64(len(x))
}

// histogramMean takes the lowest bound, and then each bin's upper bound and weight.
func histogramMean(x []float64) float64 {
	var moment, total float64
	for low, bins := x[0], x[1:]; len(bins) > 0; low, bins = bins[0], bins[2:] {
		high, weight := bins[0], bins[1]
		if high <= low || weight < 0 {
			return math.NaN()
		}
		moment, total = moment+weight*(low+high)/2, total+weight
	}
	return moment / total
}
