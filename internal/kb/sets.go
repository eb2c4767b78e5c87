package kb

import (
	"context"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// maxEagerSets is the longest listing that is made with the answer, and not as it is read.
const maxEagerSets = 1000

// withSets fills in a row's count and listing.
func (r *request) withSets(row answer.Row, sets atms.Sets) (answer.Row, error) {
	row.Count = sets.Count()
	if r.Limit == answer.All || r.Limit > maxEagerSets {
		row.Sets = sets.List(context.WithoutCancel(r.ctx), r.Limit) // its reader sets the pace, and can stop
		return row, nil
	}
	var listed [][]string
	for set, err := range sets.List(r.ctx, r.Limit) {
		if err != nil {
			return row, err
		}
		listed = append(listed, set)
	}
	row.Sets = func(yield func([]string, error) bool) {
		for i := 0; i < len(listed) && yield(listed[i], nil); i++ {
		}
	}
	return row, nil
}

// family answers with one row of sets.
func (r *request) family(q atms.Query[atms.Sets], reshape ...func(string) string) job {
	return func() ([]answer.Row, error) {
		sets, err := run(r, q)
		if err != nil {
			return nil, err
		}
		for _, rename := range reshape {
			sets = sets.Rename(rename)
		}
		row, err := r.withSets(answer.Row{}, sets)
		return []answer.Row{row}, err
	}
}

func (r *request) label() (job, error) {
	s, err := r.nodes(r.args[0])
	if err != nil {
		return nil, err
	}
	q := r.tms.Labels(s.names)
	return func() (rows []answer.Row, err error) {
		all, err := run(r, q)
		for i := 0; i < len(all) && err == nil; i++ {
			if !s.pattern || !all[i].Empty() {
				var row answer.Row
				row, err = r.withSets(s.row(i), all[i])
				rows = append(rows, row)
			}
		}
		return rows, err
	}, nil
}

func (r *request) diagnoses() (job, error) {
	if len(r.args) == 0 {
		return r.family(r.tms.Diagnoses()), nil
	}
	suspects, err := r.assumptions(r.args[0])
	if err != nil {
		return nil, err
	}
	env, err := r.environment(1)
	if err != nil {
		return nil, err
	}
	return r.family(r.tms.DiagnosesAmong(suspects, env)), nil
}

func (r *request) implicates() (job, error) { return r.family(r.tms.Implicates(), negate), nil }

// negate turns the name of A into that of "not A", and back.
func negate(name string) string {
	node := termOf(name)
	if a, negated := logic.Negated(node); negated {
		return a.String()
	}
	return logic.Not(node).String()
}

// termOf reads back the name of a node, which the printer wrote.
func termOf(name string) logic.Term {
	node, err := logic.ReadTerm(name)
	if err != nil {
		panic("kb: a node's name does not read back: " + err.Error())
	}
	return node
}
