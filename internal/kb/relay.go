package kb

import (
	"fmt"
	"runtime/debug"

	"github.com/tmsdb/tmsdb/logic/ground"
)

const (
	batchSize = 512
	batches   = 4
)

// A relay passes plain instances from the engine to the TMS. Each spends about half the time of
// grounding on cache misses in tables of its own, so once there are many they work side by side.
type relay struct {
	tell    func(*ground.Instance)
	filling *batch
	spare   chan *batch
	full    chan *batch // nil until a second goroutine is worth starting
	crash   chan string
}

type batch struct {
	instances []ground.Instance
	bodies    []uint32
}

func (b *batch) drain(tell func(*ground.Instance)) {
	for i := range b.instances {
		tell(&b.instances[i])
	}
	clear(b.instances)
	b.instances, b.bodies = b.instances[:0], b.bodies[:0]
}

// run calls produce, and returns once tell has had, in order, all that it emitted.
// An instance may have no slice but its body.
func (r *relay) run(produce func(emit func(*ground.Instance)), tell func(*ground.Instance)) {
	if r.filling == nil {
		r.filling, r.spare = new(batch), make(chan *batch, batches)
		for range batches - 1 {
			r.spare <- new(batch)
		}
	}
	r.tell = tell
	produce(r.emit)
	if r.full != nil {
		close(r.full)
		r.full = nil
		if crash := <-r.crash; crash != "" {
			panic(crash)
		}
	}
	r.filling.drain(tell)
}

func (r *relay) emit(in *ground.Instance) {
	b := r.filling
	b.bodies, b.instances = append(b.bodies, in.Body...), append(b.instances, *in)
	b.instances[len(b.instances)-1].Body = b.bodies[len(b.bodies)-len(in.Body):]
	if len(b.instances) < batchSize {
		return
	}
	if r.full == nil {
		r.full, r.crash = make(chan *batch, batches), make(chan string)
		go r.consume(r.full)
	}
	r.full <- b
	r.filling = <-r.spare
}

// consume reports a bug to the goroutine that runs the relay, which may survive it.
func (r *relay) consume(full <-chan *batch) {
	crash := ""
	for b := range full {
		func() {
			defer func() {
				if bug := recover(); bug != nil {
					crash = fmt.Sprintf("%v\n%s", bug, debug.Stack())
				}
			}()
			b.drain(r.tell)
		}()
		r.spare <- b
	}
	r.crash <- crash
}
