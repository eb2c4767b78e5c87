package atms

import (
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
	"github.com/tmsdb/tmsdb/page"
)

// tables track what the next Save must write.
type tables struct {
	sizes                               page.Table // one record, so that a load allocates once; and whether support is followed
	nodes, justifications, disjunctions page.Table
	labels, nogoods                     page.Table // both by node
	size                                int        // nodes and rules at the last Save
}

func newTables() tables {
	table := func(name string) page.Table { return page.Table{Name: name, Records: 64} }
	return tables{table("sizes"), table("nodes"), table("justifications"), table("disjunctions"), table("labels"), table("nogoods"), 0}
}

// labelsOf returns the table that has a node's label.
func (t *tables) labelsOf(n *node) *page.Table {
	if n.role == contradiction || n.role == region {
		return &t.nogoods
	}
	return &t.labels
}

// Save returns the pages that have changed since the last Save or Load. Written together over the
// earlier ones, they hold all that is stated and all that is derived.
func (t *TMS) Save() []page.Page {
	if size := len(t.nodes) + len(t.rules); size != t.tables.size {
		t.tables.size = size
		t.tables.sizes.Touch(0)
	}
	pages := t.tables.sizes.Save(nil, 1, func(p *page.Page, _ uint32) bool {
		p.Ints = append(p.Ints, uint32(len(t.nodes)), uint32(len(t.rules)), uint32(min(1, len(t.support.reasons))))
		return true
	})
	pages = t.tables.nodes.Save(pages, len(t.nodes), t.putNode)
	pages = t.tables.justifications.Save(pages, len(t.rules), t.putRule)
	pages = t.tables.disjunctions.Save(pages, len(t.disjunctions), t.putDisjunction)
	for _, table := range []*page.Table{&t.tables.labels, &t.tables.nogoods} {
		pages = table.Save(pages, len(t.nodes), func(p *page.Page, n uint32) bool {
			return t.tables.labelsOf(&t.nodes[n]) == table && t.putLabel(p, nodeID(n))
		})
	}
	return t.memo.save(t.space.Save(pages), len(t.rules)-len(t.free.rules))
}

// Load restores a saved TMS. It computes no label, and old handles stay valid.
func Load(source page.Source) (*TMS, error) {
	t, following := New(), false
	for _, step := range []struct {
		table *page.Table
		read  func(*page.Reader, uint32)
	}{
		{&t.tables.sizes, func(r *page.Reader, _ uint32) {
			t.Grow(withRoom(r.Int()), withRoom(r.Int()))
			following = r.Int() == 1
		}},
		{&t.tables.nodes, t.readNode}, {&t.tables.justifications, t.readRule}, {&t.tables.disjunctions, t.readDisjunction},
		{&t.tables.labels, t.readLabel}, {&t.tables.nogoods, t.readLabel},
	} {
		if err := step.table.Load(source, step.read); err != nil {
			return nil, err
		}
	}
	if err := t.space.Load(source, t.roots()); err != nil {
		return nil, err
	}
	if err := t.memo.load(source); err != nil {
		return nil, err
	}
	if t.rebuildIndexes(); following {
		t.FollowSupport() // the labels of certain nodes rely on it
	}
	return t, nil
}

// withRoom spares the first writes after a load the doubling of a table.
func withRoom(size uint32) int { return int(size + size/8) }

func (t *TMS) rebuildIndexes() {
	for i := range slices.Backward(t.nodes) {
		id, n := nodeID(i), &t.nodes[i]
		n.weighed, n.assumed = t.links[i].weighed > 0, t.links[i].assumed > 0 || len(t.links[i].disjunctions) > 0
		if n.assumed {
			t.assumptions++
		}
		switch {
		case n.role == unused:
			t.free.nodes = append(t.free.nodes, id)
		case n.role == datum:
			t.ids.Add(n.name, func() uint32 { return uint32(id) })
		case t.fresh(id):
			t.index(id, t.keys(t.plain[id]))
		default:
			t.staleContradictions.add(id)
		}
	}
	for i, r := range slices.Backward(t.rules) {
		if r.body == nil {
			t.free.rules = append(t.free.rules, ruleID(i))
		}
	}
	for i, s := range t.standings {
		switch id := disjunctionID(i); {
		case s.stated == 0:
			t.free.disjunctions = append(t.free.disjunctions, id)
		case s.region == noNode:
			t.loose.add(id)
		default:
			t.regions[s.region] = append(t.regions[s.region], id)
		}
	}
	t.tables.size = len(t.nodes) + len(t.rules)
	t.scheduleSweep()
}

