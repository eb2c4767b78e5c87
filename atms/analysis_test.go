package atms

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/labels"
)

func TestEveryBoundedAttemptAgreesWithEnumeration(t *testing.T) {
	for seed := range uint64(100) {
		r, tms := rand.New(rand.NewPCG(seed, 2)), newTestTMS()
		for range 10 + r.IntN(60) {
			stateAtRandom(tms, r)
		}
		goal, k, b := nodeName(testNodes-1), r.IntN(6), newBudget(t.Context(), 0)
		tms.Declare(goal)
		s := tms.slice(append(tms.known([]string{goal}), tms.constraints()...))
		p, consistent := s.reduce(s.roots[:1], forAll, b)
		if !consistent {
			continue
		}
		label, nogoods := enumerate(tms, goal)
		tooLarge := func(set string) bool { return strings.Count(set, "a") > k }
		label, nogoods = slices.DeleteFunc(label, tooLarge), slices.DeleteFunc(nogoods, tooLarge)
		for i, a := range forSetsUpTo(k) {
			found, _ := race(p, b, then([]attempt[route]{a}, func(r route) solution {
				return r.base().solution(r.label(p.goals[0]), r.nogoods(true))
			}))
			what := fmt.Sprintf("seed %d, attempt %d, up to %d", seed, i, k)
			expectSets(t, what+", label", found.sets(p, 0).upTo(k, b), label)
			expectSets(t, what+", nogoods", found.sets(p, 1).upTo(k, b), nogoods)
		}
	}
}

func TestLabelsOfManyNodesAtOnce(t *testing.T) {
	eachModel(t, 200, func(t *testing.T, m *naive) {
		nodes, k := m.r.Perm(naiveNodes), m.r.IntN(6)-1
		names := mapped(nodes, naiveName)
		somewhere := must(t, m.Somewhere(names))
		for i, label := range must(t, m.LabelsUpTo(k, names)) {
			want := m.label(nodes[i])
			if expectListing(t, names[i], label, within(k, want)); somewhere[i] != (len(want) > 0) {
				t.Errorf("%s holds somewhere: got %v", names[i], somewhere[i])
			}
		}
		expectListing(t, "nogoods", must(t, m.NogoodsUpTo(k)), within(k, minimalSets(func(env int) bool { return !m.consistent[env] })))
	})
}

func TestEveryAttemptAtSmallDiagnoses(t *testing.T) {
	eachModel(t, 400, func(t *testing.T, m *naive) {
		suspects, env, k := m.some(12), m.some(m.r.IntN(3)), m.r.IntN(4)
		want := within(k, m.diagnoses(suspects, env))
		expectListing(t, "the race", must(t, m.DiagnosesUpTo(k, namesIn(suspects), namesIn(env))), want)
		each := inquire(m.TMS, namesIn(suspects), namesIn(env), nil, func(q *inquiry, b *labels.Budget) []Sets {
			inWorlds := then(q.inWorlds(k, q.chosen()), func(w worlds) solution { return w.solution(q.lacking(w)) })
			return mapped(append(q.byFaults(k), inWorlds...), func(a attempt[solution]) Sets {
				found, _ := race(q.problem, b, []attempt[solution]{a})
				return found.sets(q.problem, 0)
			})
		})
		for i, sets := range must(t, each) {
			expectListing(t, fmt.Sprint("attempt ", i), sets, want)
		}
	})
}

func TestWhyNot(t *testing.T) {
	blocked, lacking := 0, 0
	eachModel(t, 500, func(t *testing.T, m *naive) {
		node, env, k := m.node(), m.some(m.r.IntN(4)), m.r.IntN(4)-1
		got := must(t, m.WhyNot(naiveName(node), namesIn(env), k, 2))
		additions := minimalSets(func(more int) bool { return m.holds(node, env|more) })
		expectListing(t, "additions", got.Additions, within(k, additions))
		if (got.Truth == Holds) != m.holds(node, env) || (got.Truth == Inconsistent) == m.consistent[env] ||
			got.Hopeless != (m.consistent[env] && len(additions) == 0) {
			t.Errorf("got %+v", got)
		}
		if got.Hopeless {
			checkObstacles(t, m, node, env, got)
		}
		blocked, lacking = blocked+len(got.Blocked), lacking+len(got.Lacks)
	})
	if blocked == 0 || lacking == 0 {
		t.Errorf("only %d blocked ways and %d lacks were met", blocked, lacking)
	}
}

func checkObstacles(t *testing.T, m *naive, node, env int, got Shortfall) {
	ways := minimalSets(func(more int) bool { return m.derived[env|more]>>node&1 == 1 })
	if len(got.Blocked) != min(2, len(ways)) || got.MoreBlocked != (len(ways) > 2) {
		t.Fatalf("got %+v, want the first two of %v", got, mapped(ways, namesIn))
	}
	nogoods := minimalSets(func(env int) bool { return !m.consistent[env] })
	for i, way := range got.Blocked {
		isItsNogood := func(set int) bool { return set&^(env|ways[i]) == 0 && slices.Equal(namesIn(set), way.Nogood) }
		if !slices.Equal(way.Add, namesIn(ways[i])) || !slices.ContainsFunc(nogoods, isItsNogood) {
			t.Errorf("way %d: got %+v", i, way)
		}
	}
	for _, lack := range got.Lacks {
		if slices.Contains(namesIn(m.derived[naiveWorlds-1]), lack.Node) || lack.Undefined == m.About(lack.Node).Defined {
			t.Errorf("got the lack %+v", lack)
		}
	}
}
