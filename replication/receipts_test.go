package replication

import (
	"testing"

	"github.com/tmsdb/tmsdb/page"
)

func TestReceiptsForgetTheOldestAcrossSaves(t *testing.T) {
	const capacity = 100
	r, stored := newReceipts("keys", capacity), page.Memory{}
	for i := uint32(1); i < 5*capacity; i++ {
		r.put(receipt{key: Hash{i}, done: 1})
		r.put(receipt{key: Hash{i}, done: 2, revision: uint64(i) << 31})
		if i%7 == 0 {
			stored.Write(r.save(nil))
			r = newReceipts("keys", capacity)
			check(t, r.load(stored.Table))
		}
		for key := uint32(1); key <= i; key++ {
			got, found := r.get(Hash{key})
			if found != (key+capacity > i) || got.revision>>31 != uint64(max(key, max(i, capacity)-capacity)) {
				t.Fatalf("after %d keys, number %d gives %+v, %v", i, key, got, found)
			}
		}
	}
}
