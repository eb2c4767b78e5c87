package ground

import (
	"fmt"

	"github.com/tmsdb/tmsdb/logic"
)

// A test is a built-in goal. It computes a value from its right side, and compares its left side
// with that or binds it.
type test struct {
	kind        testKind
	left, right pattern
	// For evaluate and order: a private copy of the expression or goal, with a hole for each slot of right.
	copied logic.Term
	holes  []*logic.Term
}

type testKind uint8

const (
	unify    testKind = iota // = and ==, which can also run from left to right
	conclude                 // builds an argument of the instance, once all else has passed
	differ                   // \= and \==
	evaluate                 // is
	order                    // the other comparisons; there is no left side
)

var errTooLong = fmt.Errorf("it builds a term longer than the limit of %d MiB", logic.MaxStatement>>20)

func (c *compiler) test(goal *logic.Compound) *test {
	left, right := goal.Args[0], goal.Args[1]
	switch goal.Functor {
	case "=", "==":
		return &test{kind: unify, left: c.pattern(left), right: c.pattern(right)}
	case `\=`, `\==`:
		return &test{kind: differ, left: c.pattern(left), right: c.pattern(right)}
	case "is":
		t := &test{kind: evaluate, left: c.pattern(left), copied: right}
		c.punch(t, &t.copied)
		return t
	}
	t := &test{kind: order, copied: goal}
	c.punch(t, &t.copied)
	return t
}

// punch replaces the term at a place by a copy, and notes where its variables are.
func (c *compiler) punch(t *test, at *logic.Term) {
	switch x := (*at).(type) {
	case logic.Variable:
		t.holes, t.right.slots = append(t.holes, at), append(t.right.slots, c.slot(x))
	case *logic.Compound:
		copied := &logic.Compound{Functor: x.Functor, Args: append([]logic.Term(nil), x.Args...)}
		*at = copied
		for i := range copied.Args {
			c.punch(t, &copied.Args[i])
		}
	}
}

// passes runs a step that is a test. An error says that its arithmetic is undefined.
func (j *join) passes(s *step) (bool, error) {
	t := s.test
	for i, hole := range t.holes {
		*hole = j.values.term(j.frame[t.right.slots[i]])
	}
	switch t.kind {
	case order:
		return logic.Test(t.copied)
	case evaluate:
		number, err := logic.Evaluate(t.copied)
		return err == nil && j.matches(s, j.values.intern(number)), err
	case differ:
		return j.build(t.left) != j.build(t.right), nil
	}
	v := j.build(t.right)
	return v != undefined && j.matches(s, v), nil
}

// matches compares a value with the left side of a test, and binds what is free there.
func (j *join) matches(s *step, v value) (fits bool) {
	j.leaves, fits = j.values.flatten([]shape{s.test.left.shape}, []value{v}, j.leaves[:0])
	return fits && s.accept(j.leaves, j.frame)
}

// build returns the value of a pattern whose slots are all bound. One that is too long to be part of
// any node stops the join, and is undefined.
func (j *join) build(p pattern) value {
	if p.shape.args == nil {
		return j.frame[p.slots[0]]
	}
	length := 0
	for _, slot := range p.slots {
		length += len(j.values.text(j.frame[slot]))
	}
	if length > logic.MaxStatement {
		j.stop(errTooLong)
		return undefined
	}
	j.spent += length / bytesPerWork
	t, _ := j.values.assemble(p.shape, j.frame, p.slots)
	return j.values.intern(t)
}
