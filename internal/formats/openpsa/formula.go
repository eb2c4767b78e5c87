package openpsa

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tmsdb/tmsdb/logic"
)

// An operand is an event or a threshold, or the negation of one.
type operand struct {
	event     *definition
	threshold *threshold
	negated   bool
}

// A threshold holds when at least min of its operands do. Every connective is made of these,
// because the negation of a threshold is a threshold of negations.
type threshold struct {
	min      int
	operands []operand
	owner    *definition
	number   int           // among the owner's thresholds
	nodes    [2]logic.Term // for itself and its negation, once something needs them
}

func (o operand) not() operand {
	o.negated = !o.negated
	return o
}

// expand returns the count and operands of a threshold, with any negation pushed into them.
func (o operand) expand() (needed int, operands []operand) {
	t := o.threshold
	if !o.negated {
		return t.min, t.operands
	}
	operands = make([]operand, len(t.operands))
	for i, inner := range t.operands {
		operands[i] = inner.not()
	}
	return len(operands) - t.min + 1, operands
}

// readFormulas gives each gate and house event its formula.
func (ds *definitions) readFormulas() (err error) {
	for _, d := range ds.events {
		r := formulaReader{defined: ds, owner: d}
		switch children := d.element.children; {
		case d.kind == basicEvent:
		case d.kind == houseEvent && len(children) == 0:
			d.formula = r.any()
		case d.kind == houseEvent && children[0].name != "constant":
			err = children[0].pos.Errorf("a house event takes a <constant>, not <%s>", children[0].name)
		default:
			if err = d.element.checkArity(1); err == nil {
				d.formula, err = r.read(children[0])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A formulaReader reads the formula of one definition.
type formulaReader struct {
	defined    *definitions
	owner      *definition
	thresholds int
}

var connectiveArity = map[string]int{
	"and": many, "or": many, "nand": many, "nor": many, "xor": many, "atleast": many, "cardinality": many,
	"not": 1, "iff": 2, "imply": 2, "constant": 0,
}

func (r *formulaReader) read(e *element) (operand, error) {
	switch k := kind(e.name); k {
	case gate, basicEvent, houseEvent, anyEvent:
		return r.reference(e, k)
	}
	arity, known := connectiveArity[e.name]
	if !known {
		return operand{}, e.pos.Errorf("unexpected element <%s> in a formula", e.name)
	}
	err := e.checkArity(arity)
	operands := make([]operand, len(e.children))
	for i := 0; i < len(operands) && err == nil; i++ {
		operands[i], err = r.read(e.children[i])
	}
	if err != nil {
		return operand{}, err
	}
	return r.connect(e, operands)
}

func (r *formulaReader) reference(e *element, k kind) (operand, error) {
	if stated := kind(e.attribute("type")); k == anyEvent && stated != "" {
		if k = stated; k != gate && k != basicEvent && k != houseEvent {
			return operand{}, e.pos.Errorf("%.40q is not a type of event", stated)
		}
	}
	d, err := r.defined.resolve(e, k, r.owner.scope)
	if err != nil {
		return operand{}, err
	}
	if d.kind == gate {
		r.owner.inputs = append(r.owner.inputs, d)
		d.usedInOwnTree = d.usedInOwnTree || d.scope.tree == r.owner.scope.tree
	}
	return operand{event: d}, nil
}

func (r *formulaReader) connect(e *element, operands []operand) (operand, error) {
	switch e.name {
	case "and":
		return r.all(operands...), nil
	case "or":
		return r.any(operands...), nil
	case "nand":
		return r.all(operands...).not(), nil
	case "nor":
		return r.any(operands...).not(), nil
	case "not":
		return operands[0].not(), nil
	case "xor":
		return r.odd(operands), nil
	case "iff":
		return r.odd(operands).not(), nil
	case "imply":
		return r.any(operands[0].not(), operands[1]), nil
	case "constant":
		value, err := e.boolean()
		if value {
			return r.all(), nil
		}
		return r.any(), err
	}
	return r.count(e, operands)
}

// count reads atleast and cardinality.
func (r *formulaReader) count(e *element, operands []operand) (operand, error) {
	least, err := strconv.Atoi(e.attribute("min"))
	if err != nil || least < 0 || least > len(operands) {
		return operand{}, e.pos.Errorf("<%s> needs a min from 0 to %d, the number of its inputs", e.name, len(operands))
	}
	if e.name == "atleast" {
		return r.atLeast(least, operands), nil
	}
	most, err := strconv.Atoi(e.attribute("max"))
	if err != nil || most < least {
		return operand{}, e.pos.Errorf("<cardinality> needs a max that is no less than its min")
	}
	return r.all(r.atLeast(least, operands), r.atLeast(min(most, len(operands))+1, operands).not()), nil
}

func (r *formulaReader) atLeast(needed int, operands []operand) operand {
	r.thresholds++
	return operand{threshold: &threshold{min: needed, operands: operands, owner: r.owner, number: r.thresholds}}
}

func (r *formulaReader) all(operands ...operand) operand { return r.atLeast(len(operands), operands) }
func (r *formulaReader) any(operands ...operand) operand { return r.atLeast(1, operands) }

// odd holds when an odd number of the operands do.
func (r *formulaReader) odd(operands []operand) operand {
	result := operands[0]
	for _, next := range operands[1:] {
		result = r.any(r.all(result, next.not()), r.all(result.not(), next))
	}
	return result
}

// A visit is a gate on the path of a depth-first search, with how many of its inputs are done.
type visit struct {
	gate *definition
	next int
}

// checkAcyclic keeps its own stack, as a chain of gates can be any length.
func checkAcyclic(events []*definition) error {
	var path []visit
	for _, root := range events {
		path = append(path, visit{gate: root})
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.gate.progress == visited || top.next == len(top.gate.inputs) {
				top.gate.progress, path = visited, path[:len(path)-1]
				continue
			}
			input := top.gate.inputs[top.next]
			top.gate.progress, top.next = visiting, top.next+1
			if input.progress == visiting {
				return cycleError(path[slices.IndexFunc(path, func(v visit) bool { return v.gate == input }):])
			}
			path = append(path, visit{gate: input})
		}
	}
	return nil
}

func cycleError(cycle []visit) error {
	const shown = 10
	var names []string
	for _, v := range cycle[:min(len(cycle), shown)] {
		names = append(names, v.gate.node.String())
	}
	if len(cycle) > shown {
		names = append(names, "...")
	}
	first := cycle[0].gate
	return first.element.pos.Errorf("these gates form a cycle: %s -> %s", strings.Join(names, " -> "), first.node)
}