func (t *TMS) putNode(p *page.Page, id uint32) bool {
	n, l := &t.nodes[id], &t.links[id]
	if n.role == unused {
		return false
	}
	p.Texts = append(p.Texts, n.name)
	p.Ints = append(p.Ints, uint32(n.role), l.assumed, l.declared, l.weighed)
	if l.weighed > 0 {
		p.Ints = append(p.Ints, uint32(len(t.rivals[nodeID(id)])))
		for _, probability := range append([]float64{n.probability}, t.rivals[nodeID(id)]...) {
			page.PutUint64(p, math.Float64bits(probability))
		}
	}
	return true
}

func (t *TMS) readNode(r *page.Reader, id uint32) {
	t.reachNode(nodeID(id))
	n, l := &t.nodes[id], &t.links[id]
	n.name, n.role = r.Text(), role(r.Below(int(region)+1))
	l.assumed, l.declared, l.weighed = r.Int(), r.Int(), r.Int()
	if l.weighed > 0 {
		rivals := r.Below(r.Len())
		n.probability = math.Float64frombits(r.Uint64())
		for range rivals {
			t.weigh(nodeID(id), math.Float64frombits(r.Uint64()))
		}
	}
}

// readNodes appends a list of nodes that exist.
func (t *TMS) readNodes(r *page.Reader, nodes []nodeID) []nodeID {
	for range r.Below(r.Len()) {
		nodes = append(nodes, nodeID(r.Below(len(t.nodes))))
	}
	return nodes
}

func (t *TMS) putRule(p *page.Page, id uint32) bool {
	r := &t.rules[id]
	if r.body == nil {
		return false
	}
	p.Ints = append(p.Ints, t.tagOf(ruleID(id)), uint32(r.head), r.need)
	page.PutList(p, r.body)
	return true
}

func (t *TMS) readRule(r *page.Reader, id uint32) {
	tag, read := r.Int(), rule{nodeID(r.Below(len(t.nodes))), r.Int(), t.readNodes(r, t.scratch[:0])}
	if t.scratch = read.body; r.Require(true) {
		t.linkRule(ruleID(id), read, tag)
	}
}

func (t *TMS) putDisjunction(p *page.Page, id uint32) bool {
	d, s := &t.disjunctions[id], t.standings[id]
	p.Ints = append(p.Ints, uint32(d.kind), s.tag, s.stated, uint32(s.exclusion), uint32(s.region), uint32(len(d.alternatives)))
	for _, alternative := range d.alternatives {
		page.PutList(p, alternative)
	}
	return s.stated > 0
}

func (t *TMS) readDisjunction(r *page.Reader, id uint32) {
	d := disjunction{kind: disjunctionKind(r.Below(int(complement) + 1))}
	s := standing{r.Int(), r.Int(), ruleID(r.Int()), nodeID(r.Int())}
	for range r.Below(r.Len()) {
		d.alternatives = append(d.alternatives, t.readNodes(r, nil))
	}
	if r.Require(len(d.alternatives) > 0) {
		t.linkDisjunction(disjunctionID(id), d, s)
	}
}

// putLabel writes nothing for a stale node without a variable.
func (t *TMS) putLabel(p *page.Page, n nodeID) bool {
	s := t.states[n]
	p.Ints = append(p.Ints, uint32(s.flags&^(isBlocked|isPending)), uint32(s.variable))
	if t.fresh(n) {
		t.space.Keep(t.plain[n])
		p.Ints = append(p.Ints, uint32(t.plain[n]))
	}
	if t.is(n, isClosed) {
		t.space.Keep(s.closed)
		p.Ints = append(p.Ints, uint32(s.closed))
	}
	if t.nodes[n].role == contradiction {
		page.PutList(p, t.pruned[n].sorted())
	}
	return t.fresh(n) || s.variable != noVariable
}

func (t *TMS) readLabel(r *page.Reader, id uint32) {
	if !r.Require(int(id) < len(t.nodes)) {
		return
	}
	n, s := nodeID(id), &t.states[id]
	s.flags, s.variable = flags(r.Below(int(isBlocked))), labels.Var(r.Int())
	if s.variable != noVariable {
		t.give(s.variable, n)
	}
	if t.fresh(n) {
		t.plain[n] = labels.Family(r.Int())
	}
	if t.is(n, isClosed) {
		s.closed = labels.Family(r.Int())
	}
	if t.nodes[n].role == contradiction {
		for _, victim := range page.List[nodeID](r) {
			if int(victim) < len(t.nodes) { // it may have been freed since
				t.notePruned(n, victim)
			}
		}
	}
}
