package kb

import (
	"fmt"
	"slices"

	"github.com/tmsdb/tmsdb/logic"
)

// A Commit is the outcome of an accepted transaction.
type Commit struct {
	Revision uint64
	Warnings []Remark
}

// A Remark is a warning about one change of a transaction, or the reason to refuse it.
type Remark struct {
	Change  int
	Message string
}

func (r *Remark) Error() string { return r.Message }

func remark(change int, format string, args ...any) *Remark {
	return &Remark{change, fmt.Sprintf(format, args...)}
}

// maxNearMatches is how many of a transaction's idle retractions are worth a search for what was meant.
const maxNearMatches = 3

// An edit is a statement that a transaction, taken as a whole, adds or removes.
type edit struct {
	*logic.Change
	index  int // of the change
	slot   uint32
	bodies [][]logic.Term // the ways in which its body can hold
}

// A transaction is a list of changes on its way in.
type transaction struct {
	*KB
	touched  []uint32 // slots
	edits    []edit
	warnings []Remark
}

func (t *transaction) warn(change int, format string, args ...any) {
	t.warnings = append(t.warnings, *remark(change, format, args...))
}

// Apply makes all the changes, or none of them and returns a *Remark.
// The revision advances only if a statement comes or goes.
func (k *KB) Apply(changes []logic.Change) (Commit, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	t := transaction{KB: k}
	defer t.finish()
	if refusal := t.stage(changes); refusal != nil {
		return Commit{}, refusal
	}
	if refusal := t.judge(); refusal != nil {
		return Commit{}, refusal
	}
	t.commit()
	slices.SortStableFunc(t.warnings, func(a, b Remark) int { return a.Change - b.Change })
	return Commit{k.revision, t.warnings}, nil
}

// stage works out the net effect of the changes.
func (t *transaction) stage(changes []logic.Change) *Remark {
	s := &t.statements
	s.expect(len(changes))
	t.touched = make([]uint32, 0, len(changes))
	for i := range changes {
		c := &changes[i]
		if !c.Statement.Ground() {
			return remark(i, "statements with variables are not supported: %s", c.Statement)
		}
		text := c.Statement.String()
		slot, known := s.slots[text]
		if c.Retract && (!known || s.entries[slot].change > 0 && changes[s.entries[slot].change-1].Retract) {
			t.warnIdle(i, text)
			continue
		}
		if !known {
			slot = s.reserve(text)
		}
		if s.entries[slot].change == 0 {
			t.touched = append(t.touched, slot)
		}
		s.entries[slot].change = int32(i) + 1
	}
	t.edits = make([]edit, 0, len(t.touched))
	for _, slot := range t.touched {
		i := int(s.entries[slot].change) - 1
		if c := &changes[i]; c.Retract == s.entries[slot].stands {
			bodies, err := c.Statement.Conjunctions()
			if err != nil && !c.Retract {
				t.warn(i, "%v", err)
			}
			t.edits = append(t.edits, edit{c, i, slot, bodies})
		}
	}
	return nil
}

func (t *transaction) warnIdle(change int, text string) {
	hint := ""
	if len(t.warnings) < maxNearMatches {
		if near := t.statements.nearest(text); near != "" {
			hint = "; the nearest is: " + near
		}
	}
	t.warn(change, "nothing to retract, as there is no statement: %s%s", text, hint)
}

func (t *transaction) commit() {
	if len(t.edits) == 0 {
		return
	}
	// Additions go first, so that a node which both sides mention is never freed.
	teller := teller{tms: t.tms}
	for _, e := range t.edits {
		if entry := &t.statements.entries[e.slot]; !e.Retract {
			entry.handles, entry.stands = teller.tell(e), true
			annotate(t.tms, entry)
		}
	}
	for _, e := range t.edits {
		t.statements.table.Touch(e.slot)
		if entry := &t.statements.entries[e.slot]; e.Retract {
			for _, h := range entry.handles {
				t.tms.Retract(h)
			}
			entry.stands = false
		}
	}
	t.revision++
	t.header.Touch(0)
	t.warnUndefined()
}

// warnUndefined names each body node of the new statements that nothing defines, once.
func (t *transaction) warnUndefined() {
	named := map[string]bool{}
	for _, e := range t.edits {
		if e.Retract {
			continue
		}
		for _, body := range e.bodies {
			for _, node := range body {
				if name := node.String(); !t.tms.About(name).Defined && !named[name] {
					named[name] = true
					t.warn(e.index, "nothing defines %s, so it never holds", name)
				}
			}
		}
	}
}

// finish frees the slots of the statements that do not stand after all.
func (t *transaction) finish() {
	for _, slot := range t.touched {
		if t.statements.entries[slot].change = 0; !t.statements.entries[slot].stands {
			t.statements.release(slot)
		}
	}
}
