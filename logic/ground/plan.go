package ground

import (
	"math"
	"slices"
)

// A plan is an order for the goals and tests of a branch.
type plan struct {
	steps []step
	sizes []int // of each goal's table, when the order was chosen
}

// A step reads the rows of a goal, or runs a test.
type step struct {
	test    *test
	goal    int
	table   *table
	index   *index // nil to read every row
	inputs  []int  // the slots that it needs; for a goal, the key of its index
	binds   []move
	repeats []move // compared, after the binding
}

// A move pairs a column of a row with a slot.
type move struct{ column, slot int }

// accept binds slots to the values of a row, and reports whether the rest of it agrees with the frame.
func (s *step) accept(row, frame []value) bool {
	for _, m := range s.binds {
		frame[m.slot] = row[m.column]
	}
	for _, m := range s.repeats {
		if frame[m.slot] != row[m.column] {
			return false
		}
	}
	return true
}

// suits reports whether the tables are still about as large as they were.
func (p *plan) suits(b *branch) bool {
	for i, then := range p.sizes {
		if now := b.goals[i].table.live; now > 4*then+8 || then > 4*now+8 {
			return false
		}
	}
	return true
}

// A planner is greedy: it takes each test as soon as it can run, then the goal with the fewest
// expected matches.
type planner struct {
	plan
	rule   *rule
	branch *branch
	bound  []bool // by slot
	goals  []int  // still to place
	tests  []*test
}

// noGoal is where the join starts in a branch that has only tests.
const noGoal = -1

// newPlan returns a plan whose first step takes a given row for the goal start.
func newPlan(r *rule, b *branch, start int) *plan {
	p := planner{rule: r, branch: b, bound: slices.Clone(r.constant), tests: slices.Clone(b.tests)}
	for i, g := range b.goals {
		if p.sizes = append(p.sizes, g.table.live); i != start {
			p.goals = append(p.goals, i)
		}
	}
	if start != noGoal {
		p.add(step{goal: start}, b.goals[start].slots, nil)
	}
	for p.placeTests(); len(p.goals) > 0; p.placeTests() {
		best := slices.MinFunc(p.goals, func(a, b int) int { return p.expected(a) - p.expected(b) })
		p.placeGoal(best)
		p.goals = slices.DeleteFunc(p.goals, func(i int) bool { return i == best })
	}
	return &p.plan
}

// expected guesses how many rows a goal will match, supposing that each variable column divides them
// equally. A constant is taken to say little, as it often names a kind.
func (p *planner) expected(goal int) int {
	g := p.branch.goals[goal]
	rows, free, known := float64(g.table.live), 0.0, 0.0
	for _, slot := range g.slots {
		switch {
		case p.rule.constant[slot]:
			rows /= 2
		case p.bound[slot]:
			known++
		default:
			free++
		}
	}
	if free == 0 {
		return 0
	}
	return 1 + int(math.Pow(rows, free/(free+2*known)))
}

func (p *planner) placeGoal(goal int) {
	g := p.branch.goals[goal]
	s := step{goal: goal, table: g.table}
	var key []int
	for column, slot := range g.slots {
		if p.bound[slot] {
			key, s.inputs = append(key, column), append(s.inputs, slot)
		}
	}
	if key != nil {
		s.index = g.table.index(key)
	}
	p.add(s, g.slots, key)
}

// add appends a step that is given a value for each of slots. Those in the columns of key agree already.
func (p *planner) add(s step, slots, key []int) {
	for column, slot := range slots {
		if !p.bound[slot] {
			p.bound[slot], s.binds = true, append(s.binds, move{column, slot})
		} else if _, agrees := slices.BinarySearch(key, column); !agrees {
			s.repeats = append(s.repeats, move{column, slot})
		}
	}
	p.steps = append(p.steps, s)
}

func (p *planner) placeTests() {
	for before := -1; len(p.tests) != before; {
		before = len(p.tests)
		p.tests = slices.DeleteFunc(p.tests, func(t *test) bool { return t.kind != conclude && p.placeTest(t) })
	}
	if len(p.goals) == 0 {
		p.tests = slices.DeleteFunc(p.tests, p.placeTest)
	}
}

// placeTest reports whether the test can run yet, and if so adds it.
func (p *planner) placeTest(t *test) bool {
	// Taking a value apart is cheaper than building one.
	if t.kind == unify && p.ready(t.left) && (t.left.shape.args == nil || !p.ready(t.right)) {
		t = &test{kind: unify, left: t.right, right: t.left}
	}
	if !p.ready(t.right) || t.kind == differ && !p.ready(t.left) {
		return false
	}
	inputs := slices.Clone(t.right.slots)
	for _, slot := range t.left.slots {
		if p.bound[slot] {
			inputs = append(inputs, slot)
		}
	}
	p.add(step{test: t, inputs: inputs}, t.left.slots, nil)
	return true
}

func (p *planner) ready(side pattern) bool {
	return !slices.ContainsFunc(side.slots, func(slot int) bool { return !p.bound[slot] })
}
