package twin

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Base is a knowledge base: a set of statements. The zero value is empty.
type Base struct {
	statements map[string]Statement // by key
}

// A Change asserts or retracts a statement.
type Change struct {
	Statement Statement
	Retract   bool
}

// String is the change as a line of a script.
func (c Change) String() string {
	if c.Retract {
		return "retract (" + c.Statement.String() + ")."
	}
	return c.Statement.String() + "."
}

// An Outcome says what an accepted transaction did.
type Outcome struct {
	Changed bool // the statements differ from those before
	Missed  int  // retractions of statements that were not there
}

// Statements lists the surviving statements, in an order that depends on them alone.
func (b *Base) Statements() []Statement {
	var list []Statement
	for _, key := range slices.Sorted(maps.Keys(b.statements)) {
		list = append(list, b.statements[key])
	}
	return list
}

// Apply commits all of the changes, or refuses them and changes nothing.
func (b *Base) Apply(changes []Change) (Outcome, error) {
	var outcome Outcome
	next := Base{statements: map[string]Statement{}}
	maps.Copy(next.statements, b.statements)
	for _, change := range changes {
		key := change.Statement.key()
		_, present := next.statements[key]
		switch {
		case !change.Retract:
			next.statements[key] = change.Statement
		case present:
			delete(next.statements, key)
		default:
			outcome.Missed++
		}
	}
	if err := refusal(next.Statements()); err != nil {
		return Outcome{}, err
	}
	outcome.Changed = !maps.EqualFunc(b.statements, next.statements, func(_, _ Statement) bool { return true })
	*b = next
	return outcome, nil
}

// refusal says why the statements cannot stand together, if they cannot.
func refusal(statements []Statement) error {
	var declared []string
	stated := map[string]float64{}
	for _, s := range statements {
		declared = append(declared, s.members()...)
		if s.Kind == OneOf && s.Probabilities != nil && !sumsToOne(s.Probabilities) {
			return fmt.Errorf("the probabilities of %v do not sum to 1", s)
		}
		for i, p := range s.Probabilities {
			member := s.members()[i]
			if earlier, ok := stated[member]; ok && earlier != p {
				return fmt.Errorf("%s has two probabilities", member)
			}
			stated[member] = p
		}
	}
	for _, s := range statements {
		for _, node := range s.mentions() {
			if inner, ok := negated(node); ok && !slices.Contains(declared, inner) {
				return fmt.Errorf("%s negates what is no assumption", node)
			}
		}
	}
	return nil
}

func sumsToOne(probabilities []float64) bool {
	sum := 0.0
	for _, p := range probabilities {
		sum += p
	}
	return math.Abs(sum-1) < 1e-9
}
