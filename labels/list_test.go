package labels

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

// The families are large enough that a listing has to cut them up.
func TestListingIsSortedWhateverTheVariables(t *testing.T) {
	const vars = 16
	for seed := range uint64(40) {
		r, s := rand.New(rand.NewPCG(seed, 0)), NewSpace(nil)
		place := r.Perm(vars)
		order := Order{Compare: func(v, w Var) int { return place[v] - place[w] }, LargestFirst: seed%2 == 0}
		var nogoods naive
		for range 6 {
			v, w := r.IntN(vars), r.IntN(vars)
			nogoods = append(nogoods, 1<<v|1<<w)
		}
		var want [][]Var
		for set := range uint(1 << vars) {
			if !nogoods.covers(set) {
				want = append(want, slices.SortedFunc(slices.Values(varsOf(set)), order.Compare))
			}
		}
		slices.SortFunc(want, func(a, b []Var) int {
			size := len(a) - len(b)
			if order.LargestFirst {
				size = -size
			}
			return cmp.Or(size, slices.CompareFunc(a, b, order.Compare))
		})
		f := Never
		for _, nogood := range nogoods {
			f = s.Or(f, s.Set(varsOf(nogood)...))
		}
		d := s.Export(s.Consistent(varsOf(1<<vars-1), f))
		for _, limit := range []int{0, 1, 20, 1500, -1} {
			order.Skip = r.IntN(2) * r.IntN(len(want)*9/8)
			expected := want[min(order.Skip, len(want)):]
			if limit >= 0 {
				expected = expected[:min(limit, len(expected))]
			}
			if got := slices.Collect(d.Sets(nil, order, limit)); !slices.EqualFunc(got, expected, slices.Equal) {
				t.Fatalf("seed %d, limit %d: the listing differs", seed, limit)
			}
		}
	}
}

func TestListingStartsAtOnceOnAHugeFamily(t *testing.T) {
	const n = 300
	s := NewSpace(nil)
	d := s.Export(pairs(s, n))
	for _, test := range [][2]int{{8, 0}, {-1, 0}, {8, 1<<62 - 3}, {-1, 123_456_789_012}} {
		limit, skip, i := test[0], test[1], uint(0)
		for set := range d.Sets(nil, Order{Skip: skip}, limit) {
			// The sets count upwards in binary, in their last members.
			var got uint
			for _, v := range set {
				got = got<<1 | uint(v&1)
			}
			if len(set) != n || got != i+uint(skip) {
				t.Fatalf("limit %d: set %d has %d members and reads as %d", limit, i, len(set), got)
			}
			if i++; i == 8 {
				break
			}
		}
		if i != 8 {
			t.Errorf("limit %d: listed %d sets", limit, i)
		}
	}
}
