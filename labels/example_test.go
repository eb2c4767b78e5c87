package labels_test

import (
	"fmt"

	"github.com/tmsdb/tmsdb/labels"
)

// A label can have far more sets than could be listed.
func Example() {
	s := labels.NewSpace(nil)
	label := labels.Always
	for v := labels.Var(0); v < 200; v += 2 {
		label = s.And(label, s.Or(s.Set(v), s.Set(v+1)))
	}
	fmt.Println(s.Export(label).Count(), "sets in", s.Export(label).Size(), "nodes")
	// Output: 1267650600228229401496703205376 sets in 200 nodes
}

// If {a, c} and {b, c} are nogoods and one of a and b must hold, then c alone is a nogood.
func ExampleSpace_Phi() {
	const a, b, c = 0, 1, 2
	s := labels.NewSpace(nil)
	nogoods := s.Or(s.Set(a, c), s.Set(b, c))
	closed := s.Phi(nogoods, labels.Disjunction{{a}, {b}})
	for set := range s.Export(closed).Sets(nil, labels.Order{}, -1) {
		fmt.Println(set)
	}
	// Output: [2]
}
