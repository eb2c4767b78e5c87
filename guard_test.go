package tmsdb

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, db *DB, script string, options ...RunOption) answer.Result {
	t.Helper()
	result, err := db.Run(t.Context(), "k", script, options...)
	check(t, err)
	return result
}

func dump(t *testing.T, db *DB) string {
	t.Helper()
	var out strings.Builder
	check(t, db.Dump(t.Context(), "k", &out))
	return out.String()
}

func wantState(t *testing.T, db *DB, revision uint64, statements string) {
	t.Helper()
	stats, err := db.Stats(t.Context(), "k")
	if got := dump(t, db); err != nil || stats.Revision != revision || got != statements {
		t.Errorf("revision %d has %q (%v), want %d with %q", stats.Revision, got, err, revision, statements)
	}
}

// eachRestart calls test on the database as it is, as the store has it, and as the log alone gives it.
func eachRestart(t *testing.T, db *DB, dir string, test func(*DB)) {
	test(db)
	check(t, db.Close())
	db = open(t, dir)
	test(db)
	check(t, db.Close())
	check(t, os.Remove(filepath.Join(dir, store.FileName)))
	test(open(t, dir))
}

func TestOneOfManyConditionalWritesWins(t *testing.T) {
	db := open(t, t.TempDir())
	run(t, db, "a. ?- nogoods. b.", IfRevision(0))
	var wg sync.WaitGroup
	for _, name := range []string{"c", "d", "e", "f"} {
		wg.Go(func() {
			if _, err := db.Run(t.Context(), "k", name+".", IfRevision(2)); err != nil {
				wantFailure(t, err, fault.Conflict, "is at revision 3")
			}
		})
	}
	wg.Wait()
	_, err := db.Run(t.Context(), "k", "?- nogoods.", IfRevision(2))
	wantFailure(t, err, fault.Conflict, "is at revision 3")
}

func TestKeyedScriptAppliesOnce(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	const script = "0.1::p. ?- nogoods. a. ?- holds(a, [q]). b."
	_, err := db.Run(t.Context(), "k", script, Key("one"))
	wantFailure(t, err, fault.Input, "revision 2 was committed")
	run(t, db, "retract a. assume q.")
	run(t, db, script, Key("one"))
	run(t, db, "retract b.", Key("two"), IfRevision(4))
	run(t, db, "b.")
	eachRestart(t, db, dir, func(db *DB) {
		run(t, db, script, Key("one"))
		if result := run(t, db, "retract  b. % again", Key("two"), IfRevision(4)); result.Revision != 5 {
			t.Errorf("the retry gave revision %d", result.Revision)
		}
		for _, other := range []string{"a.", script + " ?- nogoods. c.", "0.1::p. a. b."} {
			_, err := db.Run(t.Context(), "k", other, Key("one"))
			wantFailure(t, err, fault.Input, "different write")
		}
		wantState(t, db, 6, "0.1::p.\nassume q.\nb.\n")
	})
}

func TestRecreatedKnowledgeBaseIsAnotherOne(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	run(t, db, "a.", Key("first"))
	check(t, db.Close())
	db = open(t, dir)
	wantFailure(t, db.Drop(t.Context(), "k", IfRevision(9)), fault.Conflict, "revision 1")
	var ended error
	for _, ended = range events(t.Context(), t, db, "_", nil, 1) {
		check(t, db.Drop(t.Context(), "k", Key("drop")))
		run(t, db, "b.", IfRevision(0), Key("second"))
	}
	wantFailure(t, ended, fault.NotFound, "dropped")
	eachRestart(t, db, dir, func(db *DB) {
		run(t, db, "a.", Key("first"))
		check(t, db.Drop(t.Context(), "k", Key("drop")))
		_, err := db.Run(t.Context(), "k", "c.", IfRevision(1))
		wantFailure(t, err, fault.Conflict, "revision 3")
		for _, err := range events(t.Context(), t, db, "_", new(uint64(1)), 1) {
			wantFailure(t, err, fault.TooOld, "too old")
		}
		wantState(t, db, 3, "b.\n")
	})
}

func TestDumpRecreatesEveryKindOfStatement(t *testing.T) {
	first, second := open(t, t.TempDir()), open(t, t.TempDir())
	run(t, first, `assume 'Pump\n1', (-). 1/3::b. x :- not b, (y ; "s"). choose [c, d], e. oneof 0.25::f, 0.75::g. (+). n(1.0e100).
		false :- x, c. assume ok(G) :- n(G), G > 1. '$aux'(1) :- n(_).`)
	run(t, second, dump(t, first))
	wantState(t, second, 1, dump(t, first))
	if stats, err := second.Stats(t.Context(), "k"); err != nil || stats.Statements != 11 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

func TestRunawayRuleStaysOutOfTheLog(t *testing.T) {
	db := open(t, t.TempDir())
	run(t, db, "n(0).")
	_, err := db.Run(t.Context(), "k", "n(s(X)) :- n(X).")
	wantFailure(t, err, fault.Input, "n(s(")
	wantState(t, db, 1, "n(0).\n")
}
