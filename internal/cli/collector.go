package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallestHeap is the heap size below which Go's collector paces itself as if it were this size.
const smallestHeap = 4 << 20

// CollectLess lets the heap grow by at least slack bytes between garbage collections, unless
// the user has set GOGC. A heap larger than that is collected as usual, each time it doubles.
func CollectLess(slack uint64) {
	if os.Getenv("GOGC") == "" {
		pace(slack, 0)
	}
}

// pace sets the collector's rate for a heap of the given size, and does so again after each collection.
func pace(slack, live uint64) {
	debug.SetGCPercent(int(max(100, 100*slack/max(live, smallestHeap))))
	runtime.AddCleanup(new(*byte), func(slack uint64) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(slack, sample[0].Value.Uint64())
	}, slack)
}
