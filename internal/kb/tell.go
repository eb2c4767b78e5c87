package kb

import (
	"iter"

	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// members yields what the statement makes assumptions, each with its probability or nil.
func (e edit) members() iter.Seq2[logic.Term, *float64] {
	s := &e.Statement
	probability := func(i int) *float64 {
		if s.Probabilities == nil {
			return nil
		}
		return &s.Probabilities[i]
	}
	return func(yield func(logic.Term, *float64) bool) {
		if len(e.bodies) == 0 || s.Kind == logic.Assume && !yield(s.Head, probability(0)) {
			return
		}
		for i, alternative := range s.Alternatives {
			for _, member := range alternative {
				if !yield(member, probability(i)) {
					return
				}
			}
		}
	}
}

// eachNegation calls visit for each "not A" in the statement.
func (e edit) eachNegation(visit func(a, not logic.Term)) {
	try := func(node logic.Term) {
		if a, negated := logic.Negated(node); negated {
			visit(a, node)
		}
	}
	for member := range e.members() {
		try(member)
	}
	for _, body := range e.bodies {
		for _, node := range body {
			try(node)
		}
	}
}

// A teller turns statements into calls on a TMS.
type teller struct {
	tms   *atms.TMS
	names []string // scratch
}

func (t *teller) namesOf(nodes []logic.Term) []string {
	t.names = t.names[:0]
	for _, node := range nodes {
		t.names = append(t.names, node.String())
	}
	return t.names
}

// tell returns the handles that undo the statement.
func (t *teller) tell(e edit) (handles []atms.Handle) {
	s := &e.Statement
	switch {
	case s.Kind == logic.Justify:
		handles = t.justify(s.Head, e.bodies)
	case len(e.bodies) == 0:
	case s.Kind == logic.Assume:
		handles = append(handles, t.tms.Assume(s.Head.String()))
	case s.Kind == logic.Choose:
		alternatives := make([][]string, len(s.Alternatives))
		for i, alternative := range s.Alternatives {
			alternatives[i] = append(alternatives[i], t.namesOf(alternative)...)
		}
		handles = append(handles, t.tms.Choose(alternatives...))
	case s.Kind == logic.OneOf:
		var names []string
		for member := range e.members() {
			names = append(names, member.String())
		}
		handles = append(handles, t.tms.OneOf(names...))
	}
	for member, probability := range e.members() {
		if probability != nil {
			handles = append(handles, t.tms.Weigh(member.String(), *probability))
		}
	}
	e.eachNegation(func(a, not logic.Term) { handles = append(handles, t.tms.Complement(a.String(), not.String())) })
	return handles
}

func (t *teller) justify(head logic.Term, bodies [][]logic.Term) (handles []atms.Handle) {
	if head == logic.False {
		for _, body := range bodies {
			handles = append(handles, t.tms.Contradict(t.namesOf(body)...))
		}
		return handles
	}
	name := head.String()
	if len(bodies) == 0 {
		return []atms.Handle{t.tms.Declare(name)}
	}
	for _, body := range bodies {
		handles = append(handles, t.tms.Justify(name, t.namesOf(body)...))
	}
	return handles
}

// annotate lets proofs quote a statement.
func annotate(tms *atms.TMS, e *entry) {
	for _, h := range e.handles {
		tms.Annotate(h, e.text)
	}
}
