package client

import (
	"encoding/json"
	"maps"

	"github.com/tmsdb/tmsdb/internal/typed"
	"github.com/tmsdb/tmsdb/logic"
)

// The terms that have no parts. An Atom is a name, whatever characters it has.
type (
	Term     = logic.Term
	Atom     = logic.Atom
	String   = logic.String
	Int      = logic.Int
	BigInt   = logic.BigInt
	Float    = logic.Float
	Variable = logic.Variable
)

// Compound returns functor(args...), or an atom if there are no arguments.
// Operators are functors too: Compound("<", x, y), Compound("not", a).
func Compound(functor string, args ...Term) Term {
	if len(args) == 0 {
		return Atom(functor)
	}
	return &logic.Compound{Functor: functor, Args: args}
}

// List returns [members...].
func List(members ...Term) Term { return typed.List(members...) }

// A Step is a statement to assert, a retraction or a query. The changes up to a query are one transaction.
type Step struct{ members map[string]any }

// MarshalJSON returns the step's typed JSON form.
func (s Step) MarshalJSON() ([]byte, error) { return json.Marshal(s.members) }

func (s Step) with(name string, value any) Step {
	members := map[string]any{}
	maps.Copy(members, s.members)
	members[name] = value
	return Step{members}
}

// Assume makes a node an assumption.
func Assume(node Term) Step { return Step{}.with("assume", typed.Value(node)) }

// Conclude makes a node a premise or, with If, justifies it.
func Conclude(node Term) Step { return Step{}.with("conclude", typed.Value(node)) }

// Contradiction says that the goals cannot all hold.
func Contradiction(goals ...Term) Step { return Step{}.with("contradiction", typed.Values(goals)) }

// Choose says that at least one alternative holds. Each is an assumption or a List of them.
func Choose(alternatives ...Term) Step { return Step{}.with("choose", typed.Values(alternatives)) }

// OneOf says that exactly one of the assumptions holds.
func OneOf(members ...Term) Step { return Step{}.with("oneof", typed.Values(members)) }

// If gives a statement a body.
func (s Step) If(goals ...Term) Step { return s.with("if", typed.Values(goals)) }

// Probability gives an Assume its probability.
func (s Step) Probability(p float64) Step { return s.with("probability", p) }

// Probabilities gives each member of a OneOf its probability.
func (s Step) Probabilities(p ...float64) Step { return s.with("probabilities", p) }

// Retract takes a statement back.
func Retract(statement Step) Step { return Step{}.with("retract", statement) }

// Query asks any query, such as Query("holds", node, List(assumptions...)).
func Query(name string, args ...Term) Step {
	return Step{}.with("query", typed.Value(Compound(name, args...)))
}
