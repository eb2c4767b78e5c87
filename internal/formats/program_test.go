package formats

import (
	"fmt"
	"strings"
	"testing"
)

func TestAProgramIsGroundForAllThatIsAsked(t *testing.T) {
	sources := []Source{source("a.pl", "b(X) :- h(X). evidence(h(0))."), source("s.tms", "?- probability(b(1), [not h(3)])."), source("B.PL", "0.5::h(_).")}
	for transient, wantWarnings := range map[bool]int{true: 1, false: 3} {
		script, err := Load(sources, []string{"probability(b(2))"}, Options{Transient: transient})
		if err != nil || len(script.Warnings) != wantWarnings || !strings.Contains(script.Warnings[wantWarnings-1].Message, "evidence") {
			t.Fatal(script.Warnings, err)
		}
		var heads []fmt.Stringer
		for _, change := range script.Steps[0].Changes {
			if len(change.Statement.Body) > 0 {
				heads = append(heads, change.Statement.Head)
			}
		}
		if got := fmt.Sprint(heads); got != "[h(0) h(2) b(2) h(1) b(1) h(3)]" {
			t.Error(got)
		}
	}
}

func TestAScriptCannotChangeWhatAProgramCountedOn(t *testing.T) {
	program := source("a.pl", "n(1). m(X) :- n(Y), X is Y+1. 0.5::u(1). 0.5::v(X) :- u(X), k(X). k(1).")
	for script, refused := range map[string]bool{"n(2).": true, "retract m(2).": true, "u(2).": true, "k(2).": false, "w :- m(2).": false} {
		if _, err := Load([]Source{program, source("s.tms", script)}, nil, Options{}); (err != nil) != refused {
			t.Errorf("%s: %v", script, err)
		}
	}
}
