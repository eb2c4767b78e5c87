// Package record reads and writes the msgpack values of the log, the buckets and snapshots.
//
// Records are flat runs of values, driven by hand. A Reader checks each length against the
// bytes that remain and each integer against its type, so no input makes it allocate more than
// a small multiple of its own size, recurse, or wrap a number silently.
package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/vmihailenco/msgpack/v5"
)

var errMalformed = errors.New("malformed record")

// A Writer appends values to a buffer. That cannot fail, so the encoder's errors are dropped.
type Writer struct {
	bytes.Buffer
	encoder *msgpack.Encoder
	packed  []byte // scratch for Uint32s
}

// NewWriter returns an empty Writer.
func NewWriter() *Writer {
	w := new(Writer)
	w.encoder = msgpack.NewEncoder(&w.Buffer)
	return w
}

// Uint appends an integer in its shortest form.
func (w *Writer) Uint(n uint64) { _ = w.encoder.EncodeUint(n) }

// Uint32s appends a list of integers as its length, then one binary value that holds their varints.
// A start reads tens of millions, and this is several times faster than a value for each.
func (w *Writer) Uint32s(list []uint32) {
	w.packed = w.packed[:0]
	for _, n := range list {
		w.packed = binary.AppendUvarint(w.packed, uint64(n))
	}
	w.Uint(uint64(len(list)))
	_ = w.encoder.EncodeBytesLen(len(w.packed))
	w.Write(w.packed)
}

// Bool appends a truth value.
func (w *Writer) Bool(b bool) { _ = w.encoder.EncodeBool(b) }

// Text appends a string.
func (w *Writer) Text(s string) { _ = w.encoder.EncodeString(s) }

// Array announces that n values follow.
func (w *Writer) Array(n int) { _ = w.encoder.EncodeArrayLen(n) }

// A Reader reads values back. After a failure it returns zero values, and Finish reports it.
type Reader struct {
	data    []byte
	source  *bytes.Reader // the decoder does not buffer this, so its position is exact
	decoder *msgpack.Decoder
	failed  bool
}

// NewReader returns a Reader of data. What it returns shares no memory with data.
func NewReader(data []byte) *Reader {
	source := bytes.NewReader(data)
	return &Reader{data: data, source: source, decoder: msgpack.NewDecoder(source)}
}

// Uint reads an integer.
func (r *Reader) Uint() uint64 {
	n, err := r.decoder.DecodeUint64()
	if !r.check(err == nil) {
		return 0
	}
	return n
}

// Uint32 reads an integer that must fit 32 bits.
func (r *Reader) Uint32() uint32 {
	if n := r.Uint(); r.check(n <= math.MaxUint32) {
		return uint32(n)
	}
	return 0
}

// Uint32s reads a list of integers.
func (r *Reader) Uint32s() []uint32 {
	count, packed := r.Uint32(), r.bytes()
	if !r.check(uint64(count) <= uint64(len(packed))) {
		return nil
	}
	list := make([]uint32, count)
	for i := range list {
		n, size := binary.Uvarint(packed)
		if size <= 0 || n > math.MaxUint32 {
			r.failed = true
			return nil
		}
		list[i], packed = uint32(n), packed[size:]
	}
	r.check(len(packed) == 0)
	return list
}

// Bool reads a truth value.
func (r *Reader) Bool() bool {
	b, err := r.decoder.DecodeBool()
	return r.check(err == nil) && b
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.bytes()) }

func (r *Reader) bytes() []byte {
	n := r.length(r.decoder.DecodeBytesLen())
	end, _ := r.source.Seek(int64(n), io.SeekCurrent) // length has checked the range
	return r.data[int(end)-n : end]
}

// Array reads how many values follow.
func (r *Reader) Array() int { return r.length(r.decoder.DecodeArrayLen()) }

// More reports whether there is anything left to read.
func (r *Reader) More() bool { return !r.failed && r.source.Len() > 0 }

// Finish returns an error unless every read succeeded and the data is used up.
func (r *Reader) Finish() error {
	if r.failed || r.More() {
		return errMalformed
	}
	return nil
}

func (r *Reader) length(n int, err error) int {
	if !r.check(err == nil && n >= 0 && n <= r.source.Len()) {
		return 0
	}
	return n
}

func (r *Reader) check(ok bool) bool {
	r.failed = r.failed || !ok
	return !r.failed
}
