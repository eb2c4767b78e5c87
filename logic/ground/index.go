package ground

import "github.com/tmsdb/tmsdb/internal/large"

// An index groups the rows of a table by their values in some columns. It is a hash table of groups,
// with linear probing. Each group is a list in the table's order, linked both ways.
type index struct {
	table   *table
	columns []int
	built   bool
	buckets []bucket // a power of two, at most half of them in use
	groups  int
	links   []link // by row
}

type bucket struct {
	hash  uint32 // never 0 in a bucket that is in use
	first int32
}

// A link's next is noRow at the end of a group. The previous of the first row is the last.
type link struct{ next, previous int32 }

// hashOf mixes the values at some places. Values are numbered as they come and tend to be looked up
// in that order, so a run of eight stays on one cache line.
func hashOf(values []value, places []int) uint32 {
	const run = 8
	var h uint64
	var offset value
	for _, place := range places {
		h = (h ^ h>>29 ^ uint64(offset)<<40 ^ uint64(values[place]/run)) * 0x9E3779B97F4A7C15
		offset = values[place] % run
	}
	return uint32(h>>32) ^ uint32(offset) | 1<<31
}

// probe returns the bucket that has, or would have, the group whose key is at the given places of values.
func (x *index) probe(values []value, places []int) (at, hash uint32) {
	hash = hashOf(values, places)
	mask := uint32(len(x.buckets) - 1)
	for at = hash & mask; ; at = (at + 1) & mask {
		if b := x.buckets[at]; b.hash == 0 || b.hash == hash && x.hasKey(b.first, values, places) {
			return at, hash
		}
	}
}

func (x *index) hasKey(r int32, values []value, places []int) bool {
	row := x.table.row(r)
	for i, column := range x.columns {
		if row[column] != values[places[i]] {
			return false
		}
	}
	return true
}

// first returns the oldest row whose key is at the given places of values.
func (x *index) first(values []value, places []int) int32 {
	if !x.built {
		x.build()
	}
	if at, _ := x.probe(values, places); x.buckets[at].hash != 0 {
		return x.buckets[at].first
	}
	return noRow
}

func (x *index) build() {
	t := x.table
	x.built, x.buckets, x.links = true, make([]bucket, 8), make([]link, 0, len(t.keys))
	for r := t.skipGaps(0); r != noRow; r = t.skipGaps(r + 1) {
		x.add(r)
	}
}

// add takes a row that comes after all the others.
func (x *index) add(r int32) {
	for len(x.links) <= int(r) {
		x.links = append(roomy(x.links), link{})
	}
	at, hash := x.probe(x.table.row(r), x.columns)
	if b := x.buckets[at]; b.hash != 0 {
		last := x.links[b.first].previous
		x.links[r] = link{noRow, last}
		x.links[last].next, x.links[b.first].previous = r, r
		return
	}
	x.buckets[at], x.links[r] = bucket{hash, r}, link{noRow, r}
	if x.groups++; 2*x.groups > len(x.buckets) {
		x.grow()
	}
}

func (x *index) grow() {
	old := x.buckets
	x.buckets = large.Make[bucket](2 * len(old))
	mask := uint32(len(x.buckets) - 1)
	for _, b := range old {
		if b.hash == 0 {
			continue
		}
		at := b.hash & mask
		for x.buckets[at].hash != 0 {
			at = (at + 1) & mask
		}
		x.buckets[at] = b
	}
}

func (x *index) remove(r int32) {
	at, _ := x.probe(x.table.row(r), x.columns)
	switch first, l := x.buckets[at].first, x.links[r]; {
	case r == first && l.next == noRow:
		x.vacate(at)
	case r == first:
		x.buckets[at].first, x.links[l.next].previous = l.next, l.previous
	case l.next == noRow:
		x.links[l.previous].next, x.links[first].previous = noRow, l.previous
	default:
		x.links[l.previous].next, x.links[l.next].previous = l.next, l.previous
	}
}

// vacate empties a bucket, and moves back the later ones that a probe would no longer reach.
func (x *index) vacate(hole uint32) {
	mask := uint32(len(x.buckets) - 1)
	for at := (hole + 1) & mask; x.buckets[at].hash != 0; at = (at + 1) & mask {
		if b := x.buckets[at]; (at-b.hash)&mask >= (at-hole)&mask {
			x.buckets[hole], hole = b, at
		}
	}
	x.buckets[hole] = bucket{}
	x.groups--
}
