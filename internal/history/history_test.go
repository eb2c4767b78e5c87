package history

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/page"
)

func TestStoredHistoryIsTheOneInMemory(t *testing.T) {
	rng, filler := rand.New(rand.NewPCG(1, 1)), strings.Repeat("x", MaxWeight)
	revision := uint64(revisionsPerPage<<32 - 500) // so that page numbers wrap
	h, stored := New(revision), page.Memory{}
	for range 3000 {
		revision++
		size := rng.IntN(MaxWeight / 50)
		if rng.IntN(400) == 0 {
			size = MaxWeight
		}
		h.Append(Transaction{revision, []kb.Edit{{Text: filler[:size], Retract: size%2 == 0}, {Text: "a"}}})
		if h.weight > MaxWeight || h.base+uint64(len(h.kept)) != revision {
			t.Fatalf("at revision %d it spans %v and weighs %d", revision, h.span, h.weight)
		}
		if rng.IntN(40) > 0 {
			continue
		}
		stored.Write(h.Save(nil))
		loaded, err := Load(stored.Table, revision)
		if err != nil || loaded.span != h.span || len(h.kept) > 0 && !reflect.DeepEqual(loaded.kept, h.kept) {
			t.Fatalf("revisions %v did not load back: %v", h.span, err)
		}
		h = loaded
	}
	if _, err := h.After(t.Context(), h.Oldest()-1); err == nil || fault.Of(err).Class != fault.TooOld {
		t.Errorf("a forgotten revision gave %v", err)
	}
}
