package twin_test

import (
	"context"
	"testing"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/kb"
)

func TestDatabaseAgreesWithTwin(t *testing.T) {
	for name, vocabulary := range map[string]func(*generator){"ground": groundVocabulary, "rules": ruleVocabulary} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkHistories(t, 12, vocabulary, func(seed uint64) (subject, error) { return newDatabase(t, int(seed%12)) })
		})
	}
}

func newDatabase(t *testing.T, allowance int) (*database, error) {
	d := &database{dir: t.TempDir(), allowance: allowance}
	if err := d.open(); err != nil {
		return nil, err
	}
	// Only a write creates a knowledge base, and a history may ask before one is accepted.
	result, err := d.db.Run(t.Context(), "twin", "x. ?- nogoods. retract x.")
	d.created = result.Revision
	return d, err
}

// stored opens a database for the length of a test.
func stored(t *testing.T) *database {
	t.Helper()
	d, err := newDatabase(t, kb.DefaultAllowance)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// A database is the whole stack on a real directory.
type database struct {
	db        *tmsdb.DB
	dir       string
	allowance int
	created   uint64 // the revision at which the history starts
}

func (d *database) open() (err error) {
	d.db, err = tmsdb.Open(d.dir, tmsdb.WithAllowance(d.allowance))
	return err
}

func (d *database) run(t *testing.T, script string) answer.Result {
	t.Helper()
	result, err := d.db.Run(t.Context(), "twin", script, tmsdb.Limit(answer.All))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (d *database) commit(script string) (int, error) {
	result, err := d.db.Run(context.Background(), "twin", script)
	return len(result.Warnings), err
}

func (d *database) ask(query string, limit int) ([]answer.Row, uint64, error) {
	result, err := d.db.Run(context.Background(), "twin", "?- "+query+".", tmsdb.Limit(limit))
	if err != nil {
		return nil, 0, err
	}
	return result.Answers[0].Rows, result.Revision - d.created, nil
}

func (d *database) restart() error {
	if err := d.db.Close(); err != nil {
		return err
	}
	return d.open()
}

func (d *database) close() error { return d.db.Close() }
