package kb

import (
	"slices"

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
	debt int // steps spent beyond what the nodes have paid for
}

// admit returns the nodes that the rules may fire on, and the steps that deciding took.
func (k *KB) admit(keys []atms.Key) (admitted []atms.Key, steps int) {
	g := &k.gate
	g.debt = max(0, g.debt-gateStepsPerNode*len(keys))
	if possibly, _ := k.tms.Contradictory(); !possibly {
		return keys, 0
	}
	endless := func(key atms.Key) bool { return k.madeEndlessly(ground.PredicateOfText(k.tms.Name(key))) }
	var checked []atms.Key
	allowance, solvent := gateSteps, g.debt < gateSteps
	for _, key := range keys {
		switch {
		case endless(key):
			checked, allowance = append(checked, key), DefaultAllowance
		case solvent:
			checked = append(checked, key)
		default:
			admitted = append(admitted, key)
		}
	}
	if len(checked) == 0 {
		return admitted, 0
	}
	viable, blocked, steps := k.tms.Viable(checked, allowance, solvent && allowance > gateSteps)
	g.debt += steps
	// Even an inconsistent knowledge base shows which assumptions its rules make.
	if _, certainly := k.tms.Contradictory(); certainly {
		viable = append(viable, slices.DeleteFunc(blocked, endless)...)
	}
	return append(admitted, viable...), steps
}
