package ground

import (
	"cmp"
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/logic"
)

// An Engine matches rules against nodes. It is for one goroutine at a time.
type Engine struct {
	rules           map[uint32]*rule
	behind          []*rule // includes every rule that has nodes past its cursor
	relations       map[Predicate]*relation
	relationChanges int
	nodes           []node // by key
	values          values

	join     join
	instance Instance
	buffer   []byte
}

type node struct {
	name     string
	stamp    uint64
	relation *relation // nil if the key is not in use
}

const (
	// A cursor of at least started says that the branches with no positive goal have fired.
	started    = 1
	firstStamp = 2
	never      = math.MaxUint64
)

// New returns an engine with no rules.
func New() *Engine {
	e := &Engine{rules: map[uint32]*rule{}, relations: map[Predicate]*relation{}}
	e.values.init()
	e.join.values, e.join.burst = &e.values, MaxBurst
	return e
}

// SetBurst lowers or restores the work that Advance may spend on one node, at first MaxBurst.
func (e *Engine) SetBurst(work int) { e.join.burst = min(work, MaxBurst) }

// AddRule adds a statement that the reader accepted, under an id that is not in use. The cursor of a
// new rule is 0. The caller then adds the nodes of the predicates that no rule used before.
func (e *Engine) AddRule(id uint32, s logic.Statement, cursor uint64) (newlyUsed []Predicate) {
	r, newlyUsed := e.compile(id, s)
	r.cursor, r.listed = cursor, true
	e.rules[id], e.behind = r, append(e.behind, r)
	e.relationChanges++
	return newlyUsed
}

// RemoveRule undoes the instances of a rule, unless undo is nil, and forgets the nodes of the predicates that only it used.
func (e *Engine) RemoveRule(id uint32, undo func(*Instance)) (unused []Predicate) {
	r := e.rules[id]
	for stamp := r.seek(0); undo != nil && stamp <= r.cursor; stamp = r.upcoming() {
		e.collect(r, stamp, true)
		e.deliver(undo)
	}
	delete(e.rules, id)
	r.sources, r.cursor = nil, started // so that Behind drops it
	for _, rel := range r.relations {
		if e.relations[rel.predicate] == rel && !rel.forget(r, &e.values) {
			e.drop(rel)
			unused = append(unused, rel.predicate)
		}
	}
	for slot, constant := range r.constant {
		if constant {
			e.values.release(r.frame[slot : slot+1])
		}
	}
	e.values.tidy()
	return unused
}

func (e *Engine) drop(rel *relation) {
	for _, key := range rel.keys {
		if key != gap {
			e.nodes[key] = node{}
		}
	}
	rel.clear(&e.values)
	delete(e.relations, rel.predicate)
	e.relationChanges++
}

// Uses reports whether some rule has a positive goal with the predicate of the node that is printed as name.
func (e *Engine) Uses(name string) bool {
	return len(e.relations) > 0 && e.relations[PredicateOfText(name)] != nil
}

// Cursor returns the stamp up to which a rule has been matched.
func (e *Engine) Cursor(id uint32) uint64 { return e.rules[id].cursor }

// Add makes a node available, unless no rule uses it. Neither it nor its key, a small number, may be
// there already. Stamps rise from 2 and are never reused; when an engine is rebuilt, they can come in any order.
func (e *Engine) Add(name string, key uint32, stamp uint64) {
	var fewTexts [8]string
	var fewValues [8]value
	p, args := split(name, fewTexts[:0])
	rel := e.relations[p]
	if rel == nil {
		return
	}
	row := fewValues[:0]
	for _, arg := range args {
		row = append(row, e.values.hold(arg))
	}
	e.nodes = large.Reach(e.nodes, key)
	e.nodes[key] = node{name, stamp, rel}
	rel.add(row, key, stamp)
	e.wake(&rel.table)
	for _, v := range rel.views {
		if v.offer(row, key, stamp, &e.values) {
			e.wake(&v.table)
		}
	}
}

