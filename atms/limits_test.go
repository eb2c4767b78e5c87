package atms

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tmsdb/tmsdb/labels"
	"github.com/tmsdb/tmsdb/page"
)

// cover makes "covered" hold where each edge of a random graph has an end assumed, which no
// variable order makes easy.
func cover(t *TMS, vertices int) {
	r := rand.New(rand.NewPCG(1, 2))
	var edges []string
	for i := range 3 * vertices {
		edges = append(edges, fmt.Sprint("edge", i))
		for range 2 {
			end := fmt.Sprint("v", r.IntN(vertices))
			t.Assume(end)
			t.Justify(edges[i], end)
		}
	}
	t.Justify("covered", edges...)
}

func TestAnExplosiveLabelStaysStaleAndBlocksNothing(t *testing.T) {
	tms := New()
	cover(tms, 600)
	tms.Settle(DefaultAllowance)
	if tms.fresh(tms.Key("covered")) {
		t.Fatal("the label was expected to be too hard")
	}
	tms.Justify("easy", "v1", "v2")
	tms.Settle(DefaultAllowance)
	expectSets(t, "an easy label", must(t, tms.Label("easy")), []string{"[v1 v2]"})

	q := tms.Label("covered")
	q.Memory = 8 << 20
	if _, err := q.Run(t.Context()); !errors.Is(err, labels.ErrMemory) {
		t.Errorf("with little memory: got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := tms.Label("covered").Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with little time: got %v", err)
	}
}

func TestHardSatisfiabilityStopsWithItsContext(t *testing.T) {
	const holes = 14
	tms := New()
	for pigeon := range holes + 1 {
		var places []string
		for hole := range holes {
			places = append(places, fmt.Sprint(pigeon, "in", hole))
			for other := range pigeon {
				tms.Contradict(places[hole], fmt.Sprint(other, "in", hole))
			}
		}
		tms.OneOf(places...)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
	defer cancel()
	if _, err := tms.Consistent(nil).Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAQuerySeesTheTMSAsItWas(t *testing.T) {
	tms := New()
	tms.Assume("a")
	h := tms.Justify("x", "a")
	for _, allowance := range []int{0, DefaultAllowance} {
		tms.Settle(allowance)
		q := tms.Label("x")
		tms.Retract(h)
		other := tms.Justify("x")
		expectSets(t, "the earlier query", must(t, q), []string{"[a]"})
		tms.Retract(other)
		h = tms.Justify("x", "a")
	}
}

func TestAHardAnswerIsRememberedAcrossARestart(t *testing.T) {
	tms, disk := New(), page.Memory{}
	cover(tms, 45)
	want := must(t, tms.Label("covered")).Count()
	disk.Write(tms.Save())
	tms = reload(t, disk)
	tms.Justify("unrelated")
	q := tms.Label("covered")
	q.Memory = 1 // too little to work anything out
	if got := must(t, q).Count(); got.Cmp(want) != 0 {
		t.Errorf("got %v sets, want %v", got, want)
	}
}

func chain(t *TMS, length int) (last string) {
	for i := range length {
		link, next := fmt.Sprint("a", i), fmt.Sprint("x", i)
		t.Assume(link)
		if i == 0 {
			t.Justify(next, link)
		} else {
			t.Justify(next, link, last)
		}
		last = next
	}
	return last
}

func TestAChainIsStoredInLinearSpaceAndLoadsFresh(t *testing.T) {
	const length = 50_000
	tms, disk := New(), page.Memory{}
	last := chain(tms, length)
	tms.Choose([]string{"p"}, []string{"q"})
	tms.Justify("either", "p")
	tms.Justify("either", "q")
	tms.Settle(DefaultAllowance)
	disk.Write(tms.Save())
	tms = reload(t, disk)
	if !tms.nogoodsKnown() || !tms.answerable(tms.Key(last)) || !tms.answerable(tms.Key("either")) {
		t.Error("a label would have to be recomputed")
	}
	if size := tms.space.Size(); size > 2*length+10 {
		t.Errorf("%d diagram nodes for %d links", size, length)
	}
	tms.Justify("beyond", last)
	tms.Settle(DefaultAllowance)
	if pages := tms.Save(); len(pages) > 7 {
		t.Errorf("one more justification rewrote %d pages", len(pages))
	}
	if sets := allSets(t, must(t, tms.Label("beyond"))); len(sets) != 1 || len(sets[0]) != length {
		t.Errorf("want one set of %d members", length)
	}
}

func TestChurnLeavesNothingBehind(t *testing.T) {
	tms, disk := New(), page.Memory{}
	last := chain(tms, 10)
	for i := range 60_000 {
		name := fmt.Sprint("guest", i)
		handles := []Handle{tms.OneOf(name, "other"), tms.Justify("x"+name, name, last), tms.Contradict(name, "a1")}
		tms.Settle(DefaultAllowance)
		if i%50 == 0 {
			disk.Write(tms.Save())
		}
		for _, h := range handles {
			tms.Retract(h)
		}
	}
	if len(tms.nodes) > 40 || len(tms.rules) > 20 || len(tms.blocks) > 3 || tms.indexed > 0 {
		t.Errorf("left %d nodes, %d rules, %d blocks of variables, %d index entries", len(tms.nodes), len(tms.rules), len(tms.blocks), tms.indexed)
	}
	if size, pages := tms.space.Size(), len(disk["diagram"]); size > 2*minSweep || pages > 2*minSweep/256 {
		t.Errorf("left %d diagram nodes, on %d pages", size, pages)
	}
}
