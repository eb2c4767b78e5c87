package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/record"
)

// Snapshot writes the whole store, as of one moment, while writes go on. It checks what it copies.
//
// A snapshot is the format line, then a frame for each page, then one for the state. A frame is
// its length (4 bytes) and, in msgpack, the knowledge base, table, number and sealed value.
func (s *Store) Snapshot(to io.Writer) error {
	out, frame := bufio.NewWriter(to), record.NewWriter()
	write := func(at address, value []byte) error {
		frame.Reset()
		frame.Text(at.kb)
		frame.Text(at.table)
		frame.Uint(uint64(at.number))
		frame.Text(string(value))
		if err := binary.Write(out, binary.BigEndian, uint32(frame.Len())); err != nil {
			return err
		}
		_, err := frame.WriteTo(out)
		return err
	}
	if _, err := fmt.Fprintf(out, formatLine, formatVersion); err != nil {
		return err
	}
	return guarded(func() error {
		return s.db.View(func(tx *bolt.Tx) error {
			if err := walk(tx, write); err != nil {
				return err
			}
			state, err := readState(tx)
			return errors.Join(err, write(address{}, state.encode()), out.Flush())
		})
	})
}

// Restore replaces the whole store with a snapshot, or changes nothing if the snapshot is unsound.
func (s *Store) Restore(from io.Reader) error {
	in := bufio.NewReader(from)
	if line, err := in.ReadSlice('\n'); err != nil || string(line) != fmt.Sprintf(formatLine, formatVersion) {
		return unsound("it does not begin as format %d does", formatVersion)
	}
	return s.db.Update(func(tx *bolt.Tx) error {
		if err := tx.DeleteBucket(kbsBucket); err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return err
		}
		w := newPageWriter(tx, 0)
		for {
			at, value, err := readFrame(in)
			if err != nil {
				return unsound("%v", err)
			}
			if at == (address{}) {
				state, err := decodeState(value)
				if err != nil || state.digest != w.digest {
					return unsound("some page is missing")
				}
				return w.finish(state.applied)
			}
			if err := w.put(at, value); err != nil {
				return err
			}
		}
	})
}

func readFrame(in io.Reader) (address, []byte, error) {
	var length uint32
	if err := binary.Read(in, binary.BigEndian, &length); err != nil {
		return address{}, nil, err
	}
	var frame bytes.Buffer // grows with what arrives, not with what the length claims
	if _, err := io.CopyN(&frame, in, int64(length)); err != nil {
		return address{}, nil, err
	}
	r := record.NewReader(frame.Bytes())
	at, value := address{r.Text(), r.Text(), r.Uint32()}, []byte(r.Text())
	if _, err := at.unseal(value); err != nil {
		return address{}, nil, fmt.Errorf("%v does not match its checksum", at)
	}
	return at, value, r.Finish()
}

func unsound(format string, args ...any) error {
	return fault.New(fault.Corrupt, "the snapshot is damaged: "+format, args...)
}
