package kb

import (
	"strings"

	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/page"
)

// statements is the set of statements, by canonical text.
type statements struct {
	slots   *large.Index
	entries []entry // by slot
	free    []uint32
	table   page.Table
}

type entry struct {
	text string // empty if the slot is unused
	// During a transaction: one more than the index of the last change that names it.
	change int32
	wanted bool // and whether that change asserts it
	stands bool
}

func (s *statements) init() {
	s.slots = large.NewIndex(func(slot uint32) string { return s.entries[slot].text })
	s.table = page.Table{Name: "statements", Records: 64}
}

// expect makes room for many statements at once.
func (s *statements) expect(more int) {
	if more > len(s.entries) {
		s.slots.Grow(more)
		s.entries = large.Grow(s.entries, more+more/8)
	}
}

// reserve returns the slot of a statement, which need not stand yet.
func (s *statements) reserve(text string) uint32 {
	return s.slots.Add(text, func() uint32 {
		slot := uint32(len(s.entries))
		if last := len(s.free) - 1; last >= 0 {
			slot, s.free = s.free[last], s.free[:last]
		}
		s.entries = large.Reach(s.entries, slot)
		s.entries[slot].text = text
		return slot
	})
}

func (s *statements) release(slot uint32) {
	s.slots.Remove(s.entries[slot].text)
	s.entries[slot] = entry{}
	s.free = append(s.free, slot)
}

// nearest returns the statement, standing or in the same transaction, most like text, or nothing if none is much like it.
func (s *statements) nearest(text string) (nearest string) {
	about, best := subject(text), 0.7
	for i := range s.entries {
		e := &s.entries[i]
		if e.change > 0 && !e.wanted || e.change == 0 && !e.stands {
			continue
		}
		score := likeness(text, e.text)
		if strings.Contains(e.text, about) && subject(e.text) == about {
			score++
		}
		if score > best || score == best && e.text < nearest {
			nearest, best = e.text, score
		}
	}
	return nearest
}

// subject returns what a statement's text concludes or assumes.
func subject(text string) string {
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "assume "), " :- ")
	if _, assumption, weighed := strings.Cut(text, "::"); weighed {
		return assumption
	}
	return text
}

// likeness is the share of the longer text that both have at their two ends.
func likeness(a, b string) float64 {
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(start+end) / float64(max(len(a), len(b)))
}
