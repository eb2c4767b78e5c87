package atms

import (
	"fmt"
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

type weight struct{ ifFalse, ifTrue float64 }

// weights are by node.
type weights []weight

func (w weights) over(order []nodeID) labels.Weights {
	return func(v labels.Var) (float64, float64) { return w[order[v]].ifFalse, w[order[v]].ifTrue }
}

// weighable says why an assumption has no probability to use, if it has none.
func (n *node) weighable() error {
	switch {
	case n.disputed:
		return fmt.Errorf("%w: the assumption %s has two probabilities", ErrNoProbability, n.name)
	case !n.weighed:
		return fmt.Errorf("%w: the assumption %s has no probability", ErrNoProbability, n.name)
	}
	return nil
}

// positives maps each negation to its assumption, and any other node to itself.
func (g *network) positives() []nodeID {
	positive := ids[nodeID](len(g.nodes))
	for _, d := range g.disjunctions {
		if d.kind == complement {
			positive[d.alternatives[1][0]] = d.alternatives[0][0]
		}
	}
	return positive
}

// justified names the assumptions that have rules, which reducing the network may drop.
func (g *network) justified() map[string]bool {
	justified := map[string]bool{}
	for _, n := range g.where(func(n *node) bool { return n.assumed && len(n.supports) > 0 }) {
		justified[g.nodes[n].name] = true
	}
	return justified
}

// weigh gives each assumption that is no negation its weights. One that is not relevant cancels
// out, and gets any weights that leave it possible.
func (p problem) weigh(relevant func(nodeID) bool, justified map[string]bool) (weights, error) {
	positive, drawn := p.positives(), make([]bool, len(p.nodes))
	for _, d := range p.disjunctions {
		for n := range d.members() {
			drawn[n] = drawn[n] || d.kind != atLeastOne
		}
	}
	assumptions := p.where(isAssumption)
	slices.SortFunc(assumptions, p.byName)
	weights := make([]weight, len(p.nodes))
	for _, id := range assumptions {
		switch n := &p.nodes[id]; {
		case !relevant(id):
			weights[id] = weight{0.5, 0.5}
		case drawn[id] && justified[n.name]:
			return nil, fmt.Errorf("%w: %s is justified, and also under not or oneof", ErrNoProbability, n.name)
		case positive[id] == id && n.weighable() != nil:
			return nil, n.weighable()
		default:
			weights[id] = weight{1 - n.probability, n.probability}
		}
	}
	return weights, p.weighDraws(weights, positive, relevant)
}

// weighDraws makes each OneOf one draw: a world weighs the probability of the member drawn, and
// nothing for the others. The exclusion has every path to true test them all, as Mass requires.
func (p problem) weighDraws(weights []weight, positive []nodeID, relevant func(nodeID) bool) error {
	const tolerance = 2e-6 // thirds are often written to six digits
	own, inDraw := slices.Clone(weights), make([]bool, len(weights))
	var draws [][]nodeID
	for _, d := range p.disjunctions {
		members := slices.SortedFunc(d.members(), p.byName)
		selfEvident := len(members) == 2 && positive[members[0]] == positive[members[1]]
		if d.kind == exactlyOne && !selfEvident && relevant(members[0]) {
			draws = append(draws, members)
		}
	}
	// Several instances of rules can be the same OneOf, which is still one draw.
	slices.SortFunc(draws, func(a, b []nodeID) int { return slices.CompareFunc(a, b, p.byName) })
	for _, members := range slices.CompactFunc(draws, slices.Equal) {
		total := 0.0
		for _, n := range members {
			a := positive[n]
			if !inDraw[a] {
				inDraw[a], weights[a] = true, weight{1, 1}
			}
			if a == n {
				weights[a].ifTrue, total = weights[a].ifTrue*own[a].ifTrue, total+own[a].ifTrue
			} else {
				weights[a].ifFalse, total = weights[a].ifFalse*own[a].ifFalse, total+own[a].ifFalse
			}
		}
		if math.Abs(total-1) > tolerance {
			return fmt.Errorf("%w: the probabilities of the oneof that has %s sum to %.10g, not 1",
				ErrNoProbability, p.nodes[members[0]].name, total)
		}
	}
	return nil
}
