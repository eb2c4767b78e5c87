package ground

import (
	"fmt"
	"slices"

	"github.com/tmsdb/tmsdb/logic"
)

// An Instance is one match of a rule. It is reused between calls, with its slices Body and Negated.
// A function that is given one must not call the engine.
type Instance struct {
	Rule uint32
	// Head is the conclusion or assumption as printed; it is empty for false, choose and oneof.
	Head string
	// If HasKey, Head is an available node and HeadKey is its key. Otherwise it may still be one.
	HeadKey uint32
	HasKey  bool
	// Body has the key of the node at each positive goal. A node can be at several.
	Body []uint32
	// Negated has the printed A and not(A), for each "not A" in the body or among the members.
	Negated [][2]string
	// Alternatives and Probabilities are as in a canonical, ground statement.
	Alternatives  [][]string
	Probabilities []float64
	// Err says why the instance does not fire, and then only Rule is set. Such an instance is never undone.
	Err error

	branch *branch
	frame  []value
}

// deliver hands over the matches that the join has collected.
func (e *Engine) deliver(to func(*Instance)) {
	j, in := &e.join, &e.instance
	r := j.rule
	for rest := j.found; len(rest) > 0; {
		b := r.branches[rest[0]]
		*in = Instance{Rule: r.id, Body: in.Body[:0], Negated: in.Negated[:0], branch: b, frame: rest[1:][:len(r.frame)]}
		rest = rest[1+len(r.frame):]
		for _, key := range rest[:len(b.goals)] {
			in.Body = append(in.Body, uint32(key))
		}
		rest = rest[len(b.goals):]
		if err := e.describe(in, r); err == nil {
			to(in)
		} else if !j.undoing {
			j.faults = append(j.faults, err)
		}
	}
	for _, err := range j.faults {
		*in = Instance{Rule: r.id, Err: err}
		to(in)
	}
	e.values.tidy()
}

func (e *Engine) describe(in *Instance, r *rule) (err error) {
	for _, t := range in.branch.negated {
		a, err := e.print(t, in.frame)
		if err != nil {
			return err
		}
		not := "not(" + a + ")"
		if t.prefix == "" {
			not = logic.Not(e.termOf(t.pattern, in.frame)).String()
		}
		in.Negated = append(in.Negated, [2]string{a, not})
	}
	in.Probabilities = r.statement.Probabilities
	for _, weight := range r.weights {
		p, err := logic.Probability(e.termOf(weight, in.frame))
		if err != nil {
			return err
		}
		in.Probabilities = append(in.Probabilities, p)
	}
	switch {
	case r.members != nil:
		return e.describeAlternatives(in, r)
	case r.head != nil && !e.recognize(in, r.head):
		in.Head, err = e.print(r.head, in.frame)
	}
	return err
}

// recognize fills in the head if it is an available node. The index for that pays only where nodes are
// concluded many times over, so it is not built before.
func (e *Engine) recognize(in *Instance, head *template) bool {
	if head.asOf != e.relationChanges {
		head.relation, head.asOf = e.relations[head.predicate], e.relationChanges
	}
	rel := head.relation
	if rel == nil {
		return false
	}
	if rel.concluded++; !rel.whole.built && rel.concluded < 2*rel.live {
		return false
	}
	r := rel.whole.first(in.frame, head.slots[:rel.width])
	if r != noRow {
		in.HeadKey, in.HasKey = rel.keys[r], true
		in.Head = e.nodes[in.HeadKey].name
	}
	return in.HasKey
}

func (e *Engine) describeAlternatives(in *Instance, r *rule) error {
	s := logic.Statement{Kind: r.statement.Kind, Probabilities: in.Probabilities}
	for _, patterns := range r.members {
		alternative := make([]logic.Term, len(patterns))
		for i, p := range patterns {
			alternative[i] = e.termOf(p, in.frame)
			if err := checkLiteral(alternative[i]); err != nil {
				return err
			}
		}
		s.Alternatives = append(s.Alternatives, alternative)
	}
	s = s.Canonical()
	in.Alternatives, in.Probabilities = make([][]string, len(s.Alternatives)), s.Probabilities
	for i, alternative := range s.Alternatives {
		for _, member := range alternative {
			in.Alternatives[i] = append(in.Alternatives[i], member.String())
		}
	}
	_, err := s.CheckDistribution()
	return err
}

func (e *Engine) termOf(p pattern, frame []value) logic.Term {
	t, _ := e.values.assemble(p.shape, frame, p.slots)
	return t
}

func (e *Engine) print(t *template, frame []value) (string, error) {
	switch {
	case t.predicate.Arity == 0:
		return t.prefix, nil
	case t.prefix == "":
		node := e.termOf(t.pattern, frame)
		return node.String(), checkLiteral(node)
	}
	b := append(e.buffer[:0], t.prefix...)
	for _, slot := range t.slots {
		b = append(append(b, e.values.text(frame[slot])...), ',')
	}
	b[len(b)-1], e.buffer = ')', b
	return string(b), nil
}

func checkLiteral(t logic.Term) error {
	if _, negated := logic.Negated(t); !negated && !logic.IsNode(t) {
		return fmt.Errorf("%s cannot be a node", logic.Brief(t))
	}
	return nil
}

// Bindings returns the printed value of each named variable in the instance of a rule that has the
// given head and body, or nil if there is none. The body has printed nodes, not(A) included, in any
// order. For choose and oneof, head is a member or is empty.
func Bindings(s logic.Statement, head string, body []string) (bindings map[string]string) {
	body = slices.Compact(slices.Sorted(slices.Values(body)))
	e := New()
	e.AddRule(0, s, 0)
	for i, name := range body {
		e.Add(name, uint32(i), uint64(i)+firstStamp)
	}
	r := e.rules[0]
	// An instance past a limit is as good as none.
	_, _ = e.Advance(0, MaxBurst, func(in *Instance) {
		if bindings != nil || in.Err != nil || !in.concludes(head) || !in.uses(body, len(r.negated)) {
			return
		}
		bindings = map[string]string{}
		for name, slot := range r.variables {
			if name != logic.Anonymous && in.branch.binds(slot) {
				bindings[string(name)] = e.values.term(in.frame[slot]).String()
			}
		}
	})
	return bindings
}

func (in *Instance) concludes(head string) bool {
	if in.Head != "" {
		return in.Head == head
	}
	return head == "" || in.Alternatives == nil || slices.Contains(slices.Concat(in.Alternatives...), head)
}

// uses reports whether the body is exactly the given one, which is sorted and was added in that order.
func (in *Instance) uses(body []string, negatedMembers int) bool {
	var used []string
	for _, key := range in.Body {
		used = append(used, body[key])
	}
	for _, pair := range in.Negated[negatedMembers:] {
		used = append(used, pair[1])
	}
	slices.Sort(used)
	return slices.Equal(slices.Compact(used), body)
}

// binds reports whether a slot has a value on this branch.
func (b *branch) binds(slot int) bool {
	return slices.ContainsFunc(b.goals, func(g goal) bool { return slices.Contains(g.slots, slot) }) ||
		slices.ContainsFunc(b.tests, func(t *test) bool {
			return slices.Contains(t.left.slots, slot) || slices.Contains(t.right.slots, slot)
		})
}
