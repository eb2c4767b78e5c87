package atms

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// ErrNotExclusive means that two outcomes of one measurement can hold in the same world.
var ErrNotExclusive = errors.New("the outcomes of a measurement must exclude each other")

// A Measurement is what to expect from finding out which of some nodes holds.
type Measurement struct {
	Outcomes    []float64 // the probability of each node, with its even share of Unpredicted
	Unpredicted float64   // the probability that none of them follows
	Score       float64   // the expected fall in the entropy of the worlds, in bits
}

// Measurements asks what each point, a list of nodes, would tell, by the one-step rule of de Kleer
// and Williams, "Diagnosing Multiple Faults". With m outcomes, the score is their entropy less
// Unpredicted times log m. It fails as Probability does, or with ErrNotExclusive.
//
// The outcomes are those nodes that hold somewhere. Each other node has the probability NaN.
func (t *TMS) Measurements(points [][]string, given []Event) Query[[]Measurement] {
	names := slices.Concat(points...)
	somewhere := t.Somewhere(names)
	c := t.chance(mapped(names, func(name string) Event { return Event{Node: name} }), given)
	next := 0
	for _, point := range points {
		c.events = append(c.events, event{c.either(c.events[next : next+len(point)]), true})
		next += len(point)
	}
	return query(func(b *labels.Budget) []Measurement {
		possible, all := somewhere.answer(b), make([]Measurement, len(points))
		values := make([]float64, len(c.events))
		if slices.Contains(possible, true) {
			values = c.values(b)
		}
		unpredicted := values[len(names):]
		for i, point := range points {
			var exclusive bool
			if all[i], exclusive = measure(values[:len(point)], possible[:len(point)], unpredicted[i]); !exclusive {
				b.Stop(fmt.Errorf("%w, but %s and its like do not: state the contradiction", ErrNotExclusive, point[0]))
			}
			values, possible = values[len(point):], possible[len(point):]
		}
		return all
	})
}

// either adds a node that holds where any of the events' nodes does.
func (c *chance) either(events []event) nodeID {
	head := c.newNode()
	for _, e := range events {
		c.justify(head, e.node)
	}
	return head
}

func measure(predicted []float64, possible []bool, unpredicted float64) (m Measurement, exclusive bool) {
	const tolerance = 1e-12
	outcomes, total := 0.0, unpredicted
	for i, p := range predicted {
		if total += p; possible[i] {
			outcomes++
		}
	}
	m = Measurement{Outcomes: slices.Repeat([]float64{math.NaN()}, len(predicted)), Unpredicted: unpredicted}
	for i, p := range predicted {
		if !possible[i] {
			continue
		}
		if p += unpredicted / outcomes; p > 0 {
			m.Score -= p*math.Log2(p) + unpredicted/outcomes*math.Log2(outcomes)
		}
		m.Outcomes[i] = rounded(min(1, p), derivedDigits)
	}
	if m.Score = rounded(m.Score, derivedDigits); m.Score < tolerance {
		m.Score = 0
	}
	return m, total <= 1+tolerance
}
