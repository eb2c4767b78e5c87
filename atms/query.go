package atms

import (
	"context"
	"errors"
	"fmt"

	"github.com/tmsdb/tmsdb/labels"
)

// DefaultMemory is the number of bytes of diagrams that a query may hold unless told otherwise.
const DefaultMemory = 4 << 30

// The errors of queries, beside those of their contexts and labels.ErrMemory.
var (
	// ErrNotAssumption means that an environment names a node that is no assumption.
	ErrNotAssumption = errors.New("not an assumption")
	// ErrInconsistent means that the query makes sense only in a consistent environment.
	ErrInconsistent = errors.New("the environment is inconsistent")
	// ErrNoProbability means that the probability asked for is not defined.
	ErrNoProbability = errors.New("the probability is not defined")
)

// A Query is a question about a TMS as it was when the query was made.
// It can run on any goroutine.
type Query[T any] struct {
	// Memory bounds the bytes of diagrams that Run holds; zero means DefaultMemory.
	Memory int64

	answer func(b *labels.Budget) T
}

// Run computes the answer. It stops soon after the context ends.
func (q Query[T]) Run(ctx context.Context) (answer T, err error) {
	b := newBudget(ctx, q.Memory)
	err = b.Run(func() { answer = q.answer(b) })
	return answer, err
}

func newBudget(ctx context.Context, memory int64) *labels.Budget {
	if memory == 0 {
		memory = DefaultMemory
	}
	return labels.NewBudget(ctx, labels.Unlimited, memory)
}

func query[T any](answer func(b *labels.Budget) T) Query[T] { return Query[T]{answer: answer} }

func failed[T any](err error) Query[T] {
	return query(func(b *labels.Budget) (none T) {
		b.Stop(err)
		return none
	})
}

// environment returns the nodes of some assumptions.
func (t *TMS) environment(names []string) ([]nodeID, error) {
	for _, name := range names {
		if !t.About(name).Assumption {
			return nil, fmt.Errorf("%s is %w", name, ErrNotAssumption)
		}
	}
	return t.known(names), nil
}
