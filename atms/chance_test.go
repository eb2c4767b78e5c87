package atms

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

// expectRanking checks the first so many of some sets, which are in the order of a listing.
func expectRanking(t *testing.T, got Ranking, first int, sets []int, probability func(set int) float64) {
	t.Helper()
	slices.SortStableFunc(sets, func(a, b int) int {
		if p, q := probability(a), probability(b); math.Abs(p-q) > 1e-11*p {
			return int(math.Copysign(1, q-p))
		}
		return 0
	})
	want := sets[:min(first, len(sets))]
	if got.Count.Int64() != int64(len(sets)) || !slices.EqualFunc(got.Sets, mapped(want, namesIn), slices.Equal) ||
		!slices.EqualFunc(got.Probabilities, mapped(want, probability), near) {
		t.Errorf("got %v, want %v %v", got, mapped(want, namesIn), mapped(want, probability))
	}
}

func TestLikeliestLabels(t *testing.T) {
	eachModel(t, 400, func(t *testing.T, m *naive) {
		node, first, k := m.node(), m.r.IntN(12), []int{Unbounded, Unbounded, 3}[m.r.IntN(3)]
		got := must(t, m.LikeliestLabels(first, k, []string{naiveName(node)}))[0]
		expectRanking(t, got, first, within(k, m.label(node)), func(set int) float64 {
			product := 1.0
			for i, p := range m.chances {
				if set>>i&1 == 1 {
					product *= p
				}
			}
			return product
		})
	})
}

func TestLikeliestDiagnoses(t *testing.T) {
	eachModel(t, 800, func(t *testing.T, m *naive) {
		suspects, env := m.some(4+m.r.IntN(20)), m.some(m.r.IntN(2))
		first, k := m.r.IntN(12), []int{Unbounded, Unbounded, 3}[m.r.IntN(3)]
		sets := within(k, m.diagnoses(suspects, env))
		total := m.mass(env, func(derived int) bool { return derived&env == env })
		if total == 0 {
			return // whether that matters depends on what is connected
		}
		got := must(t, m.LikeliestDiagnoses(first, k, namesIn(suspects), namesIn(env)))
		expectRanking(t, got, first, sets, func(lost int) float64 {
			return m.mass(env, func(derived int) bool { return derived&(suspects|env) == suspects&^lost|env }) / total
		})
	})
}

// There are 2^40 diagnoses, all equally likely, and each member can fail in two ways.
func TestLikeliestDiagnosesListOnlyTheFirst(t *testing.T) {
	const pairs = 40
	tms := New()
	var suspects, want []string
	for i := range 2 * pairs {
		modes := []string{fmt.Sprintf("high%02d", i), fmt.Sprintf("low%02d", i), fmt.Sprintf("ok%02d", i)}
		tms.OneOf(modes...)
		for j, p := range []float64{0.06, 0.04, 0.9} {
			tms.Weigh(modes[j], p)
		}
		if suspects = append(suspects, modes[2]); i%2 == 1 {
			tms.Contradict(suspects[i-1:]...)
			want = append(want, suspects[i-1])
		}
	}
	got := must(t, tms.LikeliestDiagnoses(2, Unbounded, suspects, nil))
	second := append(slices.Clone(want[:pairs-1]), suspects[2*pairs-1])
	if got.Count.Int64() != 1<<pairs || !slices.EqualFunc(got.Sets, [][]string{want, second}, slices.Equal) ||
		!near(got.Probabilities[1]/math.Pow(0.09/0.19, pairs), 1) {
		t.Errorf("got %v", got)
	}
}

func TestProbabilitiesOfManyEventsAtOnce(t *testing.T) {
	eachModel(t, 300, func(t *testing.T, m *naive) {
		given, met := m.conditions()
		total, nodes := m.mass(0, met), m.r.Perm(naiveNodes)[:1+m.r.IntN(naiveNodes)]
		if total == 0 {
			return
		}
		events := mapped(nodes, func(n int) Event { return Event{naiveName(n), n%3 == 0} })
		for i, got := range must(t, m.Probabilities(events, given)) {
			want := m.mass(0, func(derived int) bool { return met(derived) && (derived>>nodes[i]&1 == 0) == events[i].Not }) / total
			if !near(got, want) {
				t.Errorf("%v given %v: got %v, want %v", events[i], given, got, want)
			}
		}
	})
}