func (e *Engine) wake(t *table) {
	for _, r := range t.readers {
		if !r.listed {
			r.listed, e.behind = true, append(e.behind, r)
		}
	}
}

// Remove undoes the instances that use a node, and forgets it. undoing gives the function that
// undoes a rule's, or nil to skip them. Remove ignores a key that is not in use.
func (e *Engine) Remove(key uint32, undoing func(rule uint32) func(*Instance)) {
	if int(key) >= len(e.nodes) || e.nodes[key].relation == nil {
		return
	}
	n := e.nodes[key]
	// Table by table: a match that has the node in two of them is found in the first, and is gone by the second.
	for _, v := range n.relation.views {
		e.removeRow(&v.table, n.stamp, undoing)
	}
	e.removeRow(&n.relation.table, n.stamp, undoing)
	e.nodes[key] = node{}
	e.values.tidy()
}

func (e *Engine) removeRow(t *table, stamp uint64, undoing func(rule uint32) func(*Instance)) {
	row := t.find(stamp)
	if row == noRow {
		return
	}
	for _, r := range t.readers {
		if undo := undoing(r.id); undo != nil && r.cursor >= stamp {
			e.join.begin(r, r.cursor, true)
			e.join.removingFrom = t
			e.join.from(r.sources[slices.IndexFunc(r.sources, func(s *source) bool { return s.table == t })], row)
			e.deliver(undo)
		}
	}
	t.remove(row, &e.values)
}

// Behind returns the rules that have nodes past their cursors: contradictions first, and then by id.
func (e *Engine) Behind() []uint32 {
	e.behind = slices.DeleteFunc(e.behind, func(r *rule) bool {
		r.listed = r.seek(r.cursor) != never
		return !r.listed
	})
	if len(e.behind) == 0 {
		return nil
	}
	slices.SortFunc(e.behind, func(a, b *rule) int { return cmp.Compare(a.rank(), b.rank()) })
	ids := make([]uint32, len(e.behind))
	for i, r := range e.behind {
		ids[i] = r.id
	}
	return ids
}

func (r *rule) rank() uint64 {
	if r.head == nil && r.members == nil {
		return uint64(r.id)
	}
	return 1<<32 | uint64(r.id)
}

// Advance moves a rule's cursor over whole nodes, and emits their instances, until it is level or has
// spent the given work. If a node takes the rule past a limit, nothing of that node is emitted, the
// cursor stays before it, and the error says why.
func (e *Engine) Advance(id uint32, work int, emit func(*Instance)) (spent int, err error) {
	r := e.rules[id]
	for stamp := r.seek(r.cursor); stamp != never && spent < work; stamp = r.upcoming() {
		e.collect(r, stamp, false)
		if spent += e.join.spent; e.join.stopped != nil {
			e.join.found, e.join.faults = nil, nil
			e.values.tidy()
			return spent, e.join.stopped
		}
		r.cursor = stamp
		e.deliver(emit)
	}
	return spent, nil
}

// collect finds the matches whose newest node has the upcoming stamp, and moves past that node.
func (e *Engine) collect(r *rule, stamp uint64, undoing bool) {
	e.join.begin(r, stamp, undoing)
	if stamp == started {
		e.join.unconditional()
	}
	for _, s := range r.sources {
		if s.next != noRow && s.table.stamps[s.next] == stamp {
			e.join.from(s, s.next)
			s.next = s.table.skipGaps(s.next + 1)
		}
	}
}

// seek starts a sweep over the stamps after cursor, and returns the first of them.
func (r *rule) seek(cursor uint64) uint64 {
	for _, s := range r.sources {
		s.next = s.table.after(cursor)
	}
	if cursor < started {
		return started
	}
	return r.upcoming()
}

func (r *rule) upcoming() uint64 {
	stamp := uint64(never)
	for _, s := range r.sources {
		if s.next != noRow {
			stamp = min(stamp, s.table.stamps[s.next])
		}
	}
	return stamp
}
