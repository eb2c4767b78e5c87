package wal

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"
	"github.com/hashicorp/raft-wal/metadb"

	"github.com/tmsdb/tmsdb/fault"
)

var _ raft.MonotonicLogStore = (*Log)(nil)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// appendTo opens the log, checks where it ends, appends an entry for each payload and closes it.
func appendTo(t *testing.T, dir string, wantLast uint64, payloads ...[]byte) {
	t.Helper()
	l, err := Open(dir, hclog.NewNullLogger())
	check(t, err)
	last, err := l.LastIndex()
	if err != nil || last != wantLast {
		t.Fatalf("the log ends at %d (%v), want %d", last, err, wantLast)
	}
	for _, data := range payloads {
		last++
		check(t, l.StoreLog(&raft.Log{Index: last, Term: 3, Data: data, Extensions: []byte("more")}))
		var entry raft.Log
		check(t, l.GetLog(last, &entry))
		if !bytes.Equal(entry.Data, data) || string(entry.Extensions) != "more" {
			t.Fatalf("entry %d came back changed", last)
		}
	}
	check(t, l.Close())
}

// flip inverts the byte at offset from where marker stands in the first segment.
func flip(t *testing.T, dir, marker string, offset int) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.wal"))
	check(t, err)
	data, err := os.ReadFile(paths[0])
	check(t, err)
	at := bytes.Index(data, []byte(marker)) + offset
	file, err := os.OpenFile(paths[0], os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteAt([]byte{^data[at]}, int64(at))
	check(t, err)
	check(t, file.Close())
}

func TestFlippedByteIsReported(t *testing.T) {
	// From the entry's index, term, type and length, through its data, to its extensions.
	for offset := -4; offset < len("second")+1+4+len("more"); offset++ {
		dir := t.TempDir()
		appendTo(t, dir, 0, []byte("first"), []byte("second"), []byte("third"))
		flip(t, dir, "second", offset)
		if _, err := Open(dir, hclog.NewNullLogger()); err == nil || fault.Of(err).Class != fault.Corrupt {
			t.Fatalf("a flip at offset %d gave %v", offset, err)
		}
	}
}

func TestTornTailIsDropped(t *testing.T) {
	dir := t.TempDir()
	appendTo(t, dir, 0, []byte("first"), []byte("second"))
	flip(t, dir, "second", 0)
	appendTo(t, dir, 1, []byte("again"))
	appendTo(t, dir, 2)
}

func TestStopBetweenFillingASegmentAndListingTheNext(t *testing.T) {
	for _, torn := range []bool{false, true} {
		t.Run(fmt.Sprint("torn=", torn), func(t *testing.T) {
			dir := t.TempDir()
			appendTo(t, dir, 0, []byte("first"))
			listPath := filepath.Join(dir, metadb.FileName)
			oldList, err := os.ReadFile(listPath)
			check(t, err)
			appendTo(t, dir, 1, append([]byte("filler"), make([]byte, segmentSize)...))
			check(t, os.WriteFile(listPath, oldList, 0o600))
			paths, err := filepath.Glob(filepath.Join(dir, "*.wal"))
			check(t, err)
			for _, path := range paths[1:] {
				check(t, os.Remove(path))
			}
			last := uint64(2)
			if torn {
				flip(t, dir, "filler", 0)
				last = 1
			}
			appendTo(t, dir, last, []byte("next"))
			appendTo(t, dir, last+1)
		})
	}
}

func TestEntryThatCouldNotBeReadBackIsRefused(t *testing.T) {
	l, err := Open(t.TempDir(), hclog.NewNullLogger())
	check(t, err)
	defer l.Close()
	if l.StoreLog(&raft.Log{Index: 1, Data: make([]byte, MaxEntry+1)}) == nil {
		t.Error("the entry was stored")
	}
}

func TestStandardLoggerIsLeftAlone(t *testing.T) {
	if log.Writer() != os.Stderr || log.Flags() != log.LstdFlags {
		t.Errorf("the standard logger writes to a %T with flags %d", log.Writer(), log.Flags())
	}
}
