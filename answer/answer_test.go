package answer

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/big"
	"strings"
	"testing"
)

func listing(sets ...[]string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for _, set := range sets {
			if !yield(set, nil) {
				return
			}
		}
	}
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestJSON(t *testing.T) {
	result := Result{Revision: 7, Answers: []Answer{
		{Query: "label(X)", Rows: []Row{
			{Node: "a<b", Count: big.NewInt(2), Sets: listing([]string{`'"x"'`, "y"}, nil)},
			{Node: "z", Unknown: true, Count: new(big.Int)},
		}},
		{Query: "probability(a)", Rows: []Row{{Node: "a", Probability: new(0.0)}}},
		{Query: "why(a)", Rows: []Row{{Node: "a", Truth: "true", Proof: []ProofStep{{Node: "a", By: ByPremise}}}}},
		{Query: "context([])"},
	}}
	want := `{"revision":7,"warnings":[],"answers":[` +
		`{"query":"label(X)","rows":[{"node":"a<b","count":"2","sets":[["'\"x\"'","y"],[]]},` +
		`{"node":"z","known":false,"count":"0","sets":[]}]},` +
		`{"query":"probability(a)","rows":[{"node":"a","value":0}]},` +
		`{"query":"why(a)","rows":[{"node":"a","value":"true","environment":[],"proof":[{"node":"a","by":"premise"}]}]},` +
		`{"query":"context([])","rows":[]}]}` + "\n"
	if got := render(t, result.WriteJSON); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestText(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 70)
	for _, test := range []struct {
		kind string
		row  Row
		want string
	}{
		{"label", Row{Node: "n", Count: huge, Sets: listing([]string{"a", "b"})},
			"n holds in 1,180,591,620,717,411,303,424 minimal environments:\n  {a, b}\n" +
				"  ... and 1,180,591,620,717,411,303,423 more (to see them, use --limit N or --limit all)"},
		{"label", Row{Node: "n", Count: big.NewInt(1)}, "n holds in 1 minimal environment."},
		{"label", Row{Node: "n", Count: big.NewInt(1), Sets: listing(nil)}, "n always holds: it needs no assumptions."},
		{"label", Row{Node: "n", Count: new(big.Int)}, "n never holds: no consistent environment supports it."},
		{"label", Row{Node: "n", Count: new(big.Int), Unknown: true}, "n is unknown: no statement mentions it."},
		{"nogoods", Row{Count: big.NewInt(1), Sets: listing([]string{"a"})}, "1 nogood:\n  {a}"},
		{"probability", Row{Node: "n", Probability: new(0.30000000000000004)}, "P(n) = 0.3"},
		{"why", Row{Node: "n", Truth: "false"}, "false: n does not hold."},
		{"excluded", Row{Node: "a"}, "1 assumption is excluded:\n  a"},
	} {
		result := Result{Answers: []Answer{{Query: "q", Kind: test.kind, Rows: []Row{test.row}}}}
		if got, want := render(t, result.WriteText), "?- q.\n"+test.want+"\n"; got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func proofText(t *testing.T, steps []ProofStep) string {
	row := Row{Node: steps[len(steps)-1].Node, Environment: []string{"a"}, Proof: steps}
	return render(t, Result{Answers: []Answer{{Query: "why", Kind: "why", Rows: []Row{row}}}}.WriteText)
}

func TestProofSharesSteps(t *testing.T) {
	got := proofText(t, []ProofStep{
		{Node: "a", By: ByAssumption},
		{Node: "s", By: ByJustification, Statement: "s :- a", From: []int{0}},
		{Node: "x", By: BySupposition},
		{Node: "g", By: ByJustification, Statement: "g :- s, x", From: []int{1, 2}},
		{Node: "y", By: BySupposition},
		{Node: "false", By: ByJustification, Statement: "false :- s, y", From: []int{1, 4}},
		{Node: "g", By: ByCases, Statement: "choose x, y", Cases: []Case{{[]string{"x"}, 3}, {[]string{"y"}, 5}}},
	})
	want := `?- why.
g follows from {a}:
  g  (in every case of choose x, y)
  ├─ suppose x:
  │  └─ g  (by g :- s, x)
  │     ├─ [1] s  (by s :- a)
  │     │  └─ a  (assumed)
  │     └─ x  (supposed)
  └─ suppose y:
     └─ false  (by false :- s, y)
        ├─ s  (see [1] above)
        └─ y  (supposed)
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// Each step rests on the two before it, so the tree is both deep and, unshared, exponential.
func TestDeepProofStaysLinear(t *testing.T) {
	const depth = 100_000
	steps := []ProofStep{{Node: "a", By: ByAssumption}, {Node: "p", By: ByPremise}}
	for i := 2; i < depth; i++ {
		steps = append(steps, ProofStep{Node: fmt.Sprint("n", i), By: ByJustification, Statement: "j", From: []int{i - 1, i - 2}})
	}
	text := proofText(t, steps)
	if expanded := strings.Count(text, "(by j)"); expanded != depth-2 || len(text) > 300*depth {
		t.Errorf("%d steps are expanded in %d bytes; want each of %d once", expanded, len(text), depth-2)
	}
}

type fullDisk struct{}

var errFull = errors.New("full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestListingAndOutputStopEachOther(t *testing.T) {
	errListing := errors.New("listing failed")
	endless := func(yield func([]string, error) bool) {
		for yield([]string{"a"}, nil) {
		}
	}
	failing := func(yield func([]string, error) bool) { _ = yield([]string{"a"}, nil) && yield(nil, errListing) }
	result := func(sets iter.Seq2[[]string, error]) Result {
		return Result{Answers: []Answer{{Kind: "nogoods", Rows: []Row{{Count: big.NewInt(9), Sets: sets}}}}}
	}
	for _, write := range []func(Result, io.Writer) error{Result.WriteJSON, Result.WriteText} {
		if err := write(result(endless), fullDisk{}); !errors.Is(err, errFull) {
			t.Errorf("writing to a full disk gave %v", err)
		}
		var out strings.Builder
		if err := write(result(failing), &out); !errors.Is(err, errListing) || out.Len() > 0 {
			t.Errorf("a failing listing gave %v and %q", err, &out)
		}
	}
}
