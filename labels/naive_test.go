package labels

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// The naive twin holds a family as a sorted list of bit masks.
type naive []uint

const universe = 7

func every(test func(set uint) bool) (sets naive) {
	for set := range uint(1 << universe) {
		if test(set) {
			sets = append(sets, set)
		}
	}
	return sets
}

func (f naive) has(set uint) bool { return slices.Contains(f, set) }

// covers reports whether set contains a member.
func (f naive) covers(set uint) bool {
	return slices.ContainsFunc(f, func(member uint) bool { return member&^set == 0 })
}

func minimal(test func(set uint) bool) naive {
	all := every(test)
	return every(func(set uint) bool {
		return all.has(set) && !slices.ContainsFunc(all, func(s uint) bool { return s != set && s&^set == 0 })
	})
}

func varsOf(set uint) (vars []Var) {
	for ; set != 0; set &= set - 1 {
		vars = append(vars, Var(bits.TrailingZeros(set)))
	}
	return vars
}

func randomSet(r *rand.Rand) (set uint) {
	for range r.IntN(4) + min(1, r.IntN(20)) {
		set |= 1 << r.IntN(universe)
	}
	return set
}

func randomAntichain(r *rand.Rand) naive {
	var sets naive
	for range r.IntN(7) {
		sets = append(sets, randomSet(r))
	}
	return minimal(sets.covers)
}

func (f naive) in(s *Space) (family Family) {
	for _, set := range f {
		family = s.union(family, s.Set(varsOf(set)...))
	}
	return family
}

func (f naive) disjunction() (d Disjunction) {
	for _, set := range f {
		d = append(d, varsOf(set))
	}
	return d
}

// eachSeed runs a check many times in one space, so that its cache and tables are exercised too.
func eachSeed(t *testing.T, check func(r *rand.Rand, s *Space, expect func(what string, got Family, want naive))) {
	t.Helper()
	s := NewSpace(nil)
	for seed := range uint64(500) {
		check(rand.New(rand.NewPCG(seed, 0)), s, func(what string, got Family, want naive) {
			t.Helper()
			if got != want.in(s) {
				t.Fatalf("seed %d: %s = %v, want %v", seed, what, slices.Collect(s.Export(got).Sets(nil, Order{}, -1)), want.disjunction())
			}
		})
	}
}
