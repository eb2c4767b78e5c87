package replication

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/store"
	"github.com/tmsdb/tmsdb/wal"
)

const (
	logDir      = "wal"
	snapshotDir = "snapshots" // the name that Raft's file store uses

	// founder names the member that starts a cluster.
	founder = "founder"

	electionPatience = time.Minute
)

// Open opens or creates the data directory dir. It returns once all that was ever acknowledged is applied.
func Open(dir string, opts Options) (*Node, error) {
	n, err := open(dir, opts)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", dir, err)
	}
	n.workers.Go(n.commitGroups)
	n.workers.Go(n.upkeep)
	return n, nil
}

func open(dir string, opts Options) (*Node, error) {
	pages, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	n := &Node{
		dir:       dir,
		machine:   newMachine(pages, opts),
		logger:    opts.Logger,
		proposals: make(chan proposal),
		closing:   make(chan struct{}),
	}
	n.close = sync.OnceValue(n.shutDown)
	if err := n.start(); err != nil {
		return nil, errors.Join(err, n.release())
	}
	return n, nil
}

func (n *Node) start() (err error) {
	// Raft narrates each election as a warning, so only its errors are passed on.
	logger := hclog.FromStandardLogger(slog.NewLogLogger(n.logger.Handler(), slog.LevelError),
		&hclog.LoggerOptions{Name: "raft", Level: hclog.Error})
	if n.log, err = wal.Open(filepath.Join(n.dir, logDir), logger); err != nil {
		return err
	}
	snapshots, err := openSnapshots(n.dir, logger)
	if err != nil {
		return err
	}
	if err := store.SyncDir(n.dir); err != nil {
		return err
	}
	snapshotIndex, err := n.loadState(snapshots)
	if err != nil {
		return err
	}
	if err := n.prepareLog(snapshotIndex); err != nil {
		return err
	}
	if err := n.lead(snapshots, logger); err != nil {
		return err
	}
	// An empty batch is a barrier that, unlike Raft's own, moves the applied index too.
	if _, err := n.propose(nil); err != nil {
		return n.failure.get()
	}
	return nil
}

func openSnapshots(dir string, logger hclog.Logger) (raft.SnapshotStore, error) {
	// Left to Raft, the directory would be open to other users.
	if err := os.MkdirAll(filepath.Join(dir, snapshotDir), 0o700); err != nil {
		return nil, err
	}
	if err := removeUnfinishedSnapshots(dir); err != nil {
		return nil, err
	}
	return raft.NewFileSnapshotStoreWithLogger(dir, 1, logger)
}

// removeUnfinishedSnapshots clears what a crash or a full disk left behind, as Raft never does.
func removeUnfinishedSnapshots(dir string) error {
	dir = filepath.Join(dir, snapshotDir)
	names, err := fs.Glob(os.DirFS(dir), "*.tmp")
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}

// loadState fills memory from the store, by way of the latest snapshot if the store is behind
// that. It returns the snapshot's index, or zero if there is none.
func (n *Node) loadState(snapshots raft.SnapshotStore) (uint64, error) {
	applied, _, err := n.machine.store.Contents()
	if err != nil {
		return 0, err
	}
	list, err := snapshots.List()
	if err != nil {
		return 0, err
	}
	if len(list) == 0 {
		return 0, n.machine.load()
	}
	latest := list[0]
	if applied >= latest.Index {
		return latest.Index, n.machine.load()
	}
	n.logger.Info("rebuilding the store from a snapshot", "snapshot", latest.ID)
	_, source, err := snapshots.Open(latest.ID)
	if err != nil {
		return 0, fault.New(fault.Corrupt, "snapshot %s is damaged: %w", latest.ID, err)
	}
	return latest.Index, errors.Join(n.machine.Restore(source), source.Close())
}

// prepareLog checks that the log joins up with the snapshot and the store, and starts a new one.
func (n *Node) prepareLog(snapshotIndex uint64) error {
	first, firstErr := n.log.FirstIndex()
	last, lastErr := n.log.LastIndex()
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	last = max(last, snapshotIndex)
	switch applied := n.machine.applied.Load(); {
	case applied > last:
		return fault.New(fault.Corrupt, "the log is damaged: it ends at entry %d, yet entry %d was applied", last, applied)
	case first > snapshotIndex+1:
		return fault.New(fault.Corrupt, "a snapshot is missing or damaged: none covers the log before entry %d", first)
	case last > 0:
		return nil
	}
	// raft.BootstrapCluster takes two writes, and a crash between them leaves a member that can never lead.
	members := raft.Configuration{Servers: []raft.Server{{ID: founder, Address: founder}}}
	return n.log.StoreLog(&raft.Log{Index: 1, Term: 1, Type: raft.LogConfiguration, Data: raft.EncodeConfiguration(members)})
}

// lead starts Raft and waits for it to elect its one member.
func (n *Node) lead(snapshots raft.SnapshotStore, logger hclog.Logger) (err error) {
	config := raft.DefaultConfig()
	config.LocalID, config.Logger = founder, logger
	config.NoSnapshotRestoreOnStart = true    // loadState has seen to it
	config.SnapshotThreshold = math.MaxUint64 // keepUp decides, by bytes
	config.TrailingLogs = 0                   // no follower needs them
	_, transport := raft.NewInmemTransport(founder)
	if n.raft, err = raft.NewRaft(config, n.machine, n.log, n.log, snapshots, transport); err != nil {
		return err
	}
	// Lowering the heartbeat timeout makes a follower look for its leader at once, and so stand.
	sooner := n.raft.ReloadableConfig()
	sooner.HeartbeatTimeout--
	if err := n.raft.ReloadConfig(sooner); err != nil {
		return err
	}
	select {
	case <-n.raft.LeaderCh():
		return nil
	case <-time.After(electionPatience):
		return fault.New(fault.Unavailable, "no leader was elected in %v", electionPatience)
	}
}
