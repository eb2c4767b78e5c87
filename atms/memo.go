package atms

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/tmsdb/tmsdb/page"
)

const (
	// worthRemembering is the number of steps from which a result goes into the memo.
	worthRemembering = 50_000
	maxMemoEntries   = 256
	maxMemoInts      = 16 << 20
)

// A fingerprint is the hash of a question and of all that its answer depends on.
type fingerprint [32]byte

// A memo remembers the results of hard queries. Nothing need ever invalidate an entry: once the
// network changes, nothing asks for it. Running queries share the memo with their TMS.
type memo struct {
	mutex   sync.Mutex
	entries [maxMemoEntries]entry
	clock   uint64
	table   page.Table
}

type entry struct {
	key     fingerprint
	rules   uint32   // in the problem that was solved
	result  []uint32 // nil if the entry is unused; immutable
	lastUse uint64
}

func newMemo() *memo { return &memo{table: page.Table{Name: "results", Records: 1}} }

func (m *memo) recall(key fingerprint) (*page.Reader, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for i := range m.entries {
		if e := &m.entries[i]; e.result != nil && e.key == key {
			m.clock++
			e.lastUse = m.clock
			return page.NewReader(page.Page{Ints: e.result}), true
		}
	}
	return nil, false
}

// remember stores what put writes, if it was costly, in place of the entries longest unused.
func (m *memo) remember(key fingerprint, p problem, steps int64, put func(*page.Page)) {
	if steps < worthRemembering {
		return
	}
	var result page.Page
	if put(&result); len(result.Ints) > maxMemoInts {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if slices.ContainsFunc(m.entries[:], func(e entry) bool { return e.key == key }) {
		return
	}
	byAge := ids[uint32](maxMemoEntries)
	slices.SortFunc(byAge, func(i, j uint32) int { return int(m.entries[j].lastUse) - int(m.entries[i].lastUse) })
	total := len(result.Ints)
	for _, i := range byAge {
		if total += len(m.entries[i].result); total > maxMemoInts {
			m.set(i, entry{})
		}
	}
	m.clock++
	m.set(byAge[maxMemoEntries-1], entry{key, uint32(len(p.rules)), result.Ints, m.clock})
}

func (m *memo) set(i uint32, e entry) {
	if m.entries[i].result != nil || e.result != nil {
		m.entries[i] = e
		m.table.Touch(i)
	}
}

// save first drops the results of problems that a TMS with so many rules cannot contain.
func (m *memo) save(pages []page.Page, rules int) []page.Page {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for i := range m.entries {
		if int(m.entries[i].rules) > rules {
			m.set(uint32(i), entry{})
		}
	}
	return m.table.Save(pages, maxMemoEntries, func(p *page.Page, i uint32) bool {
		e := &m.entries[i]
		for word := range slices.Chunk(e.key[:], 4) {
			p.Ints = append(p.Ints, binary.BigEndian.Uint32(word))
		}
		p.Ints = append(p.Ints, e.rules)
		page.PutList(p, e.result)
		return e.result != nil
	})
}

func (m *memo) load(source page.Source) error {
	return m.table.Load(source, func(r *page.Reader, i uint32) {
		if !r.Require(i < maxMemoEntries) {
			return
		}
		e := &m.entries[i]
		for word := range slices.Chunk(e.key[:], 4) {
			binary.BigEndian.PutUint32(word, r.Int())
		}
		m.clock++
		e.rules, e.result, e.lastUse = r.Int(), page.List[uint32](r), m.clock
	})
}
