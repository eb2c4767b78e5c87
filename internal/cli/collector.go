package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallestHeap is the heap size below which Go's collector paces itself as if it were this size.
const smallestHeap = 4 << 20

// PaceCollector lets a heap of so many live bytes grow by room(live) before the next
// garbage collection, unless the user has set GOGC.
func PaceCollector(room func(live uint64) uint64) {
	if os.Getenv("GOGC") == "" {
		pace(room, 0)
	}
}

// pace sets the collector's rate, and does so again after each collection.
func pace(room func(uint64) uint64, live uint64) {
	debug.SetGCPercent(int(100 * room(live) / max(live, smallestHeap)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(room, sample[0].Value.Uint64())
	}, struct{}{})
}
