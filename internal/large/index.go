package large

import (
	"hash/maphash"
	"math/bits"
)

// An Index finds the records of a table by a text that each holds. Beside a Go map it takes a
// third of the memory, has no pointers for the collector, and grows without reading the texts.
type Index struct {
	textOf func(record uint32) string
	seed   maphash.Seed
	slots  []uint64 // open addressing: a hash above one more than its record, or 0
	used   int
}

// NewIndex returns an empty index. textOf must work for each record from Add to Remove.
func NewIndex(textOf func(record uint32) string) *Index {
	return &Index{textOf: textOf, seed: maphash.MakeSeed(), slots: make([]uint64, 8)}
}

// Len returns the number of records.
func (x *Index) Len() int { return x.used }

// home is where a hash belongs. It uses the high bits, so that growing writes in order.
func (x *Index) home(hash uint32) int { return int(uint64(hash) * uint64(len(x.slots)) >> 32) }

func (x *Index) next(i int) int { return (i + 1) & (len(x.slots) - 1) }

// probe returns the slot that has the text, or else the empty one where it would go.
func (x *Index) probe(text string) (i int, hash uint32) {
	hash = uint32(maphash.String(x.seed, text))
	for i = x.home(hash); x.slots[i] != 0; i = x.next(i) {
		if slot := x.slots[i]; uint32(slot>>32) == hash && x.textOf(uint32(slot)-1) == text {
			break
		}
	}
	return i, hash
}

// Find returns the record that has a text.
func (x *Index) Find(text string) (record uint32, found bool) {
	i, _ := x.probe(text)
	return uint32(x.slots[i]) - 1, x.slots[i] != 0
}

// Add returns the record that has a text. If there is none, it enters the one that create gives.
func (x *Index) Add(text string, create func() uint32) uint32 {
	x.Grow(1)
	i, hash := x.probe(text)
	if x.slots[i] == 0 {
		x.slots[i] = uint64(hash)<<32 | uint64(create()+1)
		x.used++
	}
	return uint32(x.slots[i]) - 1
}

// Remove takes out the record that has a text, which must be there.
func (x *Index) Remove(text string) {
	gap, _ := x.probe(text)
	mask := len(x.slots) - 1
	// Later slots of the run move up, unless that would put them before their homes.
	for i := x.next(gap); x.slots[i] != 0; i = x.next(i) {
		if (i-x.home(uint32(x.slots[i]>>32)))&mask >= (i-gap)&mask {
			x.slots[gap], gap = x.slots[i], i
		}
	}
	x.slots[gap] = 0
	x.used--
}

// Grow makes room for so many more records.
func (x *Index) Grow(more int) {
	wanted := (x.used + more) * 3 / 2
	if wanted < len(x.slots) {
		return
	}
	old := x.slots
	x.slots = Make[uint64](1 << bits.Len(uint(wanted)))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := x.home(uint32(slot >> 32))
		for x.slots[i] != 0 {
			i = x.next(i)
		}
		x.slots[i] = slot
	}
}
