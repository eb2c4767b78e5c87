package page

import (
	"errors"
	"fmt"
	"iter"
)

// ErrCorrupt reports pages that no save could have produced.
var ErrCorrupt = errors.New("stored data is corrupt")

// A Source yields the pages of the named table in order of Number.
type Source = func(table string) iter.Seq2[Page, error]

// A Reader takes the fields of records from a page, in the order they were written.
// Past the end it yields zeros, and the load fails.
type Reader struct {
	page Page
	bad  bool
}

// NewReader reads a page from its start.
func NewReader(p Page) *Reader { return &Reader{page: p} }

// Len returns how many numbers are left.
func (r *Reader) Len() int { return len(r.page.Ints) }

// Load calls read for each record of the table, in ascending order.
func (t *Table) Load(source Source, read func(r *Reader, record uint32)) error {
	for p, err := range source(t.Name) {
		if err != nil {
			return err
		}
		r := Reader{page: p}
		for len(r.page.Ints) > 0 && !r.bad {
			read(&r, p.Number*t.Records+r.Below(int(t.Records)))
		}
		if r.bad || !r.page.Empty() {
			return fmt.Errorf("%w: page %d of %s", ErrCorrupt, p.Number, t.Name)
		}
	}
	return nil
}

// Require fails the load unless ok, and reports whether all is well so far.
func (r *Reader) Require(ok bool) bool {
	r.bad = r.bad || !ok
	return !r.bad
}

// Int takes the next number.
func (r *Reader) Int() uint32 {
	if !r.Require(len(r.page.Ints) > 0) {
		return 0
	}
	n := r.page.Ints[0]
	r.page.Ints = r.page.Ints[1:]
	return n
}

// Below takes the next number, which must be less than limit.
func (r *Reader) Below(limit int) uint32 {
	if n := r.Int(); r.Require(int(n) < limit) {
		return n
	}
	return 0
}

// PutUint64 writes a wide number.
func PutUint64(p *Page, n uint64) { p.Ints = append(p.Ints, uint32(n>>32), uint32(n)) }

// Uint64 takes what PutUint64 wrote.
func (r *Reader) Uint64() uint64 { return uint64(r.Int())<<32 | uint64(r.Int()) }

// Text takes the next string.
func (r *Reader) Text() string {
	if !r.Require(len(r.page.Texts) > 0) {
		return ""
	}
	s := r.page.Texts[0]
	r.page.Texts = r.page.Texts[1:]
	return s
}

// PutList writes a list of numbers after its length.
func PutList[T ~uint32](p *Page, list []T) {
	p.Ints = append(p.Ints, uint32(len(list)))
	for _, n := range list {
		p.Ints = append(p.Ints, uint32(n))
	}
}

// List takes what PutList wrote.
func List[T ~uint32](r *Reader) []T {
	list := make([]T, r.Below(r.Len()))
	for i := range list {
		list[i] = T(r.Int())
	}
	return list
}
