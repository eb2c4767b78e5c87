package kb

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

func (r *request) importance() (job, error) {
	s, err := r.nodes(r.args[0])
	if err != nil {
		return nil, err
	}
	if s.pattern {
		return nil, fmt.Errorf("%s has a variable; ask about one node at a time", r.args[0])
	}
	given, err := r.conditions()
	if err != nil {
		return nil, err
	}
	event := eventOf(r.args[0])
	if s.unknown && !r.tms.About(event.Node).Known {
		return func() ([]answer.Row, error) { return []answer.Row{s.row(0)}, nil }, nil
	}
	q := r.tms.Importances(event, given...)
	return func() (rows []answer.Row, err error) {
		all, err := run(r, q)
		for _, i := range all {
			rows = append(rows, answer.Row{Node: i.Assumption, Importance: &answer.Importance{
				Probability: i.Probability, Posterior: i.Posterior, Birnbaum: i.Birnbaum, FussellVesely: i.FussellVesely,
			}})
		}
		return rows, err
	}, nil
}

func (r *request) measurements() (job, error) {
	s, err := r.nodes(r.args[0])
	if err != nil {
		return nil, err
	}
	_, negated := logic.Negated(r.args[0])
	if _, args := nameAndArguments(r.args[0]); negated || len(args) == 0 || logic.Ground(args[len(args)-1]) {
		return nil, fmt.Errorf("the last argument of the pattern stands for the value measured, as in val(_, _); %s has no variable there", r.args[0])
	}
	given, err := r.conditions()
	if err != nil {
		return nil, err
	}
	names, points := pointsOf(s.names)
	q := r.tms.Measurements(points, given)
	return func() (rows []answer.Row, err error) {
		all, err := run(r, q)
		for i, m := range all {
			if m := measurement(points[i], m); m.Outcomes != nil {
				rows = append(rows, answer.Row{Node: names[i], Measurement: m})
			}
		}
		slices.SortFunc(rows, func(a, b answer.Row) int {
			return cmp.Or(cmp.Compare(b.Measurement.Score, a.Measurement.Score), cmp.Compare(a.Node, b.Node))
		})
		return rows, err
	}, nil
}

// pointsOf groups compound nodes by all but their last argument.
func pointsOf(nodes []string) (names []string, points [][]string) {
	places := map[string]int{}
	for _, node := range nodes {
		functor, args := nameAndArguments(termOf(node))
		args[len(args)-1] = logic.Variable("_")
		name := (&logic.Compound{Functor: functor, Args: args}).String()
		if _, seen := places[name]; !seen {
			places[name], names, points = len(names), append(names, name), append(points, nil)
		}
		points[places[name]] = append(points[places[name]], node)
	}
	return names, points
}

func measurement(nodes []string, m atms.Measurement) *answer.Measurement {
	var outcomes []answer.Outcome
	for i, p := range m.Outcomes {
		if !math.IsNaN(p) {
			outcomes = append(outcomes, answer.Outcome{Node: nodes[i], Probability: p})
		}
	}
	slices.SortStableFunc(outcomes, func(a, b answer.Outcome) int { return cmp.Compare(b.Probability, a.Probability) })
	return &answer.Measurement{Score: m.Score, Outcomes: outcomes, Unpredicted: m.Unpredicted}
}
