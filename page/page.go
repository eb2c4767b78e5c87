// Package page is the form in which the reasoners hand their state to a store and get it back.
//
// A reasoner keeps tables of numbered records. Consecutive records share a page, and a save
// yields only the pages that changed, so its cost follows the change and not the table.
package page

// A Page is a run of records of one table, flattened to numbers and strings.
// A page with neither is to be deleted.
type Page struct {
	Table  string
	Number uint32
	Ints   []uint32
	Texts  []string
}

// Empty reports whether the page holds no record.
func (p Page) Empty() bool { return len(p.Ints) == 0 && len(p.Texts) == 0 }
