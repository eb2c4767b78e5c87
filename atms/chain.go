package atms

import "slices"

// A chainer derives what follows from one environment, which grows and shrinks like a stack.
type chainer struct {
	*network
	uses    [][]ruleID // by node
	missing []int32    // by rule: how many more of its body must hold
	reasons []ruleID   // by node that holds: the rule that first gave it, or assumed
	trail   []nodeID   // what holds, each node after its reasons
	broken  []nodeID   // the contradictions on the trail
}

// Reasons that are no rule.
const (
	underived = ^ruleID(0) - iota
	assumed
)

// newChainer derives the premises. Rules are tried in the order given, or else by number.
func newChainer(g *network, order []ruleID) *chainer {
	c := &chainer{
		network: g, uses: g.uses(order),
		missing: make([]int32, len(g.rules)), reasons: slices.Repeat([]ruleID{underived}, len(g.nodes)),
	}
	for r := range g.inOrder(order) {
		if c.missing[r] = int32(g.rules[r].need); c.missing[r] == 0 {
			c.push(g.rules[r].head, r)
		}
	}
	c.propagate(0)
	return c
}

func (c *chainer) holds(n nodeID) bool { return c.reasons[n] != underived }
func (c *chainer) consistent() bool    { return len(c.broken) == 0 }

func (c *chainer) holdsAll(nodes []nodeID) bool {
	for _, n := range nodes {
		if !c.holds(n) {
			return false
		}
	}
	return true
}

func (c *chainer) push(n nodeID, reason ruleID) {
	if c.holds(n) {
		return
	}
	c.reasons[n] = reason
	c.trail = append(c.trail, n)
	if c.nodes[n].role == contradiction {
		c.broken = append(c.broken, n)
	}
}

// propagate works breadth first, so that reasons make shallow proofs.
func (c *chainer) propagate(from int) {
	for i := from; i < len(c.trail); i++ {
		for _, r := range c.uses[c.trail[i]] {
			if c.missing[r]--; c.missing[r] == 0 {
				c.push(c.rules[r].head, r)
			}
		}
	}
}

// assume adds to the environment, and returns the mark that undoes it.
func (c *chainer) assume(nodes ...nodeID) (mark int) {
	mark = len(c.trail)
	for _, n := range nodes {
		c.push(n, assumed)
	}
	c.propagate(mark)
	return mark
}

func (c *chainer) undo(mark int) {
	for _, n := range c.trail[mark:] {
		c.reasons[n] = underived
		for _, r := range c.uses[n] {
			c.missing[r]++
		}
		if c.nodes[n].role == contradiction {
			c.broken = c.broken[:len(c.broken)-1]
		}
	}
	c.trail = c.trail[:mark]
}
