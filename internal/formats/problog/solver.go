package problog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/logic/ground"
)

// MaxWork bounds the top-down grounding of one program, in steps and subterms visited.
const MaxWork = 30_000_000

const (
	workPerStep     = 8
	workPerInstance = 32
)

var (
	errEndless = errors.New("grounding this clause passes the limit on work; it may never end")
	errTooBig  = fmt.Errorf("this clause builds a term with more than the limit of %d subterms", ground.MaxBuiltSize)
)

// A solver finds the atoms that hold in some world, top-down, from left to right and with a table for
// each distinct call. Calls may have variables, but answers must be ground.
type solver struct {
	program *program
	work    *int // left
	tables  map[string]*table
	agenda  []state
	// The solver for negated atoms, whose tables can be finished while these are not.
	negations *solver
	changes   []logic.Change // the instances of closed predicates
}

type table struct {
	answers []logic.Term
	known   map[string]bool
	waiting []state // each at its call to this table
	draws   []draw  // that conclude its answers
}

// A draw is an instance of a probabilistic fact.
type draw struct {
	caseOf
	values []logic.Term
}

// A state is a clause part of the way through its body.
type state struct {
	caseOf
	values []logic.Term // of the clause's variables
	goals  *chain       // still to prove, as written
	used   *chain       // the ground literals that it rests on so far
	table  *table       // where its answer goes
}

type chain struct {
	term logic.Term
	next *chain
}

func prepend(terms []logic.Term, to *chain) *chain {
	for i := len(terms) - 1; i >= 0; i-- {
		to = &chain{terms[i], to}
	}
	return to
}

func newSolver(p *program, work int) *solver {
	return &solver{program: p, work: &work, tables: map[string]*table{}}
}

// instance returns the function that gives a clause's variables the given values.
func (c *clause) instance(values []logic.Term) func(logic.Term) logic.Term {
	return func(t logic.Term) logic.Term {
		if len(values) == 0 {
			return t
		}
		return logic.Substitute(t, func(v logic.Variable) logic.Term { return values[c.places[v]] })
	}
}

// solve returns the finished table of a goal whose predicate is defined.
func (s *solver) solve(goal logic.Term, pos logic.Position) (*table, error) {
	t, err := s.call(goal)
	if err != nil {
		return nil, pos.Errorf("%v", err)
	}
	return t, s.run()
}

func (s *solver) run() error {
	for len(s.agenda) > 0 {
		st := s.agenda[len(s.agenda)-1]
		s.agenda = s.agenda[:len(s.agenda)-1]
		if err := s.step(st); err != nil {
			if _, placed := errors.AsType[*logic.Error](err); placed {
				return err
			}
			return st.pos.Errorf("%v", err)
		}
	}
	return nil
}

func (s *solver) spend(work int) error {
	if *s.work -= work; *s.work < 0 {
		return errEndless
	}
	return nil
}

func (s *solver) call(goal logic.Term) (*table, error) {
	goal = standardized(goal)
	key := goal.String()
	if t := s.tables[key]; t != nil {
		return t, s.spend(len(key) / 4)
	}
	t := &table{}
	s.tables[key] = t
	for _, c := range s.program.definitionOf(goal).candidates(goal) {
		if err := s.resume(state{caseOf: c, values: c.variables, goals: prepend(c.body, nil), table: t}, c.head(), goal); err != nil {
			return nil, err
		}
	}
	return t, s.spend(len(key) / 4)
}

// resume puts a state on the agenda if two terms unify.
func (s *solver) resume(st state, a, b logic.Term) error {
	work := workPerStep
	if apply, ok := logic.Unify(a, b); ok {
		st.values = applyAll(apply, st.values)
		for _, value := range st.values {
			size := logic.Size(value, ground.MaxBuiltSize)
			if work += size; size > ground.MaxBuiltSize {
				return errTooBig
			}
		}
		if len(s.agenda) == cap(s.agenda) {
			s.agenda = slices.Grow(s.agenda, len(s.agenda)) // append grows a long one too slowly
		}
		s.agenda = append(s.agenda, st)
	}
	return s.spend(work)
}

func (s *solver) step(st state) error {
	if st.goals == nil {
		return s.conclude(st)
	}
	written := st.goals.term
	if name, arity := logic.Indicator(written); arity == 2 && (name == "," || name == ";") {
		return s.branch(st, name, logic.Arguments(written))
	}
	goal := st.instance(st.values)(written)
	if s.program.definitionOf(goal) != nil {
		return s.await(st, goal)
	}
	st.goals = st.goals.next
	if atom, negated := logic.Negated(goal); negated {
		return s.negate(st, atom)
	}
	return solveBuiltin(goal, func(a, b logic.Term) error { return s.resume(st, a, b) })
}

func (s *solver) branch(st state, connective string, sides []logic.Term) error {
	rest := st.goals.next
	if connective == "," {
		st.goals = prepend(sides, rest)
	} else {
		st.goals = &chain{sides[1], rest}
		s.agenda = append(s.agenda, st)
		st.goals = &chain{sides[0], rest}
	}
	s.agenda = append(s.agenda, st)
	return s.spend(workPerStep)
}

// await gives a state the answers to its call: those there are, and those to come.
func (s *solver) await(st state, goal logic.Term) error {
	t, err := s.call(goal)
	if err != nil {
		return err
	}
	st.goals = &chain{goal, st.goals.next}
	t.waiting = append(t.waiting, st)
	for _, answer := range t.answers {
		if err := s.feed(st, answer); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver) feed(st state, answer logic.Term) error {
	goal := st.goals.term
	st.goals, st.used = st.goals.next, &chain{answer, st.used}
	return s.resume(st, goal, answer)
}

func (s *solver) conclude(st state) error {
	apply := st.instance(st.values)
	head := apply(st.head())
	if d := s.program.definitionOf(head); d != nil {
		if err := s.record(st, head, d); err != nil {
			return err
		}
	}
	t, key := st.table, head.String()
	if err := s.spend(len(key) / 4); err != nil || t.known[key] {
		return err
	}
	if t.known == nil {
		t.known = map[string]bool{}
	}
	t.known[key], t.answers = true, append(t.answers, head)
	for _, waiting := range t.waiting {
		if err := s.feed(waiting, head); err != nil {
			return err
		}
	}
	return nil
}

// record checks an instance, and keeps it if no rule will make it.
func (s *solver) record(st state, head logic.Term, d *definition) error {
	if !logic.Ground(head) || st.weights != nil && !allGround(st.values) {
		return fmt.Errorf("this clause for %s is called so that a variable stays unbound, which is not supported", d.predicate)
	}
	keep := func(statement logic.Statement) {
		if d.level == closed {
			s.changes = append(s.changes, logic.Change{Statement: statement.Canonical(), Pos: st.pos})
		}
	}
	rule := logic.Statement{Kind: logic.Justify, Head: head}
	for used := st.used; used != nil; used = used.next {
		rule.Body = append(rule.Body, used.term)
	}
	if st.weights != nil {
		apply := st.instance(st.values)
		draws, err := st.draws(apply)
		if err != nil {
			return err
		}
		keep(draws)
		rule.Body, st.table.draws = append(rule.Body, apply(st.draw(st.index))), append(st.table.draws, draw{st.caseOf, st.values})
	}
	keep(rule)
	return s.spend(workPerInstance + len(rule.Body) + len(st.heads))
}
