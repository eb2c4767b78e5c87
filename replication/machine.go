package replication

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"maps"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/raft"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/history"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/page"
	"github.com/tmsdb/tmsdb/store"
)

// A machine is Raft's state machine: the knowledge bases in memory, and the store that trails them.
// Its locks are taken in the order in which they are declared.
type machine struct {
	store     *store.Store
	allowance int
	logger    *slog.Logger
	assembler assembler // used only by Raft's apply goroutine

	flushing sync.Mutex // held from taking pages until they are stored, so that they land in order
	stored   uint64     // the store's applied index
	lost     error      // a flush failed; its pages are gone, so no later flush may move the index on

	applying sync.Mutex    // held while a batch is applied, so that a flush sees whole batches
	applied  atomic.Uint64 // the last entry of the last whole batch
	unstored []string      // the knowledge bases dropped since the last flush

	naming sync.RWMutex
	kbs    map[string]*Base

	keys    *receipts // of writes, by idempotency key
	dropped *receipts // of dropped knowledge bases, by name

	broken latch // a batch was left half applied, so memory may be neither served nor stored
}

// registry is the name under which the store holds the receipts. No knowledge base can have it.
const registry = ".registry"

func newMachine(pages *store.Store, opts Options) *machine {
	return &machine{
		store: pages, allowance: opts.Allowance, logger: opts.Logger,
		keys: newReceipts("keys", MaxKeys), dropped: newReceipts("dropped", maxDropped),
	}
}

// An outcome is what became of one transaction.
type outcome struct {
	commit kb.Commit
	err    error
}

// load replaces memory with what the store holds.
func (m *machine) load() error {
	applied, names, err := m.store.Contents()
	if err != nil {
		return err
	}
	kbs := make(map[string]*Base, len(names))
	for _, name := range names {
		if name == registry {
			continue
		}
		if kbs[name], err = loadBase(m.source(name)); err != nil {
			return fmt.Errorf("loading knowledge base %q: %w", name, err)
		}
	}
	if err := errors.Join(m.keys.load(m.source(registry)), m.dropped.load(m.source(registry))); err != nil {
		return err
	}
	m.endHistories(fault.New(fault.Unavailable, "the database was restored from a snapshot"))
	m.naming.Lock()
	defer m.naming.Unlock()
	m.kbs, m.stored, m.unstored = kbs, applied, nil
	m.applied.Store(applied)
	return nil
}

func (m *machine) source(name string) page.Source {
	return func(table string) iter.Seq2[page.Page, error] { return m.store.Table(name, table) }
}

func loadBase(source page.Source) (*Base, error) {
	base, err := kb.Load(source)
	if err != nil {
		return nil, err
	}
	past, err := history.Load(source, base.Revision())
	return &Base{base, past}, err
}

func (m *machine) endHistories(cause error) {
	for _, base := range m.all() {
		base.History.End(cause)
	}
}

func (m *machine) lookup(name string) *Base {
	m.naming.RLock()
	defer m.naming.RUnlock()
	return m.kbs[name]
}

func (m *machine) all() map[string]*Base {
	m.naming.RLock()
	defer m.naming.RUnlock()
	return maps.Clone(m.kbs)
}

// Apply returns an error, or an []outcome for the batch that the entry completes.
func (m *machine) Apply(entry *raft.Log) any {
	m.applying.Lock()
	defer m.applying.Unlock()
	if err := m.broken.get(); err != nil || entry.Index <= m.applied.Load() {
		return err // Raft replays from its last snapshot, which the store is usually ahead of
	}
	outcomes, err := m.applyEntry(entry)
	if err != nil && !errors.Is(err, errInterrupted) {
		m.broken.set(fmt.Errorf("log entry %d could not be applied: %w", entry.Index, err))
		return m.broken.get()
	}
	if len(m.assembler.parts) == 0 {
		m.applied.Store(entry.Index)
	}
	if err != nil {
		return err
	}
	return outcomes
}

func (m *machine) applyEntry(entry *raft.Log) (outcomes []outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			m.logger.Error("panic in the state machine", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	batch, err := m.assembler.add(entry)
	if err != nil {
		return nil, err
	}
	// Nothing refers to the batch, or to a transaction's terms, for longer than it must: they can be very large.
	transactions, outcomes, err := decodeBatch(batch)
	for i := 0; i < len(transactions) && err == nil; i++ {
		if o := &outcomes[i]; o.err == nil {
			tx := transactions[i]
			transactions[i] = Transaction{}
			o.commit, o.err = m.commit(tx)
		}
	}
	return outcomes, err
}

// flush brings the store up to date. It holds up Apply only while it gathers the changed pages.
func (m *machine) flush() error {
	m.flushing.Lock()
	defer m.flushing.Unlock()
	if m.lost != nil {
		return m.lost
	}
	applied, changed, dropped, err := m.gather()
	if err != nil || (applied == m.stored && len(changed) == 0) {
		return err
	}
	if m.lost = m.store.Write(applied, changed, dropped...); m.lost == nil {
		m.stored = applied
	}
	return m.lost
}

func (m *machine) gather() (applied uint64, changed map[string][]page.Page, dropped []string, err error) {
	m.applying.Lock()
	defer m.applying.Unlock()
	if err := m.broken.get(); err != nil {
		return 0, nil, nil, err
	}
	changed = make(map[string][]page.Page)
	for name, base := range m.all() {
		if pages := base.History.Save(base.Save()); len(pages) > 0 {
			changed[name] = pages
		}
	}
	if pages := m.keys.save(m.dropped.save(nil)); len(pages) > 0 {
		changed[registry] = pages
	}
	dropped, m.unstored = m.unstored, nil
	return m.applied.Load(), changed, dropped, nil
}

var errMidBatch = errors.New("a large transaction is being logged")

// Snapshot defers all its work to Persist. The copy may so be later than the entry Raft files it
// under. That is safe, as the copy holds its own applied index and Apply skips up to that.
func (m *machine) Snapshot() (raft.FSMSnapshot, error) {
	if len(m.assembler.parts) > 0 {
		return nil, errMidBatch // truncating the log here would lose the batch's first entries
	}
	return snapshot{m}, nil
}

// Restore replaces the store, and then memory, with a snapshot.
func (m *machine) Restore(from io.ReadCloser) error {
	m.flushing.Lock()
	defer m.flushing.Unlock()
	m.applying.Lock()
	defer m.applying.Unlock()
	if err := m.store.Restore(from); err != nil {
		return err
	}
	m.assembler = assembler{}
	m.broken.set(m.load())
	return m.broken.get()
}

type snapshot struct{ machine *machine }

// Persist leaves closing or cancelling the sink to Raft.
func (s snapshot) Persist(sink raft.SnapshotSink) error {
	if err := s.machine.flush(); err != nil {
		return err
	}
	return s.machine.store.Snapshot(sink)
}

func (snapshot) Release() {}

// A latch holds the first error it is given, for any goroutine to read.
type latch struct{ err atomic.Pointer[error] }

// set reports whether err is that first error.
func (l *latch) set(err error) bool { return err != nil && l.err.CompareAndSwap(nil, &err) }

func (l *latch) get() error {
	if err := l.err.Load(); err != nil {
		return *err
	}
	return nil
}
