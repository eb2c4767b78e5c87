package openpsa

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tmsdb/tmsdb/logic"
)

const basicEvents = 4

// A sample is a formula with its meaning. Bit i of a world says whether basic event i occurs.
type sample struct {
	text  string
	holds func(world int) bool
}

func randomFormula(rng *rand.Rand, events []sample, depth int) sample {
	if depth == 0 || rng.IntN(4) == 0 {
		if value := rng.IntN(2) == 0; rng.IntN(10) == 0 {
			return sample{tag(fmt.Sprintf("constant value='%t'", value)), func(int) bool { return value }}
		}
		return events[rng.IntN(len(events))]
	}
	n := 1 + rng.IntN(5)
	least := rng.IntN(n + 1)
	most := least + rng.IntN(3)
	connectives := []struct {
		opening string
		arity   int
		holds   func(count int, first bool) bool
	}{
		{"and", n, func(count int, _ bool) bool { return count == n }},
		{"or", n, func(count int, _ bool) bool { return count > 0 }},
		{"nand", n, func(count int, _ bool) bool { return count < n }},
		{"nor", n, func(count int, _ bool) bool { return count == 0 }},
		{"xor", n, func(count int, _ bool) bool { return count%2 == 1 }},
		{"not", 1, func(_ int, first bool) bool { return !first }},
		{"iff", 2, func(count int, _ bool) bool { return count != 1 }},
		{"imply", 2, func(count int, first bool) bool { return !first || count == 2 }},
		{fmt.Sprintf("atleast min='%d'", least), n, func(count int, _ bool) bool { return count >= least }},
		{fmt.Sprintf("cardinality min='%d' max='%d'", least, most), n, func(count int, _ bool) bool { return least <= count && count <= most }},
	}
	c := connectives[rng.IntN(len(connectives))]
	operands, texts := make([]sample, c.arity), make([]string, c.arity)
	for i := range operands {
		operands[i] = randomFormula(rng, events, depth-1)
		texts[i] = operands[i].text
	}
	return sample{tag(c.opening, texts...), func(world int) bool {
		count := 0
		for _, operand := range operands {
			if operand.holds(world) {
				count++
			}
		}
		return c.holds(count, operands[0].holds(world))
	}}
}

// derive returns the nodes that follow from the assumptions of a world.
func derive(model Model, world int) map[string]bool {
	derived := map[string]bool{}
	for i := range basicEvents {
		derived[fmt.Sprintf("e%d", i)] = world>>i&1 == 1
		derived[fmt.Sprintf("not(e%d)", i)] = world>>i&1 == 0
	}
	missing := func(goal logic.Term) bool { return !derived[goal.String()] }
	for changed := true; changed; {
		changed = false
		for _, change := range slices.Backward(model.Changes) {
			if s := change.Statement; s.Kind == logic.Justify && missing(s.Head) && !slices.ContainsFunc(s.Body, missing) {
				derived[s.Head.String()], changed = true, true
			}
		}
	}
	return derived
}

func TestGatesAgreeWithTruthTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var definitions []string
		var events []sample
		for i := range basicEvents + 4 {
			name := fmt.Sprint("e", i)
			meaning, definition := func(world int) bool { return world>>i&1 == 1 }, defineBasic(name)
			if i >= basicEvents {
				formula := randomFormula(rng, events, 2)
				meaning, definition = formula.holds, defineGate(name, formula.text)
			}
			events, definitions = append(events, sample{event(name), meaning}), append(definitions, definition)
		}
		model := mustRead(t, inTree(definitions...))
		for world := range 1 << basicEvents {
			derived := derive(model, world)
			for i, e := range events {
				if derived[fmt.Sprint("e", i)] != e.holds(world) {
					t.Fatalf("e%d is wrong in world %04b of\n%s", i, world, inTree(definitions...))
				}
			}
		}
		slices.Reverse(definitions)
		if !slices.Equal(statements(mustRead(t, inTree(definitions...))), statements(model)) {
			t.Fatalf("the statements depend on the order of\n%s", inTree(definitions...))
		}
	}
}
