package twin_test

import (
	"slices"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/twin"
)

// queryNames repeats the queries that have the most to get wrong.
var queryNames = []string{
	"label", "label", "nogoods", "interpretations", "diagnoses", "diagnoses", "excluded", "holds",
	"context", "why", "why", "why_not", "probability", "probability", "probability", "implicates",
}

// query takes the best of a few tries, as most random queries have trivial answers.
func (g *generator) query(name string) event {
	best, highest := twin.Query{}, -1
	for range 1 + g.IntN(8) {
		q := g.anyQuery(name)
		if score := g.interest(q); score > highest {
			best, highest = q, score
		}
	}
	return event{query: &best, limit: pick(g, []int{answer.All, answer.All, answer.DefaultLimit, 0, 1, 2, 3})}
}

func (g *generator) interest(q twin.Query) int {
	rows, err := g.model.Ask(q)
	if err != nil {
		return 0
	}
	score := 0
	for _, row := range rows {
		score += len(row.Sets)
		if row.Truth == "true" && !slices.Contains(row.Environment, row.Node) || 0 < row.Probability && row.Probability < 1 {
			score += 2
		}
	}
	return 1 + score/max(1, len(rows))
}

func (g *generator) anyQuery(name string) twin.Query {
	q := twin.Query{Name: name}
	switch name {
	case "label":
		q.Node = g.subject()
	case "holds":
		q.Node, q.List = g.subject(), g.environment()
	case "why_not":
		for q.List = g.environment(); q.Node == "" || q.Node == twin.False; {
			q.Node = g.subject()
		}
	case "context", "excluded":
		q.List = g.environment()
	case "why":
		if q.Node = g.subject(); q.Node == twin.False || g.percent(50) {
			q.List = g.environment()
		}
	case "diagnoses":
		if q.Node = pick(g, []string{"", "", "ok(_)", "ok(_)", "_", "not(_)"}); q.Node != "" && g.percent(60) {
			q.List = g.environment()
		}
	case "probability":
		if q.Node = g.subject(); g.percent(15) {
			q.Node = g.goal()
		}
		for range g.IntN(3) {
			q.List = append(q.List, g.goal())
		}
	}
	if slices.Contains([]string{"label", "nogoods", "diagnoses", "implicates", "why_not"}, name) && g.percent(35) {
		q.UpTo = new(g.IntN(4))
	}
	return q
}

func (g *generator) subject() string {
	switch n := g.IntN(100); {
	case n < 15:
		return pick(g, g.patterns)
	case n < 23:
		return twin.False
	case n < 40:
		return pick(g, g.literals())
	case n < 75 && len(g.predicates) > 0:
		return g.fill(pick(g, g.predicates), "__"+twin.Domain)
	}
	return pick(g, g.derived)
}

func (g *generator) goal() string {
	node := pick(g, slices.Concat(g.assumptions, g.derived))
	if g.percent(50) {
		return twin.Not(node)
	}
	return node
}

func (g *generator) environment() []string {
	env := some(g, g.literals(), g.IntN(4))
	if len(g.predicates) > 0 && g.percent(85) {
		env = some(g, g.model.Assumptions(), g.IntN(4))
	}
	if g.percent(10) {
		env = append(env, pick(g, []string{"ok(_)", "ok(_)", "not(_)", g.derived[0]}))
	}
	return env
}
