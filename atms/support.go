package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/labels"
)

// support tracks which nodes are derivable: follow from all the assumptions together, whatever
// the contradictions. That is linear work where labels can be exponential, and it tells a rule
// engine what has come and gone. Each derivable node has one well-founded reason, as in Doyle's
// TMS, so a retraction disturbs only what rested on it.
//
// A node whose reasons go back to premises alone is certain. Its label needs no computing, and
// outlasts any change that spares those reasons, however large the cycle that it is in.
type support struct {
	reasons []ruleID // by node: a rule, assumed or underived; nil until FollowSupport
	certain []bool   // by node
	missing []int32  // by rule: its body nodes that are not derivable

	gained   []nodeID
	doubtful []nodeID // lost their reasons, and may have others
}

// FollowSupport starts the tracking behind Derivable, Gained and Lost. It takes time linear in the
// network once, and then in proportion to the changes. What is derivable now does not count as gained.
// From then on, Lost must be called after retracting and before anything else.
func (t *TMS) FollowSupport() {
	if t.support.reasons != nil {
		return
	}
	t.support.reasons = slices.Repeat([]ruleID{underived}, len(t.nodes)+1)
	t.tables.sizes.Touch(0)
	t.support.certain = make([]bool, len(t.nodes)+1)
	t.support.missing = make([]int32, len(t.rules))
	for r := range t.rules {
		t.support.missing[r] = int32(len(t.rules[r].body))
	}
	for r := range t.rules {
		if body := t.rules[r].body; body != nil && len(body) == 0 {
			t.gain(t.rules[r].head, ruleID(r))
		}
	}
	for _, n := range t.where(isAssumption) {
		t.assumptionChanged(n)
	}
	t.support.gained = nil
}

// Derivable reports whether a node follows from all the assumptions together.
func (t *TMS) Derivable(n Key) bool {
	return int(n) < len(t.support.reasons) && t.support.reasons[n] != underived
}

func (t *TMS) certain(n nodeID) bool { return t.Derivable(n) && t.support.certain[n] }

// Gained appends the nodes that may have become derivable, or viable, since the last call.
func (t *TMS) Gained(keys []Key) []Key {
	keys = append(keys, t.support.gained...)
	t.support.gained = t.support.gained[:0]
	return keys
}

// Lost returns the nodes that have ceased to be derivable since the last call. Some may have been freed.
func (t *TMS) Lost() []Key {
	doubtful := t.support.doubtful
	t.support.doubtful = nil
	for _, n := range doubtful {
		if t.nodes[n].assumed {
			t.gain(n, assumed)
		} else if i := slices.IndexFunc(t.nodes[n].supports, func(r ruleID) bool { return t.support.missing[r] == 0 }); i >= 0 {
			t.gain(n, t.nodes[n].supports[i])
		}
	}
	for _, n := range doubtful {
		if !t.certain(n) && t.fresh(n) {
			t.outdate(n)
		}
	}
	return slices.DeleteFunc(doubtful, t.Derivable)
}

func (t *TMS) assumptionChanged(n nodeID) {
	s := &t.support
	if s.reasons == nil {
		return
	}
	if t.nodes[n].assumed {
		t.gain(n, assumed)
	} else if t.Derivable(n) && s.reasons[n] == assumed {
		t.lose(n)
	}
}

func (t *TMS) ruleAdded(id ruleID) {
	s := &t.support
	if s.reasons == nil {
		return
	}
	s.missing = large.Reach(s.missing, id)
	s.missing[id] = 0
	for _, n := range t.rules[id].body {
		if !t.Derivable(n) {
			s.missing[id]++
		}
	}
	if s.missing[id] == 0 {
		t.gain(t.rules[id].head, id)
	}
}

func (t *TMS) ruleRemoved(id ruleID, head nodeID) {
	if t.Derivable(head) && t.support.reasons[head] == id {
		t.lose(head)
	}
}

func (t *TMS) gain(n nodeID, reason ruleID) {
	s := &t.support
	mark := func(n nodeID, reason ruleID) {
		if t.nodes[n].role == datum && !t.Derivable(n) {
			for len(s.reasons) <= int(n) {
				s.reasons = append(large.Grow(s.reasons, 1), underived)
			}
			s.certain = large.Reach(s.certain, n)
			s.certain[n] = reason != assumed && !slices.ContainsFunc(t.rules[reason].body, func(m nodeID) bool { return !s.certain[m] })
			s.reasons[n], s.gained = reason, append(large.Grow(s.gained, 1), n)
		}
	}
	i := len(s.gained)
	for mark(n, reason); i < len(s.gained); i++ {
		for _, u := range t.links[s.gained[i]].uses {
			if s.missing[u.rule]--; s.missing[u.rule] == 0 {
				mark(t.rules[u.rule].head, u.rule)
			}
		}
	}
}

func (t *TMS) lose(n nodeID) {
	s := &t.support
	i := len(s.doubtful)
	for s.reasons[n], s.doubtful = underived, append(s.doubtful, n); i < len(s.doubtful); i++ {
		for _, u := range t.links[s.doubtful[i]].uses {
			s.missing[u.rule]++
			if head := t.rules[u.rule].head; t.Derivable(head) && s.reasons[head] == u.rule {
				s.reasons[head], s.doubtful = underived, append(s.doubtful, head)
			}
		}
	}
}

// Contradictory reports whether any contradiction stands, and whether the empty environment is
// already known to derive one.
func (t *TMS) Contradictory() (possibly, certainly bool) {
	return t.indexed+len(t.staleContradictions) > 0, len(t.nogoodsOn(noVariable)) > 0
}

// Viable separates the nodes that may hold in a consistent environment from those whose every
// environment contains a nogood; with closed set, one that disjunctions reveal too. One of the
// latter comes back from Gained when that may have changed. What would take more than the
// allowance to decide is taken to be viable.
func (t *TMS) Viable(keys []Key, allowance int, closed bool) (viable, blocked []Key, steps int) {
	s, decided := t.newSettler(allowance, 1<<30), 0
	if closed && len(t.loose)+len(t.staleContradictions) > 0 {
		regions := t.newSettler(allowance, 1<<30)
		_ = regions.run(func() { // without the regions, the plain nogoods still serve
			regions.update(t.staleContradictions.sorted())
			regions.formRegions()
		})
		steps = regions.steps()
	}
	_ = s.run(func() { // running out leaves the rest viable
		s.update(t.staleContradictions.sorted())
		s.update(keys)
		for _, n := range keys {
			s.piece(4, func() {
				if s.filter(n, t.plain[n], closed) == labels.Never {
					blocked = append(blocked, n)
					t.states[n].flags |= isBlocked
				} else {
					viable = append(viable, n)
				}
			})
			decided++
		}
	})
	return append(viable, keys[decided:]...), blocked, steps + s.steps()
}
