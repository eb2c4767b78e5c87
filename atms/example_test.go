package atms_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tmsdb/tmsdb/atms"
)

func show(title string, q atms.Query[atms.Sets]) {
	sets, err := q.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(title, ":")
	for set, err := range sets.List(context.Background(), 10) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(" ", set)
	}
	fmt.Println()
}

func Example() {
	t := atms.New()
	for _, part := range []string{"pump", "valve", "bypass"} {
		t.Assume(part)
	}
	t.Justify("flow", "pump", "valve")
	t.Justify("flow", "pump", "bypass")
	show("flow", t.Label("flow"))

	observed := t.Contradict("flow")
	show("diagnoses", t.Diagnoses())

	t.Retract(observed)
	show("nogoods", t.Nogoods())
	// Output:
	// flow: [bypass pump] [pump valve]
	// diagnoses: [pump] [bypass valve]
	// nogoods:
}

// A new nogood can make a label grow: c rules out a, which leaves b.
func ExampleTMS_Choose() {
	t := atms.New()
	t.Choose([]string{"a"}, []string{"b"})
	t.Assume("c")
	t.Justify("x", "b")
	show("before", t.Label("x"))
	t.Contradict("a", "c")
	show("after", t.Label("x"))
	// Output:
	// before: [b]
	// after: [b] [c]
}

func ExampleTMS_Probability() {
	t := atms.New()
	for name, p := range map[string]float64{"rain": 0.2, "sprinkler": 0.5} {
		t.Assume(name)
		t.Weigh(name, p)
		t.Justify("wet", name)
	}
	p, err := t.Probability(atms.Event{Node: "rain"}, atms.Event{Node: "wet"}).Run(context.Background())
	fmt.Printf("%.3f %v\n", p, err)
	// Output: 0.333 <nil>
}
