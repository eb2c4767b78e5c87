package logic

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"
)

// numbered joins n copies of format, with each # replaced by the copy's number.
func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, separator)
}

func nested(n int, before, inner, after string) string {
	return strings.Repeat(before, n) + inner + strings.Repeat(after, n)
}

func TestLongStatementsNeedNoDeepStack(t *testing.T) {
	const n = 100_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	members := numbered(n, "a#", ", ")
	for _, c := range []struct {
		text                  string
		changes, conjunctions int
	}{
		{"h :- " + members, 1, 1},
		{"h :- x, (" + numbered(n, "a#", ";") + ")", 1, n},
		{"assume " + members, n, 1},
		{"choose " + members, 1, 1},
		{"choose x, [" + members + "]", 1, 1},
		{"oneof " + numbered(n, "0.00001::a#", ", "), 1, 1},
		{"h([" + members + "]) :- [" + members + "] == [" + members + "]", 1, 1},
		{"h(X) :- p([" + members + "|X])", 1, 0},
	} {
		changes := mustRead(t, c.text+".").Steps[0].Changes
		s := changes[0].Statement
		var conjunctions [][]Term
		var err error
		if s.Ground() {
			conjunctions, err = s.Conjunctions()
		}
		if len(changes) != c.changes || len(conjunctions) != c.conjunctions || err != nil {
			t.Errorf("%.40s: %d changes, %d conjunctions, %v", c.text, len(changes), len(conjunctions), err)
		}
		if again, err := ReadStatement(s.String()); err != nil || again.String() != s.String() {
			t.Errorf("%.40s does not read back: %v", c.text, err)
		}
	}
}

func TestStatementsAtTheLimits(t *testing.T) {
	for _, text := range []string{
		nested(MaxDepth, "s(", "0", ")"),
		nested(MaxDepth, "-(", "a", ",b)"),
		nested(MaxDepth, "-(a,", "b", ")"),
		"h :- " + nested(MaxBranchDepth, "a, (b ; ", "c", ")"),
		"h :- 0 < 2**8191",
		"h :- " + numbered(10, "p(X#), q(X#)", ", "),
		"h(X0) :- " + numbered(40, "p#(X#, Y), q(X#)", ", "),
	} {
		checkReadsBack(t, readRule(t, text))
	}
}

func TestStatementsPastTheLimits(t *testing.T) {
	for _, text := range []string{
		nested(MaxDepth+1, "s(", "0", ")"),
		nested(1_000_000, "(", "a", ")"),
		nested(1_000_000, "[", "a", "]"),
		nested(1_000_000, "- ", "a", ""),
		nested(1_000_000, "", "1", "+1"),
		"f(" + strings.Repeat("1,", MaxTerms) + "1)",
		"'" + strings.Repeat("a", MaxStatement) + "'",
		"h :- " + nested(MaxBranchDepth+1, "a, (b ; ", "c", ")"),
		"h :- " + numbered(2000, "(a# ; b#)", ", "),
		"h(X) :- p(X), " + numbered(30, "(a# ; b#)", ", "),
		"h :- 1 < 1/0, 1 is 9**(9**9)",
		"h :- 1 is 1 << 99999999999",
		"9^9^9::a",
		strings.Repeat("9", 1_000_000),
		"assume " + numbered(10_000, "a#", ", ") + " :- " + numbered(10_000, "b#", ", "),
		"h :- " + numbered(200, "p(X#), q(X#)", ", "),
	} {
		if _, err := Read("", []byte(text+".")); err == nil || !strings.Contains(err.Error(), "the limit") {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
	if _, err := Read("", make([]byte, MaxInput+1)); err == nil || !strings.Contains(err.Error(), "the limit") {
		t.Errorf("a file that is too large: got %v", err)
	}
}
