package problog

import (
	"fmt"

	"github.com/tmsdb/tmsdb/logic"
)

// negate goes on from "\+ atom". The analysis has seen to it that atom is a test, or has only
// probabilistic facts whose bodies are certain. So it is false exactly when its one draw is.
func (s *solver) negate(st state, atom logic.Term) error {
	if !logic.Ground(atom) {
		return fmt.Errorf(`\+ %s is reached with an unbound variable, which is not supported`, logic.Brief(atom))
	}
	if s.program.definitionOf(atom) == nil {
		passed, err := test(atom)
		if !passed {
			s.agenda = append(s.agenda, st)
		}
		return err
	}
	if s.negations == nil {
		s.negations = &solver{program: s.program, work: s.work, tables: map[string]*table{}}
	}
	t, err := s.negations.solve(atom, st.pos)
	if err != nil {
		return err
	}
	if len(t.draws) > 0 {
		assumption, err := t.onlyDraw(atom)
		if err != nil {
			return err
		}
		s.changes = append(s.changes, logic.Change{Statement: assumption, Pos: t.draws[0].pos})
		st.used = &chain{logic.Not(assumption.Head), st.used}
	}
	s.agenda = append(s.agenda, st)
	return s.spend(workPerStep)
}

func (t *table) onlyDraw(atom logic.Term) (only logic.Statement, err error) {
	for i, d := range t.draws {
		assumption, err := d.draws(d.instance(d.values))
		if err != nil {
			return only, err
		}
		if i > 0 && assumption.String() != only.String() {
			return only, errNegation(atom)
		}
		only = assumption
	}
	return only, nil
}