func TestImportances(t *testing.T) {
	eachModel(t, 400, func(t *testing.T, m *naive) {
		given, met := m.conditions()
		node, total := m.node(), m.mass(0, met)
		happens := func(derived int) bool { return met(derived) && derived>>node&1 == 1 }
		event := m.mass(0, happens)
		if event == 0 {
			return
		}
		all := must(t, m.Importances(Event{Node: naiveName(node)}, given...))
		for i := range naiveAssumptions {
			where := func(value int, test func(int) bool, ignored int) float64 {
				return m.mass(ignored, func(derived int) bool { return derived>>i&1 == value && test(derived) })
			}
			want := Importance{naiveName(i), where(1, met, 0) / total, where(1, happens, 0) / event, 0, 0}
			if with, without := where(1, met, 1<<i), where(0, met, 1<<i); with > 0 && without > 0 {
				want.Birnbaum = where(1, happens, 1<<i)/with - where(0, happens, 1<<i)/without
				want.FussellVesely = 1 - where(0, happens, 1<<i)/without/(event/total)
			}
			got := Importance{want.Assumption, want.Probability, want.Probability, 0, 0} // of one that is left out
			if at := slices.IndexFunc(all, func(i Importance) bool { return i.Assumption == want.Assumption }); at >= 0 {
				got = all[at]
			} else if 1<<i == m.negation {
				continue
			}
			if !near(got.Probability, want.Probability) || !near(got.Posterior, want.Posterior) ||
				!near(got.Birnbaum, want.Birnbaum) || !near(got.FussellVesely, want.FussellVesely) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	})
}

// The score is checked as what it stands for: the entropy of the worlds now, less that to expect
// once the outcome is known.
func TestMeasurements(t *testing.T) {
	informative := 0
	eachModel(t, 600, func(t *testing.T, m *naive) {
		given, met := m.conditions()
		total, point := m.mass(0, met), m.r.Perm(naiveNodes)[:2+m.r.IntN(2)]
		outcomes := slices.DeleteFunc(slices.Clone(point), func(n int) bool { return len(m.label(n)) == 0 })
		if total == 0 || len(outcomes) == 0 {
			return
		}
		all, err := m.Measurements([][]string{mapped(point, naiveName)}, given).Run(t.Context())
		predictions := func(derived int) []int {
			return slices.DeleteFunc(slices.Clone(outcomes), func(n int) bool { return derived>>n&1 == 0 })
		}
		if overlap := m.mass(0, func(d int) bool { return met(d) && len(predictions(d)) > 1 }); overlap > 0 || err != nil {
			if overlap == 0 || !errors.Is(err, ErrNotExclusive) {
				t.Errorf("outcomes overlap by %v: got %v", overlap, err)
			}
			return
		}
		score := 0.0
		for _, outcome := range outcomes {
			sure := m.mass(0, func(d int) bool { return met(d) && d>>outcome&1 == 1 }) / total
			shared := m.mass(0, func(d int) bool { return met(d) && len(predictions(d)) == 0 }) / total / float64(len(outcomes))
			if got := all[0].Outcomes[slices.Index(point, outcome)]; !near(got, sure+shared) {
				t.Errorf("outcome %d: got %v, want %v", outcome, got, sure+shared)
			}
			if sure+shared > 0 { // each world gains the log of its likelihood over the outcome's probability
				score += sure*math.Log2(1/(sure+shared)) + shared*math.Log2(1/float64(len(outcomes))/(sure+shared))
			}
		}
		if !near(all[0].Score, score) {
			t.Errorf("score: got %v, want %v", all[0].Score, score)
		}
		if score > 1e-6 {
			informative++
		}
	})
	if informative < 20 {
		t.Errorf("only %d measurements told anything", informative)
	}
}
