package twin_test

import (
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/twin"
)

func TestProofCheckerFindsFlaws(t *testing.T) {
	var base twin.Base
	if _, err := base.Apply([]twin.Change{
		{Statement: twin.Statement{Kind: twin.Choose, Alternatives: twin.Disjunction{{"a"}, {"b"}}}},
		{Statement: twin.Statement{Kind: twin.Assume, Head: "c"}},
		{Statement: twin.Statement{Kind: twin.Justify, Head: "x", Body: []twin.Disjunction{{{"b"}}}}},
		{Statement: twin.Statement{Kind: twin.Justify, Head: twin.False, Body: []twin.Disjunction{{{"a"}}, {{"c"}}}}},
	}); err != nil {
		t.Fatal(err)
	}
	type proof = []answer.ProofStep
	for _, c := range []struct {
		want  string
		spoil func(proof)
	}{
		{"", func(proof) {}},
		{"not in the environment", func(p proof) { p[1].By = answer.ByAssumption }},
		{"supposed outside its case", func(p proof) { p[0].By = answer.BySupposition }},
		{"supposed outside its case", func(p proof) { p[5].Cases[0].Step = 4 }},
		{"not an earlier one", func(p proof) { p[4].From = []int{4} }},
		{"no surviving statement", func(p proof) { p[2].From = []int{1} }},
		{"no surviving statement", func(p proof) { p[4].Statement = "x :- a" }},
		{"no surviving statement", func(p proof) { p[3].By = answer.ByPremise }},
		{"do not make", func(p proof) { p[4].Statement = "x(A) :- b(A)" }},
		{"not the alternatives", func(p proof) { p[5].Cases = p[5].Cases[1:] }},
		{"proves [b]", func(p proof) { p[5].Cases[1].Step = 3 }},
		{"ends in [c]", func(p proof) { p[5] = p[0] }},
	} {
		p := proof{
			{Node: "c", By: answer.ByAssumption},
			{Node: "a", By: answer.BySupposition},
			{Node: "false", By: answer.ByJustification, Statement: "false :- a, c", From: []int{1, 0}},
			{Node: "b", By: answer.BySupposition},
			{Node: "x", By: answer.ByJustification, Statement: "x :- b", From: []int{3}},
			{Node: "x", By: answer.ByCases, Statement: "choose a, b", Cases: []answer.Case{
				{Suppose: []string{"a"}, Step: 2}, {Suppose: []string{"b"}, Step: 4},
			}},
		}
		c.spoil(p)
		err := base.Model(maxAssumptions).CheckProof("x", []string{"c"}, p, cites)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
