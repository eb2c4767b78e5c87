package large

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestIndexAgreesWithAMap(t *testing.T) {
	r, want := rand.New(rand.NewPCG(1, 1)), map[string]uint32{}
	var texts []string
	x := NewIndex(func(record uint32) string { return texts[record] })
	for step := range 200_000 {
		text := strconv.Itoa(r.IntN(4 + step/50))
		record, known := want[text]
		if got, found := x.Find(text); found != known || found && got != record || x.Len() != len(want) {
			t.Fatalf("step %d: Find(%s) = %d, %v among %d; want %d, %v among %d", step, text, got, found, x.Len(), record, known, len(want))
		}
		if known && r.IntN(2) == 0 {
			x.Remove(text)
			delete(want, text)
			continue
		}
		want[text] = x.Add(text, func() uint32 {
			texts = Reach(texts, uint32(step))
			texts[step] = text
			return uint32(step)
		})
		if known && want[text] != record {
			t.Fatalf("step %d: Add made a second record for %s", step, text)
		}
	}
}
