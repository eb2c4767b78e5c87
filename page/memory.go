package page

import (
	"iter"
	"maps"
	"slices"
)

// Memory keeps pages without a store, by table and number.
type Memory map[string]map[uint32]Page

// Write takes in the pages of one save.
func (m Memory) Write(pages []Page) {
	for _, p := range pages {
		if m[p.Table] == nil {
			m[p.Table] = map[uint32]Page{}
		}
		if p.Empty() {
			delete(m[p.Table], p.Number)
		} else {
			m[p.Table][p.Number] = p
		}
	}
}

// Table is a Source.
func (m Memory) Table(name string) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		for _, number := range slices.Sorted(maps.Keys(m[name])) {
			if !yield(m[name][number], nil) {
				return
			}
		}
	}
}
