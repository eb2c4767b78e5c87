package dimacs

import (
	"fmt"
	"strings"
	"testing"
)

func read(text string) (statements, warnings string, err error) {
	changes, remarks, err := Read("f.cnf", []byte(text))
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.Statement.String())
	}
	return strings.Join(lines, ". "), fmt.Sprint(remarks), err
}

const (
	assumptions = "assume v(1). assume not(v(1)). assume v(2). assume not(v(2)). "
	formula     = assumptions + "false :- not(v(1)), v(2). false :- not(v(2))"
)

func TestLayouts(t *testing.T) {
	for name, text := range map[string]string{
		"clean":             "p cnf 2 2\n1 -2 0\n2 0\n",
		"comments":          "c one\nc\ncomment 3 0\np cnf 2 2\nc 1 0\n1\n  c inside\n-2 0 c after\n2 0\nc end",
		"across lines":      "p cnf 2 2\n1\n-2\n0 2\n0",
		"SATLIB":            "p cnf 2  2 \n 1 -2 0\n2 0\n%\n0\n\n",
		"Windows":           "\uFEFFc x\r\np cnf 2 2\r\n1 -2 0\r\n2 0\r\n",
		"old Macintosh":     "c x\rp cnf 2 2\r1 -2 0\r2 0\r",
		"no last zero":      "p\tcnf\t2\t2\n+1\t-2\t0\n2\n",
		"repeated literals": "p cnf 2 2\n-2 1 -2 0\n2 2 0\n",
	} {
		if got, warnings, err := read(text); got != formula || warnings != "[]" || err != nil {
			t.Errorf("%s: got %s, %s, %v", name, got, warnings, err)
		}
	}
}

func TestEmptyClause(t *testing.T) {
	if got, _, err := read("p cnf 2 1\n0\n"); got != assumptions+"false" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFileLargerThanItsHeader(t *testing.T) {
	got, warnings, err := read("c\np cnf 1 1\n1 -2 0\n2 0\n")
	want := "[f.cnf:2:1: the header declares 1 clauses, but the file has 2 f.cnf:2:1: the header declares 1 variables, but the file uses variable 2]"
	if got != formula || warnings != want || err != nil {
		t.Errorf("got %s, %s, %v", got, warnings, err)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "1:1: expected the header",
		"c x\n1 2 0\n":               "2:1: expected the header",
		"p cnf 2\n1 2 0\n":           "1:1: expected the header",
		"p cnf -2 1\n":               "1:1: expected the header",
		"p cnf 2 1 2\n1 0\n":         "1:1: expected the header",
		"p wcnf 2 1 9\n9 1 0\n":      `1:1: the format "wcnf" is not supported`,
		"p cnf 2 2\n1 2 0\n":         "1:1: the header declares 2 clauses, but the file has 1",
		"p cnf 2 1\n1 2 0\n0\n":      "3:1: this 0 is an empty clause",
		"p cnf 2 1\n1, 2 0\n":        `2:1: expected a literal or the 0 that ends a clause, found "1,"`,
		"p cnf 2 1\n1 \x1b 0\n":      `2:3: expected a literal or the 0 that ends a clause, found "\x1b"`,
		"p cnf 2 1\n1 0\np cnf 1 1":  "3:1: expected a literal",
		"p cnf 2 1\n1 0\n% x\n2 0":   `3:3: found "x" after the "%"`,
		"p cnf 2000000000 0\n":       "1:1: variable 2000000000 is past the limit",
		"p cnf 1 1\n-2000000000 0\n": "2:1: variable 2000000000 is past the limit",
	} {
		if _, _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), "f.cnf:"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
