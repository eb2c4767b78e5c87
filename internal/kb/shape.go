package kb

import (
	"fmt"
	"math"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// A shaped request has what up_to, likeliest and page ask of the query inside them. They mean the
// same in any order: bound, then rank, then skip.
type shaped struct {
	*request
	shape
}

type shape struct {
	wrappers wrapper // those that were given
	most     int     // members in a set, or atms.Unbounded
	offset   int
}

type wrapper uint8

const (
	upTo wrapper = 1 << iota
	likeliest
	paged
)

var wrappers = map[string]struct {
	wrapper
	arity int
	usage string
}{
	"up_to":     {upTo, 2, "up_to(K, Query), where K is a number of assumptions"},
	"likeliest": {likeliest, 1, "likeliest(Query)"},
	"page":      {paged, 2, "page(Offset, Query), where Offset is a number of sets or rows to skip"},
}

func (s shape) has(w wrapper) bool { return s.wrappers&w != 0 }

func nameAndArguments(t logic.Term) (string, []logic.Term) {
	switch t := t.(type) {
	case logic.Atom:
		return string(t), nil
	case *logic.Compound:
		return t.Functor, t.Args
	}
	return "", nil
}

// unwrap returns the query inside any wrappers.
func unwrap(query logic.Term) (logic.Term, shape, error) {
	for s := (shape{most: atms.Unbounded}); ; {
		name, args := nameAndArguments(query)
		w, wraps := wrappers[name]
		if !wraps {
			return query, s, nil
		}
		number, valid := logic.Int(0), len(args) == w.arity
		if valid && w.arity == 2 {
			number, valid = args[0].(logic.Int)
		}
		switch {
		case !valid || number < 0:
			return nil, s, fmt.Errorf("write this query as %s", w.usage)
		case s.has(w.wrapper):
			return nil, s, fmt.Errorf("a query takes only one %s", name)
		case w.wrapper == upTo:
			s.most = int(min(number, math.MaxInt32))
		case w.wrapper == paged:
			s.offset = int(number)
		}
		query, s.wrappers = args[w.arity-1], s.wrappers|w.wrapper
	}
}

// marked returns a row of sets that says how they were selected.
func (s shape) marked(row answer.Row) answer.Row {
	if row.Offset = s.offset; s.has(upTo) {
		row.UpTo = &s.most
	}
	return row
}

// pageOfRows keeps as many rows as the limit allows, after the offset.
func (r shaped) pageOfRows(whole job) job {
	return func() ([]answer.Row, error) {
		rows, err := whole()
		total := len(rows)
		if rows = rows[min(r.offset, total):]; r.Limit != answer.All {
			rows = rows[:min(r.Limit, len(rows))]
		}
		for i := range rows {
			rows[i].Offset, rows[i].Total = r.offset, total
		}
		return rows, err
	}
}
