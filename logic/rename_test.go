package logic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type edge [2]int

// graphRule writes a graph as a rule, with the given names for its vertices and its goals in random order.
func graphRule(rng *rand.Rand, edges []edge, names []int) string {
	var goals []string
	for _, e := range edges {
		goals = append(goals, fmt.Sprintf("e(X%d,X%d)", names[e[0]], names[e[1]]))
	}
	for _, name := range names {
		goals = append(goals, fmt.Sprintf("v(X%d,X%[1]d)", name))
	}
	rng.Shuffle(len(goals), func(i, j int) { goals[i], goals[j] = goals[j], goals[i] })
	return "h :- " + strings.Join(goals, ", ")
}

// leastMatrix identifies a graph up to renaming, by trying every order of its vertices.
func leastMatrix(edges []edge, n int, order []int) (least uint64) {
	if len(order) == n {
		for _, e := range edges {
			least |= 1 << (order[e[0]]*n + order[e[1]])
		}
		return least
	}
	least = ^least
	for v := range n {
		if !slices.Contains(order, v) {
			least = min(least, leastMatrix(edges, n, append(order, v)))
		}
	}
	return least
}

func TestRulesAreTheSameExactlyWhenTheyAreRenamings(t *testing.T) {
	const n = 5
	rng := rand.New(rand.NewPCG(3, 3))
	texts, graphs := map[uint64]string{}, map[string]uint64{}
	for range 1500 {
		// Unions of permutations are regular, which leaves the most ties.
		var edges []edge
		for range 1 + rng.IntN(2) {
			for from, to := range rng.Perm(n) {
				edges = append(edges, edge{from, to})
			}
		}
		s := readRule(t, graphRule(rng, edges, rng.Perm(n)))
		checkReadsBack(t, s)
		text, graph := s.String(), leastMatrix(edges, n, nil)
		if other, seen := texts[graph]; seen && other != text {
			t.Fatalf("one rule has two texts:\n%s\n%s", text, other)
		}
		if other, seen := graphs[text]; seen && other != graph {
			t.Fatalf("two rules have the text %s", text)
		}
		texts[graph], graphs[text] = text, graph
	}
}

// In cycles of different lengths every variable looks alike from nearby, yet they are not all symmetric.
func TestTiesThatAreNotSymmetries(t *testing.T) {
	var edges []edge
	for _, length := range []int{3, 3, 6} {
		first := len(edges)
		for i := range length {
			edges = append(edges, edge{first + i, first + (i+1)%length})
		}
	}
	rng := rand.New(rand.NewPCG(4, 4))
	want := readRule(t, graphRule(rng, edges, rng.Perm(len(edges)))).String()
	for range 10 {
		if got := readRule(t, graphRule(rng, edges, rng.Perm(len(edges)))).String(); got != want {
			t.Fatalf("one rule has two texts:\n%s\n%s", got, want)
		}
	}
}
