package kb

import (
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic/ground"
)

const (
	// stepsPerWork is how many diagram steps take as long as grounding one instance.
	stepsPerWork = 10
	// The gate may spend gateSteps, and gateStepsPerNode for each node that comes to it.
	gateSteps        = 50_000
	gateStepsPerNode = 60
)

// The gate keeps rules from firing on nodes that hold in no consistent environment.
//
// No label depends on it: such instances add only inconsistent environments. It makes grounding
// smaller, and finite where contradictions stop a recursion. So it lets a node through unchecked
// when labels have cost too much, unless the node comes from a rule that could be endless.
type gate struct {
	debt    int // steps spent beyond what the nodes have paid for
	blocked map[ground.Predicate]map[atms.Key]bool
}

// admit returns the nodes that the rules may fire on, and the steps that deciding took.
func (k *KB) admit(keys []atms.Key) (admitted []atms.Key, steps int) {
	g := &k.gate
	g.debt = max(0, g.debt-gateStepsPerNode*len(keys))
	possibly, certainly := k.tms.Contradictory()
	if !possibly && len(g.blocked) == 0 {
		return keys, 0
	}
	var checked []atms.Key
	allowance, last, check := gateSteps, ground.Predicate{Arity: -1}, false
	for _, key := range keys {
		if p := ground.PredicateOfText(k.tms.Name(key)); p != last {
			// An instance with a "not" makes an assumption, as does one of assume, which even an
			// inconsistent knowledge base can show. Those must not depend on when the gate looked.
			last, check = p, g.debt < gateSteps && !certainly && !k.rules.graph.FeedsNegation(p)
			if k.madeEndlessly(p) {
				check, allowance = true, DefaultAllowance
			}
		}
		g.release(last, key)
		if check {
			checked = append(checked, key)
		} else {
			admitted = append(admitted, key)
		}
	}
	if len(checked) == 0 {
		return admitted, 0
	}
	viable, blocked, steps := k.tms.Viable(checked, allowance, allowance > gateSteps && g.debt < gateSteps)
	g.debt += steps
	_, certainly = k.tms.Contradictory()
	for _, key := range blocked {
		switch p := ground.PredicateOfText(k.tms.Name(key)); {
		case k.madeEndlessly(p):
		case certainly:
			admitted = append(admitted, key)
		default:
			g.hold(p, key)
		}
	}
	return append(admitted, viable...), steps
}

func (g *gate) hold(p ground.Predicate, key atms.Key) {
	if g.blocked[p] == nil {
		g.blocked[p] = map[atms.Key]bool{}
	}
	g.blocked[p][key] = true
}

func (g *gate) release(p ground.Predicate, key atms.Key) {
	if delete(g.blocked[p], key); len(g.blocked[p]) == 0 {
		delete(g.blocked, p)
	}
}

// reopen sends back to the gate the blocked nodes that new statements exempt from it.
func (k *KB) reopen() {
	if k.rules.negating == 0 {
		return
	}
	for p, keys := range k.gate.blocked {
		if k.rules.graph.FeedsNegation(p) {
			for key := range keys {
				k.waiting = append(k.waiting, key)
			}
			delete(k.gate.blocked, p)
		}
	}
}
