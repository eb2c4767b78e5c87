package ground

import (
	"slices"

	"github.com/tmsdb/tmsdb/logic"
)

// A rule is a statement compiled to work on a frame, which has a slot for each of its variables
// and ground subterms. Tables, tests and conclusions all name their values by slot.
type rule struct {
	id        uint32
	statement logic.Statement
	cursor    uint64
	listed    bool // in Engine.behind

	frame     []value
	constant  []bool // by slot
	variables map[logic.Variable]int
	branches  []*branch
	sources   []*source
	relations []*relation

	head    *template   // nil for false, choose and oneof
	negated []*template // each A that is "not A" among the members
	members [][]pattern // of the alternatives
	weights []pattern
	bounded bool // it builds compounds, so what it concludes has to be measured
}

// A branch is one way through the ";" of a body.
type branch struct {
	goals   []goal
	tests   []*test
	negated []*template
	results []int    // the slots that the instance is printed from
	keys    []uint32 // during a join, the node at each goal
}

// A goal is a positive node of a branch.
type goal struct {
	table *table
	slots []int // by column
	plan  *plan // for when the new node is here
}

// A source is a table with the places where a rule reads it.
type source struct {
	table  *table
	places []place
	next   int32 // during a sweep over stamps, the first row that is still to come
}

type place struct{ branch, goal int }

// A pattern is a term whose leaves are in slots.
type pattern struct {
	shape shape
	slots []int
}

// A template is a node whose arguments are in slots.
type template struct {
	pattern
	predicate Predicate
	prefix    string    // its text up to the first argument, or all of it if it has none; empty if it is not printed as f(...)
	relation  *relation // of the predicate, if it had one
	asOf      int       // this many changes to the set of relations
}

// A compiler makes a rule.
type compiler struct {
	*rule
	engine    *Engine
	constants map[value]int
	byTable   map[*table]*source
	shared    []*test // build the arguments of the members
	fresh     []Predicate
}

func (e *Engine) compile(id uint32, s logic.Statement) (*rule, []Predicate) {
	r := &rule{id: id, statement: s, variables: map[logic.Variable]int{}}
	c := compiler{rule: r, engine: e, constants: map[value]int{}, byTable: map[*table]*source{}}
	r.bounded, _ = builds(s)
	results := c.conclusions()
	for _, goals := range s.Branches() {
		if !slices.Contains(goals, logic.Term(logic.Fail)) && !slices.Contains(goals, logic.Term(logic.False)) {
			c.addBranch(goals, results)
		}
	}
	return r, c.fresh
}

// conclusions compiles all that is outside the body, and returns the slots that its nodes have.
func (c *compiler) conclusions() (results []int) {
	s := c.statement
	if s.Head != nil && s.Head != logic.False {
		c.head = c.template(s.Head, &c.shared)
		results = append(results, c.head.slots...)
	}
	for _, alternative := range s.Alternatives {
		var patterns []pattern
		for _, member := range alternative {
			t := c.template(member, &c.shared)
			patterns, results = append(patterns, t.pattern), append(results, t.slots...)
		}
		c.members = append(c.members, patterns)
	}
	for member := range members(s) {
		if positive, ok := logic.Negated(member); ok {
			c.negated = append(c.negated, c.template(positive, &c.shared))
		}
	}
	for _, weight := range s.Weights {
		c.weights = append(c.weights, c.pattern(weight))
	}
	return results
}

func (c *compiler) addBranch(goals []logic.Term, results []int) {
	b := &branch{negated: slices.Clone(c.negated), results: results}
	for _, g := range goals {
		if positive, ok := logic.Negated(g); ok {
			b.negated = append(b.negated, c.template(positive, &b.tests))
		} else if !isTest(g) {
			c.addGoal(b, g)
		} else if test, ok := g.(*logic.Compound); ok {
			b.tests = append(b.tests, c.test(test))
		}
	}
	b.tests, b.keys = append(b.tests, c.shared...), make([]uint32, len(b.goals))
	c.branches = append(c.branches, b)
}

func (c *compiler) addGoal(b *branch, node logic.Term) {
	e, p := c.engine, PredicateOf(node)
	rel := e.relations[p]
	if rel == nil {
		rel = newRelation(p)
		e.relations[p], c.fresh = rel, append(c.fresh, p)
	}
	t, leaves := rel.tableFor(node, &e.values)
	from := c.byTable[t]
	if from == nil {
		from = &source{table: t}
		c.byTable[t], c.sources, t.readers = from, append(c.sources, from), append(t.readers, c.rule)
		c.relations = append(c.relations, rel)
	}
	from.places = append(from.places, place{len(c.branches), len(b.goals)})
	b.goals = append(b.goals, goal{table: t, slots: c.slots(leaves)})
}

func (c *compiler) newSlot(v value) int {
	c.frame, c.constant = append(c.frame, v), append(c.constant, v != undefined)
	return len(c.frame) - 1
}

// slot returns the slot of a variable or a ground term.
func (c *compiler) slot(leaf logic.Term) int {
	if v, ok := leaf.(logic.Variable); ok {
		if _, known := c.variables[v]; !known || v == logic.Anonymous {
			c.variables[v] = c.newSlot(undefined)
		}
		return c.variables[v]
	}
	v := c.engine.values.intern(leaf)
	if _, known := c.constants[v]; !known {
		c.constants[v] = c.newSlot(c.engine.values.retain(v))
	}
	return c.constants[v]
}

func (c *compiler) slots(leaves []logic.Term) []int {
	slots := make([]int, len(leaves))
	for i, leaf := range leaves {
		slots[i] = c.slot(leaf)
	}
	return slots
}

func (c *compiler) pattern(t logic.Term) pattern {
	shapes, leaves := shapesOf([]logic.Term{t}, nil)
	return pattern{shapes[0], c.slots(leaves)}
}

// template gives each nested argument of a node a slot, and appends the test that builds it there.
func (c *compiler) template(node logic.Term, tests *[]*test) *template {
	t := &template{predicate: PredicateOf(node)}
	args := logic.Arguments(node)
	if args == nil {
		t.pattern, t.prefix = c.pattern(node), node.String()
		return t
	}
	t.shape = shape{t.predicate.Name, make([]shape, len(args))}
	for _, arg := range args {
		p := c.pattern(arg)
		if p.shape.args != nil {
			built := pattern{slots: []int{c.newSlot(undefined)}}
			*tests, p = append(*tests, &test{kind: conclude, left: built, right: p}), built
		}
		t.slots = append(t.slots, p.slots[0])
	}
	text := node.String()
	if _, printed, ok := logic.SplitCall(text, nil); ok {
		length := len(text)
		for _, arg := range printed {
			length -= len(arg) + len(",")
		}
		t.prefix = text[:length]
	}
	return t
}
