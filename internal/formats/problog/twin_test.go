package problog

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/internal/kb"
)

// The twin grounds each clause over the constants 1 and 2, as text, and visits every world.
type twinClause struct {
	heads   []string
	weights []float64 // nil for a definite clause
	body    []string  // atoms, "\+f(_)" and "A\=B"
}

func (c twinClause) String() string {
	heads := slices.Clone(c.heads)
	for i, weight := range c.weights {
		heads[i] = fmt.Sprint(weight, "::", heads[i])
	}
	return strings.Join(heads, "; ") + " :- " + strings.Join(append(slices.Clone(c.body), "true"), ", ") + ".\n"
}

func (c twinClause) instances() []twinClause {
	for _, variable := range []string{"X", "Y"} {
		if !strings.Contains(c.String(), variable) {
			continue
		}
		with := func(value string) []twinClause {
			replaced := func(terms []string) (result []string) {
				for _, term := range terms {
					result = append(result, strings.ReplaceAll(term, variable, value))
				}
				return result
			}
			return twinClause{replaced(c.heads), c.weights, replaced(c.body)}.instances()
		}
		return append(with("1"), with("2")...)
	}
	return []twinClause{c}
}

// eachWorld lets each instance choose a head, or none, and visits the least model.
func eachWorld(undecided, chosen []twinClause, mass float64, visit func(map[string]bool, float64)) {
	if len(undecided) == 0 {
		visit(leastModel(chosen), mass)
		return
	}
	c, left := undecided[0], 1.0
	if c.weights == nil {
		c.weights = []float64{1}
	}
	for i, weight := range c.weights {
		eachWorld(undecided[1:], append(chosen, twinClause{heads: c.heads[i : i+1], body: c.body}), mass*weight, visit)
		left -= weight
	}
	if left > 0 {
		eachWorld(undecided[1:], chosen, mass*left, visit)
	}
}

// leastModel counts on the facts that can be negated coming first.
func leastModel(rules []twinClause) map[string]bool {
	model := map[string]bool{}
	fails := func(goal string) bool {
		if a, b, ok := strings.Cut(goal, `\=`); ok {
			return a == b
		}
		atom, negated := strings.CutPrefix(goal, `\+`)
		return model[atom] == negated
	}
	for before := -1; len(model) != before; {
		before = len(model)
		for _, rule := range rules {
			if !slices.ContainsFunc(rule.body, fails) {
				model[rule.heads[0]] = true
			}
		}
	}
	return model
}

func randomProgram(r *rand.Rand) []twinClause {
	term := func(forms ...string) string {
		text := forms[r.IntN(len(forms))]
		for strings.Contains(text, "#") {
			text = strings.Replace(text, "#", []string{"X", "X", "Y", "1", "2"}[r.IntN(5)], 1)
		}
		return text
	}
	program := []twinClause{
		{heads: []string{term("f(1)", "f(1)", "f(X)")}, weights: []float64{0.3}},
		{heads: []string{"d(1)"}}, {heads: []string{"d(2)"}},
		{heads: []string{"p(2)"}, weights: []float64{0.6}}, {heads: []string{"q(2,1)"}}, {heads: []string{"r"}, body: []string{"p(1)"}},
	}
	for range 2 + r.IntN(3) {
		c := twinClause{weights: [][]float64{nil, nil, {0.4}, {0.25, 0.5}, {0.25, 0.75}}[r.IntN(5)]}
		for range max(1, len(c.weights)) {
			c.heads = append(c.heads, term("p(#)", "q(#,#)", "r"))
		}
		for range r.IntN(4) {
			c.body = append(c.body, term("d(#)", "d(#)", "p(#)", "p(#)", "q(#,#)", "q(#,#)", "r", "f(#)"))
		}
		if r.IntN(4) == 0 {
			c.body = append(c.body, term(`\+f(#)`, `#\=#`))
		}
		program = append(program, c)
	}
	return program
}

func TestProgramsAgreeWithPossibleWorlds(t *testing.T) {
	atoms := strings.Fields("p(1) p(2) q(1,1) q(1,2) q(2,1) q(2,2) r f(1) f(2)")
	compared := 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 3))
		var instances []twinClause
		text, worlds := "", 1
		for _, c := range randomProgram(r) {
			text, instances = text+c.String(), append(instances, c.instances()...)
		}
		for _, c := range instances {
			worlds *= len(c.weights) + 1
		}
		given, truth := atoms[r.IntN(len(atoms))], r.IntN(2) == 0
		text += fmt.Sprintf("evidence(%s,%v). query(%s).", given, truth, strings.Join(atoms, "). query("))
		translation, err := translate(text)
		if worlds > 3000 || err != nil && strings.Contains(err.Error(), "unbound") {
			continue
		} else if err != nil {
			t.Fatal(text, err)
		}
		want, total := values{}, 0.0
		eachWorld(instances, nil, 1, func(model map[string]bool, mass float64) {
			if model[given] == truth {
				total += mass
				for atom := range model {
					want[atom] += mass
				}
			}
		})
		got, err := answers(t, kb.New(), translation)
		if (err != nil) != (total == 0) {
			t.Fatal(text, err, total)
		}
		for _, atom := range atoms {
			if p, ok := got[atom]; err == nil && (!ok || math.Abs(p-want[atom]/total) > 1e-9) {
				t.Fatalf("%s\n%s: got %v, want %v", text, atom, p, want[atom]/total)
			}
		}
		compared++
	}
	if compared < 700 {
		t.Errorf("only %d programs were compared", compared)
	}
}
