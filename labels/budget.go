package labels

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
)

// The reasons, other than its context, for which a Budget stops work.
var (
	ErrSteps  = errors.New("the work allowance is spent")
	ErrMemory = errors.New("the memory limit is reached")
)

// Unlimited stands for no bound on steps or bytes.
const Unlimited = math.MaxInt64 / 2

// stepsPerCheck is how often a budget looks at its context.
const stepsPerCheck = 1 << 11

// A Budget bounds the work done inside its Run method. A step is one diagram operation that the
// cache could not answer, some tens of nanoseconds.
type Budget struct {
	ctx     context.Context
	fuel    int64 // steps until the next check
	granted int64 // steps turned into fuel so far
	limit   int64
	bytes   *atomic.Int64 // left to reserve, shared with forks
	held    int64
	running bool

	interval, next int64 // in steps
	interrupt      func()
}

// stop is the panic that unwinds an operation to Run.
type stop struct {
	budget *Budget
	err    error
}

// NewBudget allows so many steps and bytes, until the context ends.
func NewBudget(ctx context.Context, steps, bytes int64) *Budget {
	b := &Budget{ctx: ctx, limit: steps, bytes: new(atomic.Int64)}
	b.bytes.Store(bytes)
	return b
}

// Fork returns a budget for another goroutine, which draws on the same memory.
func (b *Budget) Fork(ctx context.Context, steps int64) *Budget {
	return &Budget{ctx: ctx, limit: steps, bytes: b.bytes}
}

// Every has the work call interrupt after about each interval of steps.
func (b *Budget) Every(interval int64, interrupt func()) {
	b.interval, b.next, b.interrupt = interval, b.Spent()+interval, interrupt
}

// Context returns the context that ends the budget.
func (b *Budget) Context() context.Context { return b.ctx }

// Run calls work, and cuts it short with an error when the budget runs out.
func (b *Budget) Run(work func()) (err error) {
	wasRunning := b.running
	b.running = true
	b.granted, b.fuel = b.Spent(), 0
	defer func() {
		b.running = wasRunning
		r := recover()
		if s, ok := r.(stop); ok && s.budget == b {
			err = s.err
		} else if r != nil {
			panic(r) // a bug, or the stop of an enclosing budget
		}
	}()
	work()
	return nil
}

// Stop ends the enclosing Run with an error.
func (b *Budget) Stop(err error) { panic(stop{b, err}) }

// Spend counts steps against the budget.
func (b *Budget) Spend(steps int) {
	b.fuel -= int64(steps)
	if b.fuel < 0 {
		b.refuel()
	}
}

func (b *Budget) refuel() {
	spent := b.Spent()
	b.granted, b.fuel = spent, 0
	if b.running {
		if spent > b.limit {
			b.Stop(ErrSteps)
		}
		if b.interrupt != nil && spent >= b.next {
			b.next = spent + b.interval
			b.interrupt()
		}
		b.Check()
	}
	b.fuel = max(0, min(stepsPerCheck, b.limit-spent))
	b.granted += b.fuel
}

// Check ends the enclosing Run if the context has ended.
func (b *Budget) Check() {
	if b.ctx.Err() != nil {
		b.Stop(context.Cause(b.ctx))
	}
}

// Spent returns the number of steps taken so far.
func (b *Budget) Spent() int64 { return b.granted - b.fuel }

// Extend allows more steps, or fewer if negative.
func (b *Budget) Extend(steps int64) {
	b.limit += steps
	if over := min(b.granted-b.limit, b.fuel); over > 0 {
		b.granted, b.fuel = b.granted-over, b.fuel-over
	}
}

// Reserve counts bytes against the budget, or gives them back if negative.
func (b *Budget) Reserve(bytes int64) {
	if b.bytes.Add(-bytes) < 0 && bytes > 0 && b.running {
		b.bytes.Add(bytes)
		b.Stop(ErrMemory)
	}
	b.held += bytes
}

// Release gives back all the memory that the budget holds.
func (b *Budget) Release() { b.Reserve(-b.held) }
