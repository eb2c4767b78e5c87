package store

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/page"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFailure(t *testing.T, err error, class fault.Class, text string) {
	t.Helper()
	if err == nil || fault.Of(err).Class != class || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want a failure of class %s that says %q", err, class, text)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

var tables = []string{"labels", "nodes"}

func contents(t *testing.T, s *Store) (uint64, map[address]string) {
	t.Helper()
	applied, names, err := s.Contents()
	check(t, err)
	pages := map[address]string{}
	for _, kb := range names {
		for _, table := range tables {
			var numbers []uint32
			for p, err := range s.Table(kb, table) {
				check(t, err)
				pages[address{kb, table, p.Number}] = fmt.Sprint(p)
				numbers = append(numbers, p.Number)
			}
			if !slices.IsSorted(numbers) {
				t.Fatalf("pages came in the order %v", numbers)
			}
		}
	}
	return applied, pages
}

func randomPage(rng *rand.Rand, table string, number uint32) page.Page {
	p := page.Page{Table: table, Number: number}
	for range rng.IntN(3) * rng.IntN(900) {
		p.Ints = append(p.Ints, rng.Uint32()>>rng.IntN(32))
	}
	for range rng.IntN(2) * rng.IntN(5) {
		p.Texts = append(p.Texts, strings.Repeat("é", rng.IntN(200)))
	}
	return p
}

func TestStoreAndItsSnapshotsAgreeWithAMap(t *testing.T) {
	rng, dir, want := rand.New(rand.NewPCG(1, 2)), t.TempDir(), map[address]string{}
	other := open(t, t.TempDir())
	for index := uint64(1); index <= 20; index++ {
		kb, table := fmt.Sprint("kb", rng.IntN(3)), tables[rng.IntN(2)]
		var pages []page.Page
		for _, n := range rng.Perm(30)[:12] {
			p := randomPage(rng, table, uint32(n*100))
			pages = append(pages, p)
			if want[address{kb, table, p.Number}] = fmt.Sprint(p); p.Empty() {
				delete(want, address{kb, table, p.Number})
			}
		}
		s, err := Open(dir)
		check(t, err)
		check(t, s.Write(index, map[string][]page.Page{kb: pages}))
		var snapshot bytes.Buffer
		check(t, s.Snapshot(&snapshot))
		check(t, other.Restore(&snapshot))
		for _, s := range []*Store{s, other} {
			if applied, got := contents(t, s); applied != index || !maps.Equal(got, want) {
				t.Fatalf("after write %d: applied is %d, with %d pages for %d", index, applied, len(got), len(want))
			}
		}
		check(t, s.Close())
	}
}

func fill(t *testing.T, dir string) *Store {
	s := open(t, dir)
	check(t, s.Write(9, map[string][]page.Page{"plant": {
		{Table: "nodes", Number: 0, Texts: []string{"ok(pump)"}},
		{Table: "nodes", Number: 1, Ints: []uint32{1, 1 << 20}},
	}}))
	return s
}

func TestDamagedSnapshotChangesNothing(t *testing.T) {
	var snapshot bytes.Buffer
	check(t, fill(t, t.TempDir()).Snapshot(&snapshot))
	s := open(t, t.TempDir())
	check(t, s.Write(4, map[string][]page.Page{"old": {{Table: "nodes", Ints: []uint32{7}}}}))
	for i := range snapshot.Len() {
		flipped := bytes.Clone(snapshot.Bytes())
		flipped[i] ^= 1
		wantFailure(t, s.Restore(bytes.NewReader(flipped)), fault.Corrupt, "snapshot is damaged")
		wantFailure(t, s.Restore(bytes.NewReader(snapshot.Bytes()[:i])), fault.Corrupt, "snapshot is damaged")
	}
	if applied, pages := contents(t, s); applied != 4 || len(pages) != 1 {
		t.Errorf("the store now holds %v at index %d", pages, applied)
	}
}

func TestFlippedByteIsReported(t *testing.T) {
	for _, marker := range []string{"ok(pump)", "nodes", "plant", "kbs", "meta", "state"} {
		dir := t.TempDir()
		check(t, fill(t, dir).Close())
		path := filepath.Join(dir, FileName)
		data, err := os.ReadFile(path)
		check(t, err)
		check(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(marker), []byte(marker[:len(marker)-1]+"#")), 0o600))
		_, err = Open(dir)
		wantFailure(t, err, fault.Corrupt, "state.db is damaged")
	}
}

func TestVanishedPageIsReported(t *testing.T) {
	dir := t.TempDir()
	s := fill(t, dir)
	check(t, s.db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket(kbsBucket).Bucket([]byte("plant")).Bucket([]byte("nodes")).Delete(address{number: 1}.key())
	}))
	wantFailure(t, s.Snapshot(new(bytes.Buffer)), fault.Corrupt, "missing")
	check(t, s.Close())
	_, err := Open(dir)
	wantFailure(t, err, fault.Corrupt, "missing")
}

func TestOtherDirectoriesAreRefusedUntouched(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"notes.txt", "mine", `not empty: it holds "notes.txt"`},
		{formatFile, "A4", "not a tmsdb data directory"},
		{formatFile, "tmsdb format 2\n", "it has format 2"},
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, test.file), []byte(test.text), 0o600))
		_, err := Open(dir)
		wantFailure(t, err, fault.Input, test.want)
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("the directory now holds %v", entries)
		}
	}
}
