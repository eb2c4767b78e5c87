package ground

import (
	"cmp"
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/internal/large"
)

// A table holds one row of values for each of some nodes. Once settled, rows are in the order of
// their stamps. A removed row stays as a gap until gaps outnumber rows.
type table struct {
	width    int
	cells    []value
	stamps   []uint64
	keys     []uint32 // gap for a removed row
	live     int
	unsorted bool
	indexes  []*index
	readers  []*rule
}

const (
	gap   = math.MaxUint32
	noRow = -1
)

func (t *table) row(r int32) []value { return t.cells[int(r)*t.width:][:t.width] }

// add takes over the caller's references to the values.
func (t *table) add(row []value, key uint32, stamp uint64) {
	r := len(t.stamps)
	t.unsorted = t.unsorted || r > 0 && stamp <= t.stamps[r-1]
	t.cells, t.stamps, t.keys = append(roomy(t.cells), row...), append(roomy(t.stamps), stamp), append(roomy(t.keys), key)
	t.live++
	for _, x := range t.indexes {
		if x.built {
			x.add(int32(r))
		}
	}
}

// roomy makes sure of room for a short record, since append would copy a large slice five times as often.
func roomy[T any](s []T) []T { return large.Grow(s, 8) }

func (t *table) remove(r int32, vs *values) {
	for _, x := range t.indexes {
		if x.built {
			x.remove(r)
		}
	}
	vs.release(t.row(r))
	t.keys[r] = gap
	t.live--
	n := len(t.keys)
	for n > 0 && t.keys[n-1] == gap {
		n--
	}
	t.cells, t.stamps, t.keys = t.cells[:n*t.width], t.stamps[:n], t.keys[:n]
	if n > 2*t.live+32 {
		t.rebuild()
	}
}

// clear gives up the table's references. It must not be used again.
func (t *table) clear(vs *values) {
	for r := t.skipGaps(0); r != noRow; r = t.skipGaps(r + 1) {
		vs.release(t.row(r))
	}
}

// settle must come before any reading, as nodes may have been added out of order.
func (t *table) settle() {
	if t.unsorted {
		t.rebuild()
	}
}

func (t *table) rebuild() {
	order := make([]int32, 0, t.live)
	for r := t.skipGaps(0); r != noRow; r = t.skipGaps(r + 1) {
		order = append(order, r)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(t.stamps[a], t.stamps[b]) })
	old := *t
	t.cells, t.stamps, t.keys, t.live, t.unsorted = nil, nil, nil, 0, false
	for _, x := range t.indexes {
		*x = index{table: t, columns: x.columns}
	}
	for _, r := range order {
		t.add(old.row(r), old.keys[r], old.stamps[r])
	}
}

// skipGaps returns the first row from r on.
func (t *table) skipGaps(r int32) int32 {
	for ; int(r) < len(t.keys); r++ {
		if t.keys[r] != gap {
			return r
		}
	}
	return noRow
}

// after returns the first row with a later stamp. It gallops from the end, where that row mostly is.
func (t *table) after(stamp uint64) int32 {
	t.settle()
	low, high := len(t.stamps), len(t.stamps)
	for stride := 1; low > 0 && t.stamps[low-1] > stamp; stride *= 4 {
		low, high = max(low-stride, 0), low
	}
	offset, _ := slices.BinarySearch(t.stamps[low:high], stamp+1)
	return t.skipGaps(int32(low + offset))
}

// find returns the row with the given stamp.
func (t *table) find(stamp uint64) int32 {
	if r := t.after(stamp - 1); r != noRow && t.stamps[r] == stamp {
		return r
	}
	return noRow
}

// index returns the index on some columns, which costs nothing until its first lookup.
func (t *table) index(columns []int) *index {
	for _, x := range t.indexes {
		if slices.Equal(x.columns, columns) {
			return x
		}
	}
	x := &index{table: t, columns: columns}
	t.indexes = append(t.indexes, x)
	return x
}
