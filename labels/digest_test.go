package labels

import (
	"math/rand/v2"
	"testing"
)

func TestDigestAndMinusIgnoreTheOrderOfVariables(t *testing.T) {
	const variables = 7
	rng := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		s, renamed := NewSpace(nil), rng.Perm(variables)
		values, original := make([]uint64, variables), make([]Var, variables)
		for v, w := range renamed {
			values[v], original[w] = rng.Uint64(), Var(v)
		}
		var f, g, shuffled Family // the last is g in the other order
		for range rng.IntN(6) {
			var set, same []Var
			for _, v := range rng.Perm(variables)[:3] {
				set, same = append(set, Var(v)), append(same, Var(renamed[v]))
			}
			if rng.IntN(4) > 0 {
				f = s.Or(f, s.Set(set...))
			}
			if rng.IntN(4) > 0 {
				g, shuffled = s.Or(g, s.Set(set...)), s.Or(shuffled, s.Set(same...))
			}
		}
		first := s.Export(f).Digest(func(v Var) uint64 { return values[v] })
		second := s.Export(shuffled).Digest(func(v Var) uint64 { return values[original[v]] })
		if (first == second) != (f == g) {
			t.Fatalf("the digests are %d and %d, and the families %d and %d", first, second, f, g)
		}
		rest := NewSpace(nil).Minus(s.Export(f), s.Export(shuffled), func(v Var) (Var, bool) { return original[v], true })
		if s.Import(rest) != s.Without(f, g) { // the same thing, as all the sets have one size
			t.Fatalf("Minus left %v sets", rest.Count())
		}
	}
}
