// Package history keeps the latest transactions of one knowledge base, for watchers to read.
//
// A history is a run of consecutive revisions that ends at the knowledge base's own. What it
// holds depends on the log alone, and is stored with the statements. Appending never waits for
// a reader: one that is too slow finds that its next revision is gone.
package history

import (
	"context"
	"slices"
	"sync"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
)

const (
	// MaxWeight bounds a history's memory, in bytes.
	MaxWeight = 16 << 20

	transactionWeight, editWeight = 64, 32 // beyond the text

	maxRead = 256 // transactions, so that a reader holds the lock only briefly
)

// A Transaction is the net change that made a revision.
type Transaction struct {
	Revision uint64
	Edits    []kb.Edit
}

func (t Transaction) weight() int {
	weight := transactionWeight
	for _, e := range t.Edits {
		weight += editWeight + len(e.Text)
	}
	return weight
}

// A History is safe for concurrent use.
type History struct {
	mutex  sync.Mutex
	span                 // of kept
	kept   []Transaction // oldest first
	weight int
	saved  span          // what the store holds
	wake   chan struct{} // closed at the next change; nil while no reader waits
	ended  error
}

// A span is the revisions after base, up to and including last.
type span struct{ base, last uint64 }

// New returns the empty history of a knowledge base that is at the given revision.
func New(revision uint64) *History {
	now := span{revision, revision}
	return &History{span: now, saved: now}
}

// Append adds the next revision, and forgets the oldest ones to stay within MaxWeight.
func (h *History) Append(t Transaction) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.kept, h.last = append(h.kept, t), t.Revision
	for h.weight += t.weight(); h.weight > MaxWeight; h.base++ {
		h.weight -= h.kept[0].weight()
		h.kept[0], h.kept = Transaction{}, h.kept[1:]
	}
	h.notify()
}

// End tells readers, once they have read all there is, why no more will come.
func (h *History) End(cause error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.ended = cause
	h.notify()
}

func (h *History) notify() {
	if h.wake != nil {
		close(h.wake)
		h.wake = nil
	}
}

// Oldest returns the earliest revision from which a reader can go on.
func (h *History) Oldest() uint64 {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.base
}

// After returns one or more of the transactions that directly follow a revision, waiting if need be.
func (h *History) After(ctx context.Context, revision uint64) ([]Transaction, error) {
	for ctx.Err() == nil {
		next, wake, err := h.poll(revision)
		if wake == nil {
			return next, err
		}
		select {
		case <-wake:
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

func (h *History) poll(revision uint64) (next []Transaction, wake <-chan struct{}, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch {
	case revision < h.base:
		return nil, nil, fault.New(fault.TooOld, "what followed revision %d is too old: the history goes back only to revision %d", revision, h.base)
	case revision < h.last:
		next = h.kept[revision-h.base:]
		return slices.Clone(next[:min(len(next), maxRead)]), nil, nil
	case h.ended != nil:
		return nil, nil, h.ended
	case h.wake == nil:
		h.wake = make(chan struct{})
	}
	return nil, h.wake, nil
}
