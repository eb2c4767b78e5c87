package wal

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/raft-wal/fs"
	"github.com/hashicorp/raft-wal/metadb"
	"github.com/hashicorp/raft-wal/segment"
	"github.com/hashicorp/raft-wal/types"
)

// A segment's index is a frame: a type (4 bytes), a length (4, little-endian), and an offset for each entry.
const (
	frameHeaderSize = 8
	offsetSize      = 4
)

// repairingMeta is raft-wal's list of segments, with a repair that raft-wal v0.4.2 lacks.
//
// The append that fills a segment writes an index at its end, and the next segment is listed
// only later, in the background. After a stop between the two, raft-wal would take the full
// segment as its tail and refuse every append.
type repairingMeta struct{ metadb.BoltMetaDB }

func (m *repairingMeta) Load(dir string) (types.PersistentState, error) {
	state, err := m.BoltMetaDB.Load(dir)
	if err != nil || len(state.Segments) == 0 {
		return state, err
	}
	tail := &state.Segments[len(state.Segments)-1]
	last, indexStart, err := recoverTail(dir, *tail)
	if err != nil || indexStart == 0 {
		return state, err
	}
	path := filepath.Join(dir, segment.FileName(*tail))
	indexed, err := indexedEntries(path, indexStart)
	if err != nil {
		return state, err
	}
	if last == 0 || indexed != last-tail.BaseIndex+1 {
		// The index belongs to a torn batch, so the segment is not full after all.
		return state, os.Truncate(path, int64(indexStart)-frameHeaderSize)
	}
	tail.SealTime, tail.MaxIndex, tail.IndexStart = time.Now(), last, indexStart
	state.Segments = append(state.Segments, types.SegmentInfo{ // raft-wal creates its file
		ID: state.NextSegmentID, BaseIndex: last + 1, MinIndex: last + 1,
		Codec: tail.Codec, SizeLimit: tail.SizeLimit, CreateTime: time.Now(),
	})
	state.NextSegmentID++
	return state, m.CommitState(state)
}

// recoverTail returns a segment's last whole entry, and where its index starts. Either may be zero, for none.
func recoverTail(dir string, info types.SegmentInfo) (last, indexStart uint64, err error) {
	tail, err := segment.NewFiler(dir, fs.New()).RecoverTail(info)
	if errors.Is(err, os.ErrNotExist) {
		return 0, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	_, indexStart, err = tail.Sealed()
	return tail.LastIndex(), indexStart, errors.Join(err, tail.Close())
}

func indexedEntries(path string, indexStart uint64) (uint64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	var length [4]byte
	_, err = file.ReadAt(length[:], int64(indexStart)-int64(len(length)))
	return uint64(binary.LittleEndian.Uint32(length[:]) / offsetSize), errors.Join(err, file.Close())
}
