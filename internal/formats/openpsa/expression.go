package openpsa

import (
	"math"
	"strconv"

	"github.com/tmsdb/tmsdb/logic"
)

// A quantity is the value of an expression.
type quantity struct {
	number float64
	scales scales
}

// scales is the set of units of time that went into a quantity.
type scales uint8

const (
	hours scales = 1 << iota
	years
	billionHours
)

func (s scales) mixed() bool { return s&(s-1) != 0 }

var unitScales = map[string]scales{"hours": hours, "hours-1": hours, "years": years, "years-1": years, "fit": billionHours}

// An unsupportedError is about an expression that may be valid, but cannot be evaluated here.
type unsupportedError struct {
	pos  logic.Position
	what string
}

func (u *unsupportedError) Error() string { return u.what + " is not supported" }

// An evaluator works out expressions, each parameter once.
type evaluator struct {
	defined     *definitions
	missionTime float64
	depth       int
}

func (v *evaluator) probability(event *definition) (quantity, error) {
	p, err := v.content(event)
	if err == nil && (p.number < 0 || p.number > 1) {
		err = event.element.pos.Errorf("the probability of %s must be between 0 and 1, but is %g", event.node, p.number)
	}
	p.number = math.Abs(p.number) // never -0.0
	return p, err
}

// content evaluates the one expression inside a definition.
func (v *evaluator) content(d *definition) (quantity, error) {
	if err := d.element.checkArity(1); err != nil {
		return quantity{}, err
	}
	return v.evaluate(d.element.children[0], d.scope)
}

func (v *evaluator) evaluate(e *element, in scope) (quantity, error) {
	defer func() { v.depth-- }()
	if v.depth++; v.depth > MaxDepth {
		return quantity{}, e.pos.Errorf("expressions and parameters nest more deeply here than the limit of %d", MaxDepth)
	}
	switch e.name {
	case "float", "int":
		return number(e)
	case "bool":
		value, err := e.boolean()
		return quantity{number: truth(value)}, err
	case "system-mission-time":
		return quantity{v.missionTime, hours}, checkUnit(e, "hours")
	case "parameter":
		return v.parameter(e, in)
	case "ite":
		if err := e.checkArity(3); err != nil {
			return quantity{}, err
		}
		return v.choose(e.children, in)
	case "switch":
		arguments, err := unpair(e, "case", len(e.children)-1)
		if err != nil {
			return quantity{}, err
		}
		return v.choose(arguments, in)
	case "histogram":
		arguments, err := unpair(e, "bin", 0)
		if err != nil {
			return quantity{}, err
		}
		return v.apply(e, function{many, histogramMean}, arguments, in)
	}
	f, err := lookUp(e)
	if err != nil {
		return quantity{}, err
	}
	return v.apply(e, f, e.children, in)
}

func number(e *element) (quantity, error) {
	text := e.attribute("value")
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || !finite(x):
		return quantity{}, e.pos.Errorf("the value of <%s> must be a number such as 12, 0.5 or 1e-3, not %.40q", e.name, text)
	case e.name == "int" && x != math.Trunc(x):
		return quantity{}, e.pos.Errorf("the value of <int> must be a whole number, not %g", x)
	}
	return quantity{number: x}, e.checkArity(0)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// checkUnit refuses a reference that expects another unit than the value has.
func checkUnit(reference *element, unit string) error {
	if expected := reference.attribute("unit"); expected != "" && expected != unit {
		return reference.pos.Errorf("this <%s> expects the unit %.40q, but the value has the unit %.40q; no unit is converted", reference.name, expected, unit)
	}
	return nil
}

func (v *evaluator) parameter(reference *element, in scope) (quantity, error) {
	d, err := v.defined.resolve(reference, parameter, in)
	if err != nil {
		return quantity{}, err
	}
	unit := d.element.attribute("unit")
	if err := checkUnit(reference, unit); err != nil {
		return quantity{}, err
	}
	switch d.progress {
	case visiting:
		return quantity{}, reference.pos.Errorf("the parameter %s is defined by a cycle that leads back to itself", d.node)
	case unvisited:
		d.progress = visiting
		d.value, d.err = v.content(d)
		d.progress = visited
		if scale, stated := unitScales[unit]; stated {
			d.value.scales = scale
		}
	}
	return d.value, d.err
}

// unpair returns the children of e, with each but the one at index single replaced by the two it wraps.
func unpair(e *element, wrapper string, single int) ([]*element, error) {
	var arguments []*element
	for i, child := range e.children {
		switch {
		case i == single && child.name != wrapper:
			arguments = append(arguments, child)
		case i != single && child.name == wrapper && len(child.children) == 2:
			arguments = append(arguments, child.children...)
		default:
			return nil, child.pos.Errorf("<%s> takes one plain expression, and otherwise <%s> elements with two each", e.name, wrapper)
		}
	}
	return arguments, e.checkArity(many)
}

// choose takes pairs of a condition and a value, and then a default. It evaluates only the value chosen.
func (v *evaluator) choose(arguments []*element, in scope) (quantity, error) {
	for ; len(arguments) > 1; arguments = arguments[2:] {
		condition, err := v.evaluate(arguments[0], in)
		if err != nil {
			return quantity{}, err
		}
		if condition.number != 0 {
			return v.evaluate(arguments[1], in)
		}
	}
	return v.evaluate(arguments[0], in)
}

func (v *evaluator) apply(e *element, f function, arguments []*element, in scope) (quantity, error) {
	var result quantity
	numbers := make([]float64, len(arguments))
	for i, argument := range arguments {
		q, err := v.evaluate(argument, in)
		if err != nil {
			return quantity{}, err
		}
		numbers[i], result.scales = q.number, result.scales|q.scales
	}
	if result.number = f.apply(numbers); !finite(result.number) {
		return quantity{}, e.pos.Errorf("<%s> is undefined for the arguments %g", e.name, numbers[:min(len(numbers), 10)])
	}
	return result, nil
}
