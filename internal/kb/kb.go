// Package kb is one knowledge base in memory: a set of statements, and the answers that follow.
//
// The statements are the truth, and the TMS is derived from them. Whether a transaction is
// accepted depends on the statements alone, so every replica decides alike.
//
// One lock guards a KB. A query holds it only to copy what it needs, and is solved outside.
package kb

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/page"
)

const (
	// DefaultAllowance is the work that a transaction may spend on labels.
	DefaultAllowance = atms.DefaultAllowance
	// DefaultMemory is the bytes of diagrams that a query may hold.
	DefaultMemory = atms.DefaultMemory
	// MaxStatements is the most statements in one knowledge base.
	MaxStatements = 20_000_000
	// MaxAssumptions bounds the depth of a diagram, and so of the stack that works on it.
	MaxAssumptions = 2_000_000
)

// A KB is a knowledge base. It is safe for concurrent use.
type KB struct {
	mutex      sync.Mutex
	revision   uint64
	header     page.Table // has one record, the revision
	statements statements
	tms        *atms.TMS
}

// New returns an empty knowledge base at revision 0.
func New() *KB { return around(atms.New()) }

func around(tms *atms.TMS) *KB {
	k := &KB{header: page.Table{Name: "revision", Records: 1}, statements: newStatements(), tms: tms}
	tms.Pause = func() {
		k.mutex.Unlock()
		runtime.Gosched()
		k.mutex.Lock()
	}
	return k
}

// Revision returns how many transactions have changed the statements.
func (k *KB) Revision() uint64 {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.revision
}

// Statements returns how many statements stand.
func (k *KB) Statements() int {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return len(k.statements.slots)
}

// Settle brings the labels up to date after Apply, as far as the allowance goes.
func (k *KB) Settle(allowance int) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.tms.Settle(allowance)
}

// Inconsistent reports whether the empty environment is inconsistent, if that is quick to tell.
func (k *KB) Inconsistent(ctx context.Context) bool {
	const patience = 250 * time.Millisecond
	k.mutex.Lock()
	query := k.tms.Consistent(nil)
	k.mutex.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	consistent, err := query.Run(ctx)
	return err == nil && !consistent
}

// Save returns the pages that have changed since the last Save or Load.
func (k *KB) Save() []page.Page {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.header.Save(k.statements.save(k.tms.Save()), 1, func(p *page.Page, _ uint32) bool {
		p.Ints = append(p.Ints, uint32(k.revision>>32), uint32(k.revision))
		return true
	})
}

// Load restores a saved knowledge base, labels and all.
func Load(source page.Source) (*KB, error) {
	tms, err := atms.Load(source)
	if err != nil {
		return nil, err
	}
	k := around(tms)
	if err := k.statements.load(source); err != nil {
		return nil, err
	}
	for i := range k.statements.entries {
		annotate(tms, &k.statements.entries[i])
	}
	return k, k.header.Load(source, func(r *page.Reader, _ uint32) {
		k.revision = uint64(r.Int())<<32 | uint64(r.Int())
	})
}
