package ground

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tmsdb/tmsdb/logic"
)

// A join collects the matches of one rule that use one node. They are held back until all are
// known, so that a node which passes a limit leaves no trace.
type join struct {
	burst  int
	values *values
	rule   *rule
	frame  []value
	// An undoing join finds again what was emitted, so it has no limits and no errors.
	undoing bool
	limit   uint64 // the latest stamp that may take part

	branch int
	start  int // the goal where the node is
	// The node may not fill an earlier goal too, or a match would be found twice. When it is being removed
	// from one table, that holds only for the goals which read that table.
	removingFrom *table
	keys         []uint32
	fault        error // arithmetic was undefined in the match so far

	spent   int
	stopped error
	found   []value // for each match: its branch, its frame and its keys
	faults  []error
	leaves  []value // scratch
}

// bytesPerWork is how much text can be built for the price of one lookup.
const bytesPerWork = 16

// ErrBurst means that one node needs more work than a rule may spend on it.
var ErrBurst = fmt.Errorf("one node matches so many others that it takes more than the limit of %d steps", MaxBurst)

var (
	errTooDeep  = fmt.Errorf("it builds a term that nests more deeply than the limit of %d", MaxBuiltDepth)
	errTooLarge = fmt.Errorf("it builds a term larger than the limit of %d subterms or %d KiB", MaxBuiltSize, MaxBuiltText>>10)
)

func (j *join) begin(r *rule, limit uint64, undoing bool) {
	const keep = 1 << 16
	if cap(j.found) > keep {
		j.found, j.faults = nil, nil
	}
	j.rule, j.frame, j.limit, j.undoing, j.removingFrom = r, r.frame, limit, undoing, nil
	j.spent, j.stopped, j.found, j.faults = 1, nil, j.found[:0], j.faults[:0]
}

func (j *join) stop(err error) {
	if !j.undoing && j.stopped == nil {
		j.stopped = err
	}
}

// unconditional collects the matches that need no node.
func (j *join) unconditional() {
	for i, b := range j.rule.branches {
		if len(b.goals) == 0 {
			j.branch, j.keys = i, nil
			j.run(newPlan(j.rule, b, noGoal).steps)
		}
	}
}

// from collects the matches that use a row of a source.
func (j *join) from(s *source, r int32) {
	row := s.table.row(r)
	for _, at := range s.places {
		b := j.rule.branches[at.branch]
		g := &b.goals[at.goal]
		if !j.hasConstants(g, row) || j.hopeless(b) {
			continue
		}
		if g.plan == nil || !g.plan.suits(b) {
			g.plan = newPlan(j.rule, b, at.goal)
			j.spent += len(b.goals) * len(b.goals)
		}
		j.branch, j.start, j.keys = at.branch, at.goal, b.keys
		if j.keys[at.goal] = s.table.keys[r]; g.plan.steps[0].accept(row, j.frame) {
			j.run(g.plan.steps[1:])
		}
	}
}

func (j *join) hasConstants(g *goal, row []value) bool {
	for column, slot := range g.slots {
		if j.rule.constant[slot] && j.frame[slot] != row[column] {
			return false
		}
	}
	return true
}

// hopeless reports whether some goal plainly has no node yet, which spares plans and indexes.
func (j *join) hopeless(b *branch) bool {
	for i := range b.goals {
		t := b.goals[i].table
		if t.settle(); t.live == 0 || t.stamps[0] > j.limit {
			return true
		}
	}
	return false
}

func (j *join) run(steps []step) {
	if j.spent++; j.spent > j.burst {
		j.stop(ErrBurst)
	}
	switch {
	case j.stopped != nil:
	case len(steps) == 0:
		j.record()
	case j.fault != nil && slices.ContainsFunc(steps[0].inputs, func(slot int) bool { return j.frame[slot] == undefined }):
		j.skip(steps)
	case steps[0].test != nil:
		j.check(steps)
	default:
		j.read(steps)
	}
}

func (j *join) read(steps []step) {
	s := &steps[0]
	t, x := s.table, s.index
	var r int32
	if x != nil {
		r = x.first(j.frame, s.inputs)
	} else {
		r = t.skipGaps(0)
	}
	mayRepeat := s.goal > j.start || j.removingFrom != nil && j.removingFrom != t
	for r != noRow && t.stamps[r] <= j.limit && j.stopped == nil {
		if key := t.keys[r]; (mayRepeat || key != j.keys[j.start]) && s.accept(t.row(r), j.frame) {
			j.keys[s.goal] = key
			j.run(steps[1:])
		} else {
			j.spent++
		}
		if x != nil {
			r = x.links[r].next
		} else {
			r = t.skipGaps(r + 1)
		}
	}
}

// check runs a test. Undefined arithmetic is a fault only if the goals that do not need its result
// all hold, so that a guard such as X =\= 0 works wherever it stands.
func (j *join) check(steps []step) {
	passed, err := j.passes(&steps[0])
	switch {
	case passed:
		j.run(steps[1:])
	case err != nil && !j.undoing:
		earlier := j.fault
		if earlier == nil {
			j.fault = fmt.Errorf("cannot evaluate %s: %w", logic.Brief(steps[0].test.copied), err)
		}
		j.skip(steps)
		j.fault = earlier
	}
}

func (j *join) skip(steps []step) {
	for _, m := range steps[0].binds {
		j.frame[m.slot] = undefined
	}
	j.run(steps[1:])
}

func (j *join) record() {
	if j.fault != nil {
		if errors.Is(j.fault, logic.ErrTooLarge) {
			j.stop(j.fault) // the instance exists, so leaving it out would give wrong answers
		}
		j.faults = append(j.faults, j.fault)
		return
	}
	if j.rule.bounded && !j.undoing {
		for _, slot := range j.rule.branches[j.branch].results {
			j.measure(slot)
		}
	}
	j.spent += len(j.frame) / 16
	j.found = append(append(roomy(j.found), value(j.branch)), j.frame...)
	for _, key := range j.keys {
		j.found = append(j.found, value(key))
	}
}

func (j *join) measure(slot int) {
	v := j.frame[slot]
	switch length := len(j.values.text(v)); {
	case length <= MaxBuiltDepth || j.rule.constant[slot]:
	case length > MaxBuiltText || logic.Size(j.values.term(v), MaxBuiltSize) > MaxBuiltSize:
		j.stop(errTooLarge)
	case logic.ExceedsDepth(j.values.term(v), MaxBuiltDepth):
		j.stop(errTooDeep)
	}
}
