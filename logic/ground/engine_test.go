package ground

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/logic"
)

// A fixpoint feeds each conclusion back to its engine.
type fixpoint struct {
	*Engine
	known     map[string]bool
	pending   []string
	faults    []string
	instances int
}

func newFixpoint(t testing.TB, rules ...string) *fixpoint {
	f := &fixpoint{Engine: New(), known: map[string]bool{}}
	for id, text := range rules {
		f.AddRule(uint32(id), read(t, text), 0)
	}
	return f
}

func (f *fixpoint) emit(in *Instance) {
	if f.instances++; in.Err != nil {
		f.faults = append(f.faults, in.Err.Error())
	} else if !in.HasKey {
		f.pending = append(f.pending, in.Head)
	}
}

func (f *fixpoint) run(facts ...string) error {
	for f.pending = append(f.pending, facts...); len(f.pending) > 0; {
		for _, name := range f.pending {
			if key := len(f.known); !f.known[name] {
				f.known[name] = true
				f.Add(name, uint32(key), uint64(key)+firstStamp)
			}
		}
		f.pending = f.pending[:0]
		for _, id := range f.Behind() {
			if _, err := f.Advance(id, 1<<40, f.emit); err != nil {
				return err
			}
		}
	}
	return nil
}

func series(n int, format string) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format)
	}
	return names
}

func TestRunawayTermsStopTheRule(t *testing.T) {
	for rule, want := range map[string]error{
		"p(f(X)) :- p(X)":           errTooDeep,
		"p(Y) :- p(X), Y = X+1":     errTooDeep,
		"p(f(X,X)) :- p(X)":         errTooLarge,
		"p([a|X]) :- p(X)":          errTooLarge,
		"p(Y) :- p(X), Y is X*X+1":  logic.ErrTooLarge,
		"p([X|X]) :- p(X), X \\= a": errTooLarge,
	} {
		f := newFixpoint(t, rule)
		if err := f.run("p(2)"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", rule, err, want)
		}
		cursor, instances := f.Cursor(0), f.instances
		if _, err := f.Advance(0, 100, f.emit); err == nil || f.Cursor(0) != cursor || f.instances != instances {
			t.Errorf("%s went on after its limit", rule)
		}
		if f.RemoveRule(0, func(*Instance) { instances-- }); instances != 0 {
			t.Errorf("%s: %d instances were not undone", rule, instances)
		}
	}
}

func TestLongListsAreAllowed(t *testing.T) {
	f := newFixpoint(t, "up(M,[M|L]) :- up(N,L), N < 2000, M is N+1", "down(L) :- up(2000,L)", "down(T) :- down([_|T])")
	if err := f.run("up(0,[])"); err != nil || !f.known["down([2,1])"] {
		t.Fatal(err, len(f.known))
	}
}

func TestABurstEmitsAllOrNothing(t *testing.T) {
	for n, want := range map[int]error{1450: nil, 3500: ErrBurst} {
		f := newFixpoint(t, "a(0) :- a(X), b(Y), go, X >= 0, Y \\= c")
		err := f.run(slices.Concat(series(n, "a(#)"), series(n, "b(#)"), []string{"go"})...)
		if !errors.Is(err, want) || err == nil && f.instances != n*n || err != nil && f.instances != 0 {
			t.Errorf("%d: %v after %d instances", n, err, f.instances)
		}
	}
}

func TestFaults(t *testing.T) {
	for rule, want := range map[string]string{
		"r(Z) :- a(X), Z is 1/X":                    "cannot evaluate 1/0: division by zero",
		"r(Z) :- a(X), Z is 1/X, Z > 0, b(Z)":       "cannot evaluate 1/0: division by zero",
		"r(Z) :- a(X), Z is 1/X, X =\\= 0":          "",
		"r(Z) :- a(X), Z is 1/X, b(X)":              "",
		"P::r :- b(P)":                              "a probability must be between 0 and 1, but this is 2",
		"oneof P::x, P::y :- a(P)":                  "the probabilities of a oneof must sum to 1, but these sum to 0",
		"oneof 0.5::x(X), 0.5::x(Y) :- a(X), a(Y)":  "x(0) is in this oneof twice",
		"X:y :- b(Y), X is Y/4":                     "0.5:y cannot be a node",
		"r(X) :- a(X), a(Y), Y is X+0.0, X =:= 0.0": "",
	} {
		f := newFixpoint(t, rule)
		if err := f.run("b(2)", "a(0)"); err != nil || strings.Join(f.faults, ";") != want || len(f.known) != 2 {
			t.Errorf("%s: %v, %q, %v", rule, err, f.faults, f.known)
		}
	}
}

