package kb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/labels"
	"github.com/tmsdb/tmsdb/logic"
)

// ErrLimit marks a query that was stopped by a limit other than time.
var ErrLimit = errors.New("limit reached")

// Options shape one answer.
type Options struct {
	Limit  int   // how many sets a row lists, or answer.All
	Memory int64 // bytes; zero means DefaultMemory
}

// A job computes an answer's rows from what was copied for it, without the lock.
type job func() ([]answer.Row, error)

// A request is one query being answered.
type request struct {
	ctx  context.Context
	tms  *atms.TMS // only while the lock is held
	args []logic.Term
	Options
}

// A form is one kind of query.
type form struct {
	name             string
	minArgs, maxArgs int
	usage            string
	prepare          func(*request) (job, error)
}

var forms = []form{
	{"label", 1, 1, "label(Node)", (*request).label},
	{"nogoods", 0, 0, "nogoods", func(r *request) (job, error) { return r.family(r.tms.Nogoods()), nil }},
	{"interpretations", 0, 0, "interpretations", func(r *request) (job, error) { return r.family(r.tms.Interpretations()), nil }},
	{"diagnoses", 0, 2, "diagnoses, diagnoses(Pattern) or diagnoses(Pattern, [Assumption, ...])", (*request).diagnoses},
	{"excluded", 1, 1, "excluded([Assumption, ...])", (*request).excluded},
	{"holds", 2, 2, "holds(Node, [Assumption, ...])", (*request).holds},
	{"context", 1, 1, "context([Assumption, ...])", (*request).context},
	{"why", 1, 2, "why(Node) or why(Node, [Assumption, ...])", (*request).why},
	{"probability", 1, 2, "probability(Node) or probability(Node, [Condition, ...])", (*request).probability},
	{"implicates", 0, 0, "implicates", (*request).implicates},
}

// Ask answers a query, and says at which revision. A fault of the query is a *logic.Error.
func (k *KB) Ask(ctx context.Context, q logic.Query, opts Options) (answer.Answer, uint64, error) {
	f, args, err := formOf(q.Term)
	if err != nil {
		return answer.Answer{}, k.Revision(), q.Pos.Errorf("%v", err)
	}
	solve, revision, err := k.prepare(f, &request{ctx, k.tms, args, opts})
	var rows []answer.Row
	if err == nil {
		rows, err = solve()
	}
	switch {
	case err == nil:
		return answer.Answer{Query: q.Term.String(), Kind: f.name, Rows: rows}, revision, nil
	case errors.Is(err, labels.ErrMemory):
		err = fmt.Errorf("%w: the query needs more memory than it may use", ErrLimit)
	case !errors.Is(err, ErrLimit) && !errors.Is(err, context.Cause(ctx)):
		err = q.Pos.Errorf("%s: %v", f.name, err)
	}
	return answer.Answer{}, revision, err
}

// prepare copies what a query needs from one revision.
func (k *KB) prepare(f form, r *request) (job, uint64, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for r.ctx.Err() == nil {
		// Work on stale labels pauses to let writers in. It is kept, so a second try is quicker.
		revision := k.revision
		if solve, err := f.prepare(r); revision == k.revision {
			return solve, revision, err
		}
	}
	return nil, k.revision, context.Cause(r.ctx)
}

func formOf(query logic.Term) (form, []logic.Term, error) {
	var name string
	var args []logic.Term
	switch t := query.(type) {
	case logic.Atom:
		name = string(t)
	case *logic.Compound:
		name, args = t.Functor, t.Args
	}
	names := make([]string, len(forms))
	for i, f := range forms {
		if names[i] = f.name; f.name != name {
			continue
		}
		if len(args) < f.minArgs || len(args) > f.maxArgs {
			return f, nil, fmt.Errorf("write this query as %s", f.usage)
		}
		return f, args, nil
	}
	return form{}, nil, fmt.Errorf("%s is not a query; for a node, ask label(%[1]s). The queries are %s", query, strings.Join(names, ", "))
}

// run runs a query of the TMS under the request's limits.
func run[T any](r *request, q atms.Query[T]) (T, error) {
	q.Memory = r.Memory
	return q.Run(r.ctx)
}
