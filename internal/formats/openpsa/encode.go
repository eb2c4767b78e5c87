package openpsa

import (
	"errors"

	"github.com/tmsdb/tmsdb/logic"
)

// An encoder writes the statements for a model.
type encoder struct {
	values   evaluator
	model    Model
	pending  []task // for the auxiliary nodes that have been named but not yet justified
	counters int
}

// A task is to justify a node so that it holds exactly when a formula does.
type task struct {
	node    logic.Term
	formula operand
	pos     logic.Position
}

func (e *encoder) encode(events []*definition) error {
	e.model.Changes = make([]logic.Change, 0, 2*len(events))
	for _, d := range events {
		if d.kind == basicEvent {
			if err := e.assume(d); err != nil {
				return err
			}
			continue
		}
		if d.kind == gate && !d.usedInOwnTree {
			e.model.Tops = append(e.model.Tops, Top{d.node, d.element.pos})
		}
		e.pending = append(e.pending, task{d.node, d.formula, d.element.pos})
	}
	for i := 0; i < len(e.pending); i++ {
		if err := e.define(e.pending[i]); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) warn(warning *logic.Error) { e.model.Warnings = append(e.model.Warnings, warning) }

func (e *encoder) add(s logic.Statement, pos logic.Position) {
	e.model.Changes = append(e.model.Changes, logic.Change{Statement: s.Canonical(), Pos: pos})
}

func (e *encoder) justify(pos logic.Position, head logic.Term, body ...logic.Term) {
	e.add(logic.Statement{Kind: logic.Justify, Head: head, Body: body}, pos)
}

func (e *encoder) assume(event *definition) error {
	s, pos := logic.Statement{Kind: logic.Assume, Head: event.node}, event.element.pos
	if len(event.element.children) > 0 {
		p, err := e.values.probability(event)
		if unknown, ok := errors.AsType[*unsupportedError](err); ok {
			e.warn(unknown.pos.Errorf("%s has no probability, because %v", event.node, unknown))
		} else if err != nil {
			return err
		} else {
			s.Probabilities = []float64{p.number}
		}
		if p.scales.mixed() {
			e.warn(pos.Errorf("the probability of %s mixes units of time; no unit is converted, and the mission time is in hours", event.node))
		}
	}
	e.add(s, pos)
	return nil
}

func (e *encoder) define(t task) error {
	if t.formula.threshold == nil {
		e.justify(t.pos, t.node, e.node(t.formula))
		return nil
	}
	switch needed, operands := t.formula.expand(); {
	case needed <= 0:
		e.justify(t.pos, t.node)
	case needed > len(operands):
		e.justify(t.pos, t.node, logic.Fail)
	case needed == len(operands):
		e.justify(t.pos, t.node, e.nodes(operands)...)
	case needed == 1:
		for _, o := range operands {
			e.justify(t.pos, t.node, e.nodes(conjuncts(o))...)
		}
	default:
		return e.count(t, needed, e.nodes(operands))
	}
	return nil
}

// conjuncts opens up a nested conjunction, which then needs no node of its own.
func conjuncts(o operand) []operand {
	if o.threshold != nil {
		if needed, operands := o.expand(); needed == len(operands) {
			return operands
		}
	}
	return []operand{o}
}

// count justifies t's node when enough inputs hold. Its counter (i, j) holds when j of the inputs
// from i on do: by input i with counter (i+1, j-1), or by counter (i+1, j) alone.
func (e *encoder) count(t task, needed int, inputs []logic.Term) error {
	n := len(inputs)
	if e.counters += needed * (n - needed + 1); e.counters > MaxCounters {
		return t.pos.Errorf("counting %d of %d inputs takes the model past the limit of %d auxiliary nodes", needed, n, MaxCounters)
	}
	counter := func(i, j int) logic.Term {
		switch i {
		case 0:
			return t.node
		case n - 1:
			return inputs[i]
		}
		return auxiliary(t.formula, logic.Int(i), logic.Int(j))
	}
	for i, input := range inputs[:n-1] {
		for j := max(needed-i, 1); j <= min(needed, n-i); j++ {
			head := counter(i, j)
			if j == 1 {
				e.justify(t.pos, head, input)
			} else {
				e.justify(t.pos, head, input, counter(i+1, j-1))
			}
			if j < n-i {
				e.justify(t.pos, head, counter(i+1, j))
			}
		}
	}
	return nil
}

func (e *encoder) nodes(operands []operand) []logic.Term {
	nodes := make([]logic.Term, len(operands))
	for i, o := range operands {
		nodes[i] = e.node(o)
	}
	return nodes
}

// node returns the node that holds when o does, and sees to it that a new one gets justified.
func (e *encoder) node(o operand) logic.Term {
	if t := o.threshold; t != nil {
		node := &t.nodes[0]
		if o.negated {
			node = &t.nodes[1]
		}
		if *node == nil {
			*node = auxiliary(o)
			e.pending = append(e.pending, task{*node, o, t.owner.element.pos})
		}
		return *node
	}
	d := o.event
	if !o.negated {
		return d.node
	}
	if d.negation == nil {
		if d.negation = logic.Not(d.node); d.kind != basicEvent {
			d.negation = logic.NewAuxiliary(d.negation)
			e.pending = append(e.pending, task{d.negation, d.formula.not(), d.element.pos})
		}
	}
	return d.negation
}

// auxiliary names a threshold of gate G as '$aux'(G,N), and its negation as '$aux'(G,-N).
func auxiliary(o operand, counter ...logic.Term) logic.Term {
	number := logic.Int(o.threshold.number)
	if o.negated {
		number = -number
	}
	return logic.NewAuxiliary(append([]logic.Term{o.threshold.owner.node, number}, counter...)...)
}
