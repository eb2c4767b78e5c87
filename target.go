package tmsdb

import (
	"context"
	"strings"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/logic"
)

const maxNameLength = 64

// CheckName returns an error unless name can name a knowledge base: 1 to 64 ASCII letters,
// digits, '_', '-' and '.', of which the first is not a dot.
func CheckName(name string) error {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.", r)
	}
	if name == "" || len(name) > maxNameLength || name[0] == '.' || strings.ContainsFunc(name, foreign) {
		return fault.New(fault.Input, "%.80q cannot name a knowledge base: use 1 to %d ASCII letters, digits, '_', '-' and '.', with no dot first",
			name, maxNameLength)
	}
	return nil
}

// A target is one knowledge base of a database, which may not exist yet, as the runner sees it.
type target struct {
	db   *DB
	name string
}

func (t target) Commit(ctx context.Context, changes []logic.Change) (kb.Commit, error) {
	return t.db.node.Commit(ctx, t.name, changes)
}

func (t target) Ask(ctx context.Context, q logic.Query, opts kb.Options) (answer.Answer, uint64, error) {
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

func (t target) Inconsistent(ctx context.Context) bool {
	base, err := t.db.node.Read(t.name)
	return err == nil && base.Inconsistent(ctx)
}

func (t target) Revision() uint64 {
	base, err := t.db.node.Read(t.name)
	if err != nil {
		return 0
	}
	return base.Revision()
}
