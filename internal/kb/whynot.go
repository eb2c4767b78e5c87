package kb

import (
	"errors"
	"fmt"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// maxBlocked is the most blocked ways that one row lists, as each costs a search for its nogood.
const maxBlocked = 1000

func (r shaped) whyNot() (job, error) {
	s, env, err := r.nodesAndEnvironment()
	if err != nil {
		return nil, err
	}
	if r.args[0] == logic.False {
		return nil, errors.New("false holds in no consistent environment; for what would contradict one, ask excluded([Assumption, ...])")
	}
	if len(s.names) > maxProofs {
		return nil, fmt.Errorf("%w: why_not explains at most %d nodes at once, and %d match", ErrLimit, maxProofs, len(s.names))
	}
	ways := maxBlocked
	if r.Limit != answer.All {
		ways = min(r.Limit, maxBlocked)
	}
	queries := make([]atms.Query[atms.Shortfall], len(s.names))
	wishes := map[string][]wish{}
	for i, name := range s.names {
		queries[i], wishes[name] = r.tms.WhyNot(name, env, r.most, ways), r.wishes(name)
	}
	return rowsOf(r.request, s, runAll(r.request, queries), func(row *answer.Row, short atms.Shortfall) error {
		row.Truth, row.MoreBlocked = truths[short.Truth], short.MoreBlocked
		for _, way := range short.Blocked {
			row.Blocked = append(row.Blocked, answer.Blocked(way))
		}
		for _, lack := range short.Lacks {
			row.Lacks = append(row.Lacks, answer.Lack{Node: lack.Node, Undefined: lack.Undefined})
		}
		if short.Hopeless {
			unmet, err := r.unmet(wishes[row.Node])
			if row.Lacks = append(row.Lacks, unmet...); err != nil {
				return err
			}
		}
		return r.addSets(row, short.Additions)
	}), nil
}
