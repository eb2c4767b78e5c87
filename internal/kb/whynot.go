package kb

import (
	"fmt"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
)

// maxBlocked is the most blocked ways that one row lists, as each costs a search for its nogood.
const maxBlocked = 1000

func (r shaped) whyNot() (job, error) {
	s, env, err := r.nodesAndEnvironment()
	if err != nil {
		return nil, err
	}
	if len(s.names) > maxProofs {
		return nil, fmt.Errorf("%w: why_not explains at most %d nodes at once, and %d match", ErrLimit, maxProofs, len(s.names))
	}
	ways := maxBlocked
	if r.Limit != answer.All {
		ways = min(r.Limit, maxBlocked)
	}
	queries := make([]atms.Query[atms.Shortfall], len(s.names))
	for i, name := range s.names {
		queries[i] = r.tms.WhyNot(name, env, r.most, ways)
	}
	whole := rowsOf(r.request, s, runAll(r.request, queries), func(row *answer.Row, short atms.Shortfall) error {
		row.Truth, row.MoreBlocked = truths[short.Truth], short.MoreBlocked
		for _, way := range short.Blocked {
			row.Blocked = append(row.Blocked, answer.Blocked(way))
		}
		for _, lack := range short.Lacks {
			row.Lacks = append(row.Lacks, answer.Lack(lack))
		}
		return r.addSets(row, short.Additions)
	})
	return whole, nil
}
