package kb

import (
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// A listener is a TMS, to state something, or its Undo, to take the same thing back.
type listener interface {
	Key(name string) atms.Key
	Assume(name string) atms.Handle
	Weigh(name string, probability float64)
	Declare(name string) atms.Handle
	Conclude(head atms.Key, body []atms.Key) atms.Handle
	Choose(alternatives ...[]string) atms.Handle
	OneOf(names ...string) atms.Handle
	Complement(name, negation string) atms.Handle
}

// A claim is a ground statement, or an instance of a rule, with its nodes as names.
// A justification's head and bodies are told separately, as they come in different forms.
type claim struct {
	kind          logic.Kind
	members       []string   // what it makes assumptions, in order
	alternatives  [][]string // for Choose
	probabilities []float64  // by member, or nil
	negations     [][2]string
}

// claimOf returns the claim of a ground statement whose body holds in these ways.
func claimOf(s *logic.Statement, bodies [][]logic.Term) claim {
	c := claim{kind: s.Kind, probabilities: s.Probabilities}
	note := func(node logic.Term) {
		if a, negated := logic.Negated(node); negated {
			c.negations = append(c.negations, [2]string{a.String(), node.String()})
		}
	}
	if s.Kind == logic.Assume {
		c.members = []string{s.Head.String()}
		note(s.Head)
	}
	for _, alternative := range s.Alternatives {
		for _, member := range alternative {
			c.members = append(c.members, member.String())
			note(member)
		}
		c.alternatives = append(c.alternatives, c.members[len(c.members)-len(alternative):])
	}
	for _, body := range bodies {
		for _, node := range body {
			note(node)
		}
	}
	return c
}

func (c *claim) tell(to listener) {
	for _, pair := range c.negations {
		to.Complement(pair[0], pair[1])
	}
	for i, probability := range c.probabilities {
		to.Weigh(c.members[i], probability)
	}
	switch c.kind {
	case logic.Assume:
		to.Assume(c.members[0])
	case logic.Choose:
		to.Choose(c.alternatives...)
	case logic.OneOf:
		to.OneOf(c.members...)
	case logic.Justify:
	}
}

// tell states a ground statement, or takes it back. It returns the keys of its body nodes,
// appended to those given.
func (k *KB) tell(e *edit, to listener, keys []atms.Key) []atms.Key {
	k.tms.Tag = e.slot
	if s := &e.Statement; s.Kind == logic.Justify {
		if len(e.bodies) == 0 && s.Head != logic.False {
			to.Declare(s.Head.String())
		}
		for _, body := range e.bodies {
			head, first := atms.Falsity, len(keys)
			if s.Head != logic.False {
				head = to.Key(s.Head.String())
			}
			for _, node := range body {
				keys = append(keys, to.Key(node.String()))
			}
			to.Conclude(head, keys[first:])
		}
	}
	if e.claim != nil {
		e.claim.tell(to)
		k.complementMembers(e.claim)
	}
	return keys
}
