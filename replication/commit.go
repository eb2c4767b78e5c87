package replication

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
)

// A proposal is an encoded transaction that waits for its turn in the log.
type proposal struct {
	data []byte
	done chan outcome // has room for the outcome, as the proposer may have left
}

// Commit logs a transaction and applies it. When it returns without error the transaction is
// durable. A refusal of its changes is a *kb.Remark.
func (n *Node) Commit(ctx context.Context, tx Transaction) (kb.Commit, error) {
	if err := n.try(ctx, tx); err != nil {
		return kb.Commit{}, err
	}
	data, err := encodeTransaction(tx)
	if err != nil {
		return kb.Commit{}, err
	}
	p := proposal{data, make(chan outcome, 1)}
	select {
	case n.proposals <- p: // unbuffered, so whoever takes p answers it
	case <-n.closing:
		return kb.Commit{}, errClosed
	case <-ctx.Done():
		return kb.Commit{}, ctx.Err()
	}
	select {
	case o := <-p.done:
		return o.commit, o.err
	case <-ctx.Done():
		return kb.Commit{}, fmt.Errorf("%w; the transaction was already on its way, and may commit", ctx.Err())
	}
}

// try keeps a rule that would run away out of the log. It is a courtesy, which no replica repeats.
func (n *Node) try(ctx context.Context, tx Transaction) error {
	if _, repeated, err := n.machine.earlier(tx.Guard); repeated || err != nil {
		return err
	}
	if base := n.machine.lookup(tx.KB); base != nil {
		return base.Try(ctx, tx.Changes)
	}
	return kb.New().Try(ctx, tx.Changes)
}

// commitGroups logs all waiting proposals as one batch, so that they share a flush.
// Those that arrive meanwhile form the next batch; nothing waits on a timer.
func (n *Node) commitGroups() {
	for {
		select {
		case first := <-n.proposals:
			group, batch := n.gatherGroup(first)
			outcomes, err := n.propose(batch)
			for i, done := range group {
				if err != nil {
					done <- outcome{err: err}
				} else {
					done <- outcomes[i]
				}
			}
		case <-n.closing:
			return
		}
	}
}

func (n *Node) gatherGroup(first proposal) (group []chan outcome, batch []byte) {
	runtime.Gosched() // the writers just answered may be about to propose again
	group, batch = []chan outcome{first.done}, first.data
	for len(batch) < partSize {
		select {
		case p := <-n.proposals:
			group, batch = append(group, p.done), append(batch, p.data...)
		default:
			return group, batch
		}
	}
	return group, batch
}

// propose logs a batch and waits until it is applied. It is never called twice at once.
func (n *Node) propose(batch []byte) (outcomes []outcome, err error) {
	if err := n.writable(); err != nil {
		return nil, err
	}
	entries := cut(batch)
	for i := range entries {
		future := n.raft.Apply(entries[i], 0)
		entries[i] = nil // so that it is freed before the batch is applied
		if err = future.Error(); err == nil {
			err, _ = future.Response().(error)
		}
		if err != nil {
			n.fail(err)
			err = errors.Join(err, n.raft.Shutdown().Error()) // or it would stand again, and panic if its vote cannot be stored
			return nil, fault.New(fault.Unavailable, "the transaction may or may not be in the log: %w", err)
		}
		outcomes, _ = future.Response().([]outcome)
	}
	return outcomes, nil
}
