// Package replication puts every write through a Raft log, here with one member.
//
// The log holds statements, and all else is derived from them. A transaction is acknowledged
// after its entry is flushed and applied. The store trails the log and is flushed in the
// background; a start loads the store and replays the entries after its applied index.
// Once the log or the store has failed, nothing more is acknowledged until a restart.
package replication

import (
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/wal"
)

// Options set a Node up.
type Options struct {
	Allowance int          // the work that a transaction may spend on derived data
	Logger    *slog.Logger // must not be nil
}

// A Node is one member: a data directory and the knowledge bases in it. It is safe for concurrent use.
type Node struct {
	dir     string
	raft    *raft.Raft
	log     *wal.Log
	machine *machine
	logger  *slog.Logger

	proposals chan proposal
	failure   latch // why nothing more can be written

	// These two are used by upkeep, and by Close after it.
	compacted int64     // the log's weight at the last snapshot
	retryAt   time.Time // when a failed snapshot may be tried again

	closing chan struct{}
	workers sync.WaitGroup
	close   func() error
}

var errClosed = fault.New(fault.Unavailable, "the database is closed")

// Read returns the named knowledge base, for queries only. Reading it is linearizable: this
// member is the only one, and it applies each transaction after logging and before acknowledging it.
func (n *Node) Read(name string) (*Base, error) {
	if err := n.readable(); err != nil {
		return nil, err
	}
	base := n.machine.lookup(name)
	if base == nil {
		return nil, fault.New(fault.NotFound, "there is no knowledge base %q; the first write to it creates it", name)
	}
	return base, nil
}

// ReadAll is Read for every knowledge base.
func (n *Node) ReadAll() (map[string]*Base, error) {
	if err := n.readable(); err != nil {
		return nil, err
	}
	return n.machine.all(), nil
}

func (n *Node) readable() error {
	if n.closed() {
		return errClosed
	}
	if err := n.machine.broken.get(); err != nil {
		return fault.New(fault.Unavailable, "the database has stopped: %w", err)
	}
	return nil
}

// A Status describes a Node at one moment.
type Status struct {
	Role           string // "leader", or "follower" if it cannot lead
	AppliedIndex   uint64 // the last log entry applied
	KnowledgeBases int
	Err            error // why it cannot serve a write; nil if it can
}

// Status describes the node.
func (n *Node) Status() Status {
	role := raft.Follower
	if n.raft.State() == raft.Leader {
		role = raft.Leader
	}
	return Status{
		Role:           strings.ToLower(role.String()),
		AppliedIndex:   n.machine.applied.Load(),
		KnowledgeBases: len(n.machine.all()),
		Err:            n.writable(),
	}
}

func (n *Node) writable() error {
	if n.closed() {
		return errClosed
	}
	if err := n.failure.get(); err != nil {
		return fault.New(fault.Unavailable, "the database takes no writes until it is restarted, after this failure: %w", err)
	}
	return nil
}

// fail stops all writing. After a failed flush the system may have dropped the unwritten data
// and forgotten the error, so trying again could acknowledge what is not on disk.
func (n *Node) fail(err error) {
	if n.failure.set(err) {
		n.logger.Error("refusing all writes until a restart", "cause", err)
	}
}

func (n *Node) closed() bool {
	select {
	case <-n.closing:
		return true
	default:
		return false
	}
}

// Close finishes the batch in progress, brings the store up to date and releases the directory.
func (n *Node) Close() error { return n.close() }

func (n *Node) shutDown() error {
	close(n.closing)
	n.workers.Wait()
	n.machine.endHistories(errClosed)
	n.keepUp()
	return errors.Join(n.failure.get(), n.release())
}

// release stops Raft and closes the files, whichever of them were opened, and flushes nothing.
func (n *Node) release() error {
	var errs []error
	if n.raft != nil {
		errs = append(errs, n.raft.Shutdown().Error())
	}
	if n.log != nil {
		errs = append(errs, n.log.Close())
	}
	return errors.Join(append(errs, n.machine.store.Close())...)
}
