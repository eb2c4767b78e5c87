package answer

import (
	"io"
	"math/big"
	"testing"
)

func TestParseFormat(t *testing.T) {
	for _, want := range []Format{Text, JSON, DOT, Mermaid} {
		if got, err := ParseFormat(want.String()); got != want || err != nil {
			t.Errorf("%v reads back as %v, %v", want, got, err)
		}
	}
	if _, err := ParseFormat("svg"); err == nil {
		t.Error("svg was accepted")
	}
}

func TestGraphsKeepTextAsText(t *testing.T) {
	const odd = `'"<b>&\\%%{x}'`
	result := Result{Answers: []Answer{
		{Query: "why(g)", Kind: "why", Rows: []Row{{Node: "g", Proof: []ProofStep{
			{Node: odd, By: BySupposition},
			{Node: "g", By: ByJustification, Statement: "g :- p(A)", Bindings: map[string]string{"A": "1"}, From: []int{0}},
			{Node: "g", By: ByCases, Statement: "choose x", Cases: []Case{{[]string{"x"}, 1}}},
		}}}},
		{Query: "nogoods", Kind: "nogoods", Rows: []Row{{Count: big.NewInt(1), Sets: listing([]string{odd})}}},
	}}
	for format, want := range map[Format]string{DOT: `digraph proofs {
  rankdir=BT;
  node [shape=box];
  subgraph cluster_1 {
    label="g follows from no assumptions";
    p1s0 [label="'\"<b>&amp;\\\\%%{x}'\nsupposed", style=rounded];
    p1s1 [label="g\nby g :- p(A) with A = 1"];
    p1s0 -> p1s1;
    p1s2 [label="g\nin every case of choose x"];
    p1s1 -> p1s2 [label="suppose x", style=dashed];
  }
  // ?- nogoods.
  // 1 nogood:
  //   {'"<b>&\\%%{x}'}
}
`, Mermaid: `flowchart BT
  subgraph proof1 ["g follows from no assumptions"]
    direction BT
    p1s0(["'#34;#60;b#62;#38;#92;#92;#37;#37;{x}'<br/>supposed"])
    p1s1["g<br/>by g #58;- p(A) with A = 1"]
    p1s0 --> p1s1
    p1s2["g<br/>in every case of choose x"]
    p1s1 -.->|"suppose x"| p1s2
  end
  %% ?- nogoods.
  %% 1 nogood:
  %%   {'"<b>&\\%% {x}'}
`} {
		if got := render(t, func(w io.Writer) error { return result.Write(w, format) }); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestAnalysesInJSON(t *testing.T) {
	for want, row := range map[string]Row{
		`"up_to":0,"offset":2,"count":"3","sets":[["a"]],"probabilities":[0.5]`: {
			UpTo: new(0), Offset: 2, Count: big.NewInt(3), Sets: listing([]string{"a"}), Probabilities: []float64{0.5},
		},
		`"node":"v(_)","offset":0,"total":4,"score":1,"outcomes":[{"node":"v(1)","probability":0.5}],"unpredicted":0`: {
			Node: "v(_)", Total: 4, Measurement: &Measurement{Score: 1, Outcomes: []Outcome{{"v(1)", 0.5}}},
		},
		`"probability":0.1,"posterior":0.2,"birnbaum":0.3,"fussell_vesely":0.4`: {Importance: &Importance{0.1, 0.2, 0.3, 0.4}},
		`"blocked":[{"add":["a"],"nogood":["a","b"]}],"more_blocked":true,"lacks":[{"node":"x","undefined":true}]`: {
			Blocked: []Blocked{{[]string{"a"}, []string{"a", "b"}}}, MoreBlocked: true, Lacks: []Lack{{Node: "x", Undefined: true}},
		},
	} {
		want = `{"revision":0,"warnings":[],"answers":[{"query":"","rows":[{` + want + "}]}]}\n"
		if got := render(t, Result{Answers: []Answer{{Rows: []Row{row}}}}.WriteJSON); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}
