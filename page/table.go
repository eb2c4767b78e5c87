package page

import "slices"

// A Table tracks which pages of one table need saving.
type Table struct {
	Name    string
	Records uint32 // to a page
	marked  []bool
	dirty   []uint32
}

// Touch notes that a record changed.
func (t *Table) Touch(record uint32) {
	number := record / t.Records
	for int(number) >= len(t.marked) {
		t.marked = append(t.marked, false)
	}
	if !t.marked[number] {
		t.marked[number] = true
		t.dirty = append(t.dirty, number)
	}
}

// Save appends the changed pages of a table that has size records. For each record on them, write
// adds its fields to the page, or returns false if the record is unused.
func (t *Table) Save(pages []Page, size int, write func(p *Page, record uint32) bool) []Page {
	slices.Sort(t.dirty)
	pages = slices.Grow(pages, len(t.dirty))
	var p Page // its slices are reused, and copied at their final size
	for _, number := range t.dirty {
		t.marked[number] = false
		p.Ints, p.Texts = p.Ints[:0], p.Texts[:0]
		first := number * t.Records
		for record := first; record < first+t.Records && int(record) < size; record++ {
			before := len(p.Ints)
			p.Ints = append(p.Ints, record-first)
			if !write(&p, record) {
				p.Ints = p.Ints[:before]
			}
		}
		pages = append(pages, Page{t.Name, number, slices.Clone(p.Ints), slices.Clone(p.Texts)})
	}
	t.dirty = nil
	return pages
}
