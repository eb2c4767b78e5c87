package atms

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tmsdb/tmsdb/page"
)

// history makes rounds of random changes, and calls check after each.
func history(seed uint64, tms *TMS, check func(what string)) {
	r := rand.New(rand.NewPCG(seed, 2))
	var standing []Handle
	for round := range 50 {
		for range 1 + r.IntN(3) {
			standing = append(standing, stateAtRandom(tms, r))
		}
		switch name := nodeName(r.IntN(testNodes)); r.IntN(12) {
		case 0:
			standing = append(standing, tms.Assume(name))
		case 1:
			standing = append(standing, tms.Justify(name))
		case 2:
			standing = append(standing, tms.Contradict(name, nodeName(r.IntN(testNodes))))
		case 3:
			standing = append(standing, tms.Choose([]string{name}, []string{nodeName(r.IntN(testNodes))}))
		}
		for range 3 {
			if i := r.IntN(40); i < len(standing) {
				tms.Retract(standing[i])
				standing = slices.Delete(standing, i, i+1)
			}
		}
		check(fmt.Sprintf("seed %d, round %d", seed, round))
	}
}

func TestGainedAndLostFollowWhatIsDerivable(t *testing.T) {
	for seed := range uint64(200) {
		tms, believed := New(), map[Key]bool{}
		tms.FollowSupport()
		history(seed, tms, func(what string) {
			for _, n := range tms.Lost() {
				delete(believed, n)
			}
			for _, n := range tms.Gained(nil) {
				believed[n] = tms.Derivable(n)
			}
			var all nodeSet
			all.addAll(ids[nodeID](len(tms.nodes)))
			chain := newChainer(tms.extract(&all, nil, tms.unchanged), nil)
			chain.assume(tms.where(isAssumption)...)
			for _, n := range all.members {
				if want := chain.holds(n) && tms.nodes[n].role == datum; believed[n] != want || tms.Derivable(n) != want {
					t.Fatalf("%s: %q is believed %v and derivable %v, want %v", what, tms.Name(n), believed[n], tms.Derivable(n), want)
				}
			}
		})
	}
}

func TestTouchedCoversEveryChange(t *testing.T) {
	reported, total := 0, 0
	for seed := range uint64(60) {
		tms, before := New(), map[string]string{}
		tms.Track()
		changed := func(key string, q Query[Sets]) bool {
			was := cmp.Or(before[key], "[]")
			before[key] = fmt.Sprint(allSets(t, must(t, q)))
			return was != before[key]
		}
		history(seed, tms, func(what string) {
			if seed%2 == 0 {
				tms.Settle([]int{DefaultAllowance, 5}[seed%4/2])
			}
			names, nogoods := tms.Touched()
			reported, total = reported+len(names), total+testNodes
			for i := range testNodes {
				if changed(nodeName(i), tms.Label(nodeName(i))) && !slices.Contains(names, nodeName(i)) {
					t.Fatalf("%s: the label of %s changed unreported", what, nodeName(i))
				}
			}
			if changed("", tms.Nogoods()) && !nogoods {
				t.Fatalf("%s: the nogoods changed unreported", what)
			}
		})
	}
	if reported > total*3/4 {
		t.Errorf("reported %d of %d nodes, which says little", reported, total)
	}
}

func TestABlockedNodeComesBackWithItsNogood(t *testing.T) {
	tms := New()
	tms.FollowSupport()
	tms.Assume("a")
	tms.Justify("x", "a")
	h := tms.Contradict("a")
	tms.Gained(nil)
	x := []Key{tms.Key("x")}
	if _, blocked, _ := tms.Viable(x, DefaultAllowance, false); !slices.Equal(blocked, x) {
		t.Fatalf("blocked %v, want %v", blocked, x)
	}
	tms.Retract(h)
	if viable, _, _ := tms.Viable(tms.Gained(nil), DefaultAllowance, false); !slices.Equal(viable, x) {
		t.Errorf("viable %v, want %v", viable, x)
	}
}

func TestUndoLeavesNothing(t *testing.T) {
	type stater interface {
		Key(string) Key
		Weigh(string, float64)
		Conclude(Key, []Key) Handle
		OneOf(...string) Handle
		Choose(...[]string) Handle
		Complement(string, string) Handle
	}
	calls := []func(s stater){
		func(s stater) { s.Weigh("a", 0.1) },
		func(s stater) { s.Weigh("a", 0.2) },
		func(s stater) { s.OneOf("a", "b") },
		func(s stater) { s.Choose([]string{"a"}, []string{"b"}) },
		func(s stater) { s.Complement("a", "b") },
		func(s stater) { s.Conclude(Falsity, []Key{s.Key("a"), s.Key("b")}) },
		func(s stater) { s.Conclude(Falsity, nil) },
		func(s stater) { s.Conclude(s.Key("a"), []Key{s.Key("b"), s.Key("b")}) },
	}
	calls = slices.Repeat(calls, 2)
	for seed := range uint64(100) {
		r, tms := rand.New(rand.NewPCG(seed, 3)), New()
		for _, s := range []stater{tms, tms.Undo()} {
			for _, i := range r.Perm(len(calls)) {
				calls[i](s)
			}
		}
		if left := tms.where(func(n *node) bool { return n.role != unused }); len(left)+len(tms.rivals) > 0 {
			t.Fatalf("seed %d: left %v and %v", seed, tms.namesOf(left), tms.rivals)
		}
	}
}

func TestARegionIsNotMistakenForThePrunedNodeWhoseNumberItTook(t *testing.T) {
	tms, disk := New(), page.Memory{}
	tms.Assume("a")
	doomed, nogood := tms.Justify("x", "a"), tms.Contradict("a")
	tms.Viable([]Key{tms.Key("x")}, DefaultAllowance, false)
	tms.Choose([]string{"p"}, []string{"q"})
	tms.Contradict("p")
	tms.Retract(doomed)
	tms.Settle(DefaultAllowance)
	tms.Retract(nogood)
	disk.Write(tms.Save())
	tms = reload(t, disk)
	if tms.Settle(DefaultAllowance); !tms.nogoodsKnown() {
		t.Error("the region was taken for stale")
	}
	expectSets(t, "q", must(t, tms.Label("q")), []string{"[]"})
}
