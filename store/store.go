// Package store keeps the pages of every knowledge base, and the index of the last log entry
// they reflect, in one bbolt file.
//
//	meta / state                    -> applied index (8 bytes), digest (8)
//	kbs / NAME / TABLE / number (4) -> the page's integers and strings, in msgpack
//
// Numbers are big-endian. Each value is preceded by a CRC-32C of its address and itself, and the
// digest is the sum of all pages' checksums. So Open notices a page that has changed, moved or
// vanished, none of which bbolt does. Pages and the applied index change in one transaction.
package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/page"
)

// FileName is the name of the store's file in a data directory.
const FileName = "state.db"

var (
	metaBucket = []byte("meta")
	kbsBucket  = []byte("kbs")
)

// A Store is the bbolt file of a data directory. While open, it is also the directory's lock.
type Store struct{ db *bolt.DB }

// Open opens or creates the data directory dir, and verifies every page in it.
func Open(dir string) (*Store, error) {
	if err := claim(dir); err != nil {
		return nil, err
	}
	s := new(Store)
	err := guarded(func() error {
		var err error
		s.db, err = bolt.Open(filepath.Join(dir, FileName), 0o600, &bolt.Options{
			Timeout:         time.Nanosecond, // one try for the lock; zero would wait for ever
			InitialMmapSize: initialMapping(),
			FreelistType:    bolt.FreelistMapType,
		})
		if err != nil {
			return openError(err)
		}
		s.db.AllocSize = 2 << 20 // by default the file grows 16 MiB at a time
		return s.db.View(func(tx *bolt.Tx) error { return walk(tx, func(address, []byte) error { return nil }) })
	})
	if err != nil && s.db != nil {
		err = errors.Join(err, s.Close())
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func openError(err error) error {
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fault.New(fault.Unavailable, "it is in use by another process; if that is tmsd, send it the script instead")
	case errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrChecksum):
		return damaged("%v", err)
	}
	return err
}

// Close releases the directory.
func (s *Store) Close() error { return s.db.Close() }

// Size is the length of the store's file. The file never shrinks, but freed space is used again.
func (s *Store) Size() (int64, error) {
	info, err := os.Stat(s.db.Path())
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Contents returns the index of the last log entry that the store reflects, and its knowledge bases.
func (s *Store) Contents() (applied uint64, names []string, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		state, err := readState(tx)
		applied = state.applied
		kbs := tx.Bucket(kbsBucket)
		if err != nil || kbs == nil {
			return err
		}
		return kbs.ForEachBucket(func(name []byte) error {
			names = append(names, string(name))
			return nil
		})
	})
	return applied, names, err
}

// Table yields the pages of one table of a knowledge base, in order of number.
func (s *Store) Table(kb, table string) iter.Seq2[page.Page, error] {
	return func(yield func(page.Page, error) bool) {
		err := s.db.View(func(tx *bolt.Tx) error {
			bucket := tx.Bucket(kbsBucket)
			for _, name := range []string{kb, table} {
				if bucket != nil {
					bucket = bucket.Bucket([]byte(name))
				}
			}
			if bucket == nil {
				return nil
			}
			cursor := bucket.Cursor()
			for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
				p, err := decodePage(address{kb, table, binary.BigEndian.Uint32(key)}, value)
				if err != nil || !yield(p, nil) {
					return err
				}
			}
			return nil
		})
		if err != nil {
			yield(page.Page{}, err)
		}
	}
}

// Write deletes the dropped knowledge bases, then stores the changed pages of each named one, deletes
// the empty pages, and records applied, all in one flushed transaction. It sorts the slices in place.
func (s *Store) Write(applied uint64, changed map[string][]page.Page, dropped ...string) error {
	return s.db.Update(func(tx *bolt.Tx) error {
		state, err := readState(tx)
		if err != nil {
			return err
		}
		w := newPageWriter(tx, state.digest)
		for _, kb := range dropped {
			if err := w.drop(kb); err != nil {
				return err
			}
		}
		// bbolt splits its nodes only at commit, so keys out of order would cost quadratic time.
		for _, kb := range slices.Sorted(maps.Keys(changed)) {
			slices.SortFunc(changed[kb], func(a, b page.Page) int {
				return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Number, b.Number))
			})
			for _, p := range changed[kb] {
				if err := w.write(kb, p); err != nil {
					return err
				}
			}
		}
		return w.finish(applied)
	})
}
