package ground

import (
	"slices"

	"github.com/tmsdb/tmsdb/logic"
)

// A relation holds the available nodes of one predicate, with a column for each argument.
type relation struct {
	table
	predicate Predicate
	whole     *index // on every column
	concluded int    // instances that had a head here
	views     []*view
}

// A view holds the nodes that have a nested shape such as on(at(_,_),_), with a column for each leaf.
// So a goal is always a flat row, and can be looked up by variables at any depth.
type view struct {
	table
	shapes []shape // of the arguments
}

// A shape is a functor with the shapes of its arguments. The zero value is a leaf, and fits any term.
type shape struct {
	functor string
	args    []shape
}

func newRelation(p Predicate) *relation {
	rel := &relation{table: table{width: p.Arity}, predicate: p}
	columns := make([]int, p.Arity)
	for i := range columns {
		columns[i] = i
	}
	rel.whole = rel.index(columns)
	return rel
}

// shapesOf returns the shapes of terms, and appends their variables and ground subterms to leaves.
func shapesOf(terms, leaves []logic.Term) ([]shape, []logic.Term) {
	shapes := make([]shape, len(terms))
	for i, t := range terms {
		if isNested(t) {
			shapes[i].functor = t.(*logic.Compound).Functor
			shapes[i].args, leaves = shapesOf(logic.Arguments(t), leaves)
		} else {
			leaves = append(leaves, t)
		}
	}
	return shapes, leaves
}

func sameShapes(a, b []shape) bool {
	return slices.EqualFunc(a, b, func(a, b shape) bool { return a.functor == b.functor && sameShapes(a.args, b.args) })
}

// flatten appends the leaves of values, if they have the given shapes.
func (vs *values) flatten(shapes []shape, of, leaves []value) (_ []value, fits bool) {
	for i, s := range shapes {
		if s.args == nil {
			leaves = append(leaves, of[i])
			continue
		}
		p := vs.parts(of[i])
		if p.Predicate != (Predicate{s.functor, len(s.args)}) {
			return leaves, false
		}
		if leaves, fits = vs.flatten(s.args, p.args, leaves); !fits {
			return leaves, false
		}
	}
	return leaves, true
}

// assemble is the inverse of flatten, for one shape. It returns the slots that it did not need.
func (vs *values) assemble(s shape, frame []value, slots []int) (logic.Term, []int) {
	if s.args == nil {
		return vs.term(frame[slots[0]]), slots[1:]
	}
	c := &logic.Compound{Functor: s.functor, Args: make([]logic.Term, len(s.args))}
	for i, arg := range s.args {
		c.Args[i], slots = vs.assemble(arg, frame, slots)
	}
	return c, slots
}

// tableFor returns the table that a goal reads, and the term for each column.
func (rel *relation) tableFor(goal logic.Term, vs *values) (*table, []logic.Term) {
	shapes, leaves := shapesOf(logic.Arguments(goal), nil)
	if !slices.ContainsFunc(logic.Arguments(goal), isNested) {
		return &rel.table, leaves
	}
	for _, v := range rel.views {
		if sameShapes(v.shapes, shapes) {
			return &v.table, leaves
		}
	}
	v := &view{table{width: len(leaves)}, shapes}
	rel.views = append(rel.views, v)
	for r := rel.skipGaps(0); r != noRow; r = rel.skipGaps(r + 1) {
		v.offer(rel.row(r), rel.keys[r], rel.stamps[r], vs)
	}
	return &v.table, leaves
}

// offer adds a node if it has the view's shape.
func (v *view) offer(args []value, key uint32, stamp uint64, vs *values) bool {
	var few [8]value
	leaves, fits := vs.flatten(v.shapes, args, few[:0])
	if fits {
		for _, leaf := range leaves {
			vs.retain(leaf)
		}
		v.add(leaves, key, stamp)
	}
	return fits
}

// forget takes a rule from among the readers, and reports whether any are left.
func (rel *relation) forget(r *rule, vs *values) bool {
	unread := func(t *table) bool {
		t.readers = slices.DeleteFunc(t.readers, func(reader *rule) bool { return reader == r })
		return len(t.readers) == 0
	}
	rel.views = slices.DeleteFunc(rel.views, func(v *view) bool {
		if unread(&v.table) {
			v.clear(vs)
		}
		return len(v.readers) == 0
	})
	return !unread(&rel.table) || len(rel.views) > 0
}
