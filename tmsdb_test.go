package tmsdb

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tmsdb/tmsdb/fault"
)

func open(t *testing.T, dir string, options ...Option) *DB {
	t.Helper()
	db, err := Open(dir, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

func wantFailure(t *testing.T, err error, class fault.Class, text string) {
	t.Helper()
	if err == nil || fault.Of(err).Class != class || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a failure of class %s that says %q", err, class, text)
	}
}

func TestDirectoryIsPrivateAndExclusive(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	_, err := Open(dir)
	wantFailure(t, err, fault.Unavailable, "in use")
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) == 0 {
		t.Fatal(entries, err)
	}
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to other users (%v)", entry.Name(), err)
		}
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	for _, script := range []string{"a.", "?- nogoods."} {
		_, err = db.Run(t.Context(), "k", script)
		wantFailure(t, err, fault.Unavailable, "closed")
	}
}

func TestOnlyAChangeCreatesAKnowledgeBase(t *testing.T) {
	db := open(t, t.TempDir())
	for script, fails := range map[string]bool{"": false, "retract a.": false, "a. b :- .": true, "0.1::a. 0.2::a.": true, "?- nogoods. a.": true} {
		if _, err := db.Run(t.Context(), "k", script); (err != nil) != fails {
			t.Errorf("%q gave %v", script, err)
		}
		_, err := db.Run(t.Context(), "k", "?- nogoods.")
		wantFailure(t, err, fault.NotFound, `no knowledge base "k"`)
	}
	for _, name := range []string{"", "..", "a/b", "é", strings.Repeat("a", 65)} {
		_, err := db.Run(t.Context(), name, "a.")
		wantFailure(t, err, fault.Input, "cannot name")
	}
}

func TestQueryWaitsForItsTurnWithinItsTimeLimit(t *testing.T) {
	db := open(t, t.TempDir(), WithMaxQueries(1))
	db.queries <- struct{}{}
	_, err := db.Run(t.Context(), "k", "a. ?- nogoods.", Timeout(time.Millisecond))
	wantFailure(t, err, fault.Unavailable, "busy")
	<-db.queries
	if _, err := db.Run(t.Context(), "k", "?- nogoods. ?- nogoods."); err != nil {
		t.Error(err)
	}
}

func TestEveryWriterReadsItsOwnWrites(t *testing.T) {
	db := open(t, t.TempDir())
	var wg sync.WaitGroup
	for writer := range 16 {
		wg.Go(func() {
			for i := range 20 {
				script := fmt.Sprintf("assume a(%d,%d). x(%[1]d) :- a(%[1]d,%[2]d). ?- label(x(%[1]d)).", writer, i)
				result, err := db.Run(t.Context(), "k", script)
				if err != nil || result.Answers[0].Rows[0].Count.Int64() != int64(i+1) {
					t.Errorf("%s gave %v, %v", script, result, err)
				}
			}
		})
	}
	wg.Wait()
}
