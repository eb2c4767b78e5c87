package twin

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Base is a knowledge base: a set of statements. The zero value is empty.
type Base struct {
	statements map[string]entry // by key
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
	return mapped(b.entries(), func(e entry) Statement { return e.Statement })
}

func (b *Base) entries() []entry {
	return mapped(slices.Sorted(maps.Keys(b.statements)), func(key string) entry { return b.statements[key] })
}

// Apply commits all of the changes, or refuses them and changes nothing.
func (b *Base) Apply(changes []Change) (Outcome, error) {
	var outcome Outcome
	next := Base{statements: map[string]entry{}}
	maps.Copy(next.statements, b.statements)
	for _, change := range changes {
		key := change.Statement.key()
		_, present := next.statements[key]
		switch {
		case !change.Retract:
			next.statements[key] = newEntry(change.Statement)
		case present:
			delete(next.statements, key)
		default:
			outcome.Missed++
		}
	}
	if err := refusal(next.entries()); err != nil {
		return Outcome{}, err
	}
	outcome.Changed = !maps.EqualFunc(b.statements, next.statements, func(_, _ entry) bool { return true })
	*b = next
	return outcome, nil
}

// refusal says why the statements cannot stand together, if they cannot.
func refusal(entries []entry) error {
	var declared []string
	stated := map[string]float64{}
	for _, e := range entries {
		declared = append(declared, e.declared...)
		if e.Kind == OneOf && e.Probabilities != nil && !sumsToOne(e.Probabilities) {
			return fmt.Errorf("the probabilities of %v do not sum to 1", e)
		}
		if e.IsRule() {
			continue
		}
		for i, p := range e.Probabilities {
			member := e.members()[i]
			if earlier, ok := stated[member]; ok && earlier != p {
				return fmt.Errorf("%s has two probabilities", member)
			}
			stated[member] = p
		}
	}
	for _, e := range entries {
		for _, node := range e.mentions() {
			if inner, ok := negated(node); ok && !matchesAny(inner, declared) {
				return fmt.Errorf("%s negates what is no assumption", node)
			}
		}
	}
	if s, found := uncertainGuard(entries); found {
		return fmt.Errorf("the body of %v rests on assumptions", s)
	}
	return nil
}

func matchesAny(pattern string, nodes []string) bool {
	return slices.ContainsFunc(assignments, func(values string) bool {
		return slices.Contains(nodes, Statement{Head: pattern}.Substitute(values).Head)
	})
}

func sumsToOne(probabilities []float64) bool {
	sum := 0.0
	for _, p := range probabilities {
		sum += p
	}
	return math.Abs(sum-1) < 1e-9
}
