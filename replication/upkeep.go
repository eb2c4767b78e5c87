package replication

import (
	"errors"
	"time"
)

const (
	// flushInterval bounds how far the store trails the log, and so what a restart replays.
	flushInterval = time.Second

	// minLogWeight is the least log that is worth a snapshot.
	minLogWeight = 32 << 20

	snapshotRetry = 30 * time.Second
)

func (n *Node) upkeep() {
	for {
		select {
		case <-time.After(flushInterval):
			n.keepUp()
		case <-n.closing:
			return
		}
	}
}

// keepUp flushes the store, and trades the log for a snapshot once the log outweighs the store.
// Snapshots so cost a constant factor of the writes, and disk use follows the live data.
func (n *Node) keepUp() {
	if n.failure.get() != nil {
		return
	}
	if err := n.machine.flush(); err != nil {
		n.fail(err)
		return
	}
	size, err := n.machine.store.Size()
	if err == nil && n.log.Weight()-n.compacted > max(minLogWeight, size) && time.Now().After(n.retryAt) {
		err = n.compact()
	}
	if err != nil { // the log still holds everything, so carry on
		n.logger.Warn("could not compact the log", "cause", err)
	}
}

// compact takes a snapshot and truncates the log.
func (n *Node) compact() error {
	weight := n.log.Weight()
	if err := n.raft.Snapshot().Error(); err != nil {
		n.retryAt = time.Now().Add(snapshotRetry)
		return errors.Join(err, removeUnfinishedSnapshots(n.dir))
	}
	n.compacted = weight
	return nil
}
