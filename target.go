package tmsdb

import (
	"context"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/replication"
)

// A target is one knowledge base of a database, which may not exist yet, as the runner sees it.
type target struct {
	db    *DB
	name  string
	guard replication.Guard // of the script's next transaction
}

func (t *target) Commit(ctx context.Context, changes []logic.Change) (kb.Commit, error) {
	commit, err := t.db.node.Commit(ctx, replication.Transaction{KB: t.name, Changes: changes, Guard: t.guard})
	if t.guard.Step++; t.guard.IfRevision != nil {
		t.guard.IfRevision = new(commit.Revision)
	}
	return commit, err
}

func (t *target) Ask(ctx context.Context, q logic.Query, opts kb.Options) (answer.Answer, uint64, error) {
	base, err := t.db.node.Read(t.name)
	if err != nil {
		return answer.Answer{}, 0, err
	}
	select {
	case t.db.queries <- struct{}{}:
		defer func() { <-t.db.queries }()
	case <-ctx.Done():
		return answer.Answer{}, 0, fault.New(fault.Unavailable, "the database was busy with %d other queries: %w",
			cap(t.db.queries), context.Cause(ctx))
	}
	return base.Ask(ctx, q, opts)
}

func (t *target) Review(ctx context.Context) (warnings []string, inconsistent bool) {
	base, err := t.db.node.Read(t.name)
	if err != nil {
		return nil, false
	}
	return base.Review(ctx)
}

func (t *target) Revision() uint64 {
	base, err := t.db.node.Read(t.name)
	if err != nil {
		return 0
	}
	return base.Revision()
}
