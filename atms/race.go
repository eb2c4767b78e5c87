package atms

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tmsdb/tmsdb/labels"
)

// An attempt is one entrant in the race to solve a problem.
type attempt struct {
	route    func(*layout) route
	ordering ordering
}

var orderings = map[string]ordering{
	"hb": depthFirst{-1, false, false}.order, "ht": depthFirst{-1, true, false}.order,
	"lb": depthFirst{1, false, false}.order, "lt": depthFirst{1, true, false}.order,
	"nb": depthFirst{0, false, false}.order, "nt": depthFirst{0, true, false}.order,
	"sht": depthFirst{-1, true, true}.order, "slt": depthFirst{1, true, true}.order,
	"bf": breadthFirst,
}

func parseAttempts(def string) (as []attempt) {
	if e := os.Getenv("ATT"); e != "" {
		def = e
	}
	for _, s := range strings.Split(def, ",") {
		a := attempt{newByFunctions, orderings[s[1:]]}
		if s[0] == 'Z' {
			a.route = newByAntichains
		}
		as = append(as, a)
	}
	return as
}

var forSets, forFunctions = parseAttempts("Zhb,Bht,Bbf"), parseAttempts("Bht,Bbf")

// race returns what finish makes of the first attempt to get through, and the steps that it took.
func race[T any](p problem, attempts []attempt, b *labels.Budget, finish func(route) T) (result T, steps int64) {
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	var (
		wait sync.WaitGroup
		once sync.Once
		won  bool
		errs = make([]error, len(attempts))
	)
	for i, a := range attempts {
		wait.Go(func() {
			own := b.Fork(ctx, labels.Unlimited)
			defer own.Release()
			errs[i] = own.Run(func() {
				r := finish(a.route(newLayout(p, a.ordering(p), own)))
				once.Do(func() {
					result, steps, won = r, own.Spent(), true
					cancel()
					if os.Getenv("ATT") != "" {
						fmt.Fprintln(os.Stderr, "won", i, "steps", steps)
					}
				})
			})
		})
	}
	wait.Wait()
	if !won {
		b.Check()
		b.Stop(errs[0])
	}
	return result, steps
}
