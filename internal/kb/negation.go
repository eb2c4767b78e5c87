package kb

import (
	"slices"

	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/logic/ground"
	"github.com/tmsdb/tmsdb/page"
)

// negations gives a complement to each assumption that matches a "not" in the body of a rule.
//
// Leaving that to the instances would not do. Which of them exist depends on when the gate looked,
// so the assumptions would too, and "not f(X+1)" could make the node that fires it next.
type negations struct {
	complemented map[atms.Key]bool
	complements  page.Table
}

func newNegations() negations {
	return negations{map[atms.Key]bool{}, page.Table{Name: "complements", Records: 256}}
}

// complement gives a node its complement, or takes it away, as the statements now require.
func (k *KB) complement(key atms.Key) {
	facts := k.tms.AboutKey(key)
	if !facts.Stated && !k.complemented[key] {
		return
	}
	name := k.tms.Name(key)
	node := termOf(name)
	wanted := facts.Stated && slices.ContainsFunc(k.rules.about(node), func(m mention) bool {
		return m.role == negated && m.rule.justifies() && logic.Match(m.term, node)
	})
	if wanted == k.complemented[key] {
		return
	}
	k.complements.Touch(uint32(key))
	if wanted {
		k.complemented[key] = true
		k.tms.Complement(name, logic.Not(node).String())
	} else {
		delete(k.complemented, key)
		k.tms.Undo().Complement(name, "")
	}
}

// complementMembers follows up a claim that was stated or taken back.
func (k *KB) complementMembers(c *claim) {
	if k.rules.negating == 0 && len(k.complemented) == 0 {
		return
	}
	for _, name := range c.members {
		if key, known := k.tms.Lookup(name); known {
			k.complement(key)
		}
	}
}

// complementMatches follows up a rule that came or went.
func (k *KB) complementMatches(r *rule) {
	for _, m := range r.mentions {
		if m.role == negated {
			for _, key := range slices.Clone(k.nodesOf(ground.PredicateOf(m.term))) {
				k.complement(key)
			}
		}
	}
}
