package ground

import (
	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/logic"
)

// A value is an interned ground term: two are equal exactly when their terms are.
type value uint32

// undefined is what arithmetic gives when it fails.
const undefined value = 0

// values interns terms by their text as arguments. Rows, rules and the compounds that have been taken
// apart hold references. A value with none stays valid until the next sweep, so joins count nothing.
type values struct {
	byText   *large.Index
	byNumber []value // a short cut for identifiers, which tend to come in order where their hashes do not
	entries  []entry
	free     []value
	loose    []value // had no references at some time since the last sweep
	weight   int     // of loose, in bytes
	buffer   []byte
}

type entry struct {
	text       string
	term       logic.Term // nil until needed
	parts      *parts     // likewise
	references int32
}

// parts are the predicate and arguments of a value.
type parts struct {
	Predicate
	args []value
}

// Sweeping late lets a value that was just built survive until it comes back in a node.
const (
	entryWeight = 64
	sweepWeight = 1 << 20
)

func (vs *values) init() {
	vs.byText, vs.entries = large.NewIndex(func(v uint32) string { return vs.entries[v].text }), make([]entry, 1)
}

func (vs *values) text(v value) string { return vs.entries[v].text }

func (vs *values) term(v value) logic.Term {
	e := &vs.entries[v]
	if e.term == nil {
		e.term = parse(e.text)
	}
	return e.term
}

// hold interns text and takes a reference to it.
func (vs *values) hold(text string) value {
	n, numbered := vs.number(text)
	if !numbered {
		return vs.retain(vs.named(text))
	}
	if vs.byNumber = large.Reach(vs.byNumber, n); vs.byNumber[n] == undefined {
		vs.byNumber[n] = vs.named(text)
	}
	return vs.retain(vs.byNumber[n])
}

// number reads an integer that is small enough for byNumber.
func (vs *values) number(text string) (n uint32, ok bool) {
	const maxDigits, spread = 8, 8
	if len(text) > maxDigits {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + uint32(digit)
	}
	return n, int(n) < spread*len(vs.entries)
}

func (vs *values) named(text string) value {
	return value(vs.byText.Add(text, func() uint32 {
		v := value(len(vs.entries))
		if last := len(vs.free) - 1; last >= 0 {
			v, vs.free = vs.free[last], vs.free[:last]
		}
		vs.entries = large.Reach(vs.entries, v)
		vs.entries[v].text = text
		return uint32(v)
	}))
}

// intern takes no reference.
func (vs *values) intern(t logic.Term) value {
	vs.buffer = logic.AppendArgument(vs.buffer[:0], t)
	before := vs.byText.Len()
	v := vs.named(string(vs.buffer))
	if vs.byText.Len() > before {
		vs.loosen(v)
	}
	vs.entries[v].term = t
	return v
}

func (vs *values) parts(v value) *parts {
	if p := vs.entries[v].parts; p != nil {
		return p
	}
	var few [8]string
	p := new(parts)
	if functor, args, ok := logic.SplitCall(vs.text(v), few[:0]); ok {
		p.Predicate = Predicate{functor, len(args)}
		for _, arg := range args {
			p.args = append(p.args, vs.hold(arg))
		}
	} else if !logic.IsWord(vs.text(v)) {
		t := vs.term(v)
		p.Predicate = PredicateOf(t)
		for _, arg := range logic.Arguments(t) {
			p.args = append(p.args, vs.retain(vs.intern(arg)))
		}
	}
	vs.entries[v].parts = p
	return p
}

func (vs *values) retain(v value) value {
	vs.entries[v].references++
	return v
}

func (vs *values) release(held []value) {
	for _, v := range held {
		if vs.entries[v].references--; vs.entries[v].references == 0 {
			vs.loosen(v)
		}
	}
}

func (vs *values) loosen(v value) {
	vs.loose = append(vs.loose, v)
	vs.weight += entryWeight + len(vs.text(v))
}

// tidy sweeps if that is worthwhile. No join may be under way.
func (vs *values) tidy() {
	if vs.weight > sweepWeight {
		vs.sweep()
	}
}

func (vs *values) sweep() {
	for i := 0; i < len(vs.loose); i++ {
		v := vs.loose[i]
		e := vs.entries[v]
		if e.references > 0 || e.text == "" {
			continue
		}
		vs.byText.Remove(e.text)
		if n, ok := vs.number(e.text); ok && int(n) < len(vs.byNumber) {
			vs.byNumber[n] = undefined
		}
		vs.entries[v], vs.free = entry{}, append(vs.free, v)
		if e.parts != nil {
			vs.release(e.parts.args)
		}
	}
	vs.loose, vs.weight, vs.buffer = vs.loose[:0], 0, nil
}