// Work counts rows read, so a bad order or a missing index shows here as a quadratic.
func TestJoinsAreLinearWhereTheyCanBe(t *testing.T) {
	const n = 2000
	facts := slices.Concat(series(n, "kind(#,and)"), series(n, "in(#,+)"), series(n, "at(on(#,+),s)"), series(n, "val(#)"))
	for _, rule := range []string{
		"r(G) :- kind(G,and), in(G,W), val(W)",
		"r(X) :- val(X), at(on(X,Y),_), at(on(Y,_),_)",
		"r(X) :- val(X), val(Y), X = Y",
		"r(X) :- val(X), val(Y), Y is X+1, X is Y-1",
	} {
		f := newFixpoint(t, rule)
		for key, name := range facts {
			f.Add(name, uint32(key), uint64(key)+firstStamp)
		}
		if spent, err := f.Advance(0, 1<<40, f.emit); err != nil || spent > 20*n || f.instances < n-2 {
			t.Errorf("%s: spent %d on %d instances, %v", rule, spent, f.instances, err)
		}
	}
}

func TestContradictionsComeFirst(t *testing.T) {
	f := newFixpoint(t, "q(X) :- p(X)", "false :- p(X), X > 1", "s(X) :- other(X)")
	if err := f.run("p(0)"); err != nil {
		t.Fatal(err)
	}
	f.Add("p(1)", 9, 9)
	if got := f.Behind(); !slices.Equal(got, []uint32{1, 0}) {
		t.Error(got)
	}
}

func TestChurnLeavesMemoryFlat(t *testing.T) {
	f := newFixpoint(t, "r(g(X),Z) :- p(X,f(Y)), p(Y,_), Z is X*3")
	var heap [2]runtime.MemStats
	const window, cycles = 100, 300_000
	for i := range cycles {
		f.Remove(uint32(i%window), func(uint32) func(*Instance) { return func(*Instance) {} })
		f.Add(fmt.Sprintf("p(%d,f(%d))", i+1, i), uint32(i%window), uint64(i)+firstStamp)
		if _, err := f.Advance(0, 1000, func(*Instance) { f.instances++ }); err != nil {
			t.Fatal(err)
		}
		if (i+1)%(cycles/2) == 0 {
			f.values.sweep()
			runtime.GC()
			runtime.ReadMemStats(&heap[i/(cycles/2)])
		}
	}
	if grown := int64(heap[1].HeapAlloc) - int64(heap[0].HeapAlloc); grown > 1<<20 || f.instances != cycles-1 {
		t.Errorf("grew by %d bytes over %d instances", grown, f.instances)
	}
}

func TestBindings(t *testing.T) {
	for _, c := range []struct {
		rule, head string
		body       []string
		want       map[string]string
	}{
		{"p(X,Z) :- e(X,Y), e(Y,Z)", "p(2,2)", []string{"e(1,2)", "e(2,1)"}, map[string]string{"A": "2", "B": "2", "C": "1"}},
		{"p(V) :- e(X), not f(X), V is X+1", "p(2)", []string{"not(f(1))", "e(1)"}, map[string]string{"A": "2", "B": "1"}},
		{"false :- e(X), f(X) ; g(Y), h(Y)", "false", []string{"g('A')", "h('A')"}, map[string]string{"A": "'A'"}},
		{"oneof a(X), not b(X) :- e(X)", "a(1)", []string{"e(1)"}, map[string]string{"A": "1"}},
		{"p(X) :- e(X)", "p(2)", []string{"e(1)"}, nil},
	} {
		if got := Bindings(read(t, c.rule), c.head, c.body); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", read(t, c.rule), got, c.want)
		}
	}
}

// BenchmarkRules includes the cost of a map of all the nodes, which stands in for a knowledge base.
func BenchmarkRules(b *testing.B) {
	for name, c := range map[string]struct{ rules, facts []string }{
		"reach":   {[]string{"r(Y) :- r(X), e(X,Y)"}, append(series(100_000, "e(n#,n+)"), "r(n0)")},
		"closure": {[]string{"p(X,Y) :- e(X,Y)", "p(X,Z) :- e(X,Y), p(Y,Z)"}, series(700, "e(#,+)")},
		"dense":   {[]string{"p(X,Z) :- p(X,Y), p(Y,Z)"}, series(150, "p(#,+)")},
		"count":   {[]string{"n(Y) :- n(X), X < 100000, Y is X+1"}, []string{"n(0)"}},
	} {
		b.Run(name, func(b *testing.B) {
			var f *fixpoint
			for b.Loop() {
				f = newFixpoint(b, c.rules...)
				if err := f.run(c.facts...); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*(f.instances+len(f.known))), "ns/(node+instance)")
		})
	}
}
