package formats

import (
	"fmt"
	"strings"
	"testing"
)

const (
	tree = `<opsa-mef><define-fault-tree name="t">
		<define-gate name="top"><basic-event name="e"/></define-gate>
		<define-gate name="Other"><basic-event name="e"/></define-gate>
	</define-fault-tree></opsa-mef>`
	data = `<opsa-mef><model-data><define-basic-event name="e">
		<div><system-mission-time/><int value="87600"/></div>
	</define-basic-event></model-data></opsa-mef>`
)

func source(name, text string) Source { return Source{name, []byte(text)} }

func TestLoad(t *testing.T) {
	for _, c := range []struct {
		name    string
		sources []Source
		queries []string
		want    string
	}{
		{"nothing", nil, nil, ""},
		{
			"a transaction crosses files",
			[]Source{source("a.tms", "a. ?- why(a). b."), source("empty", ""), source("-", "c. ?- why(c). d.")},
			[]string{"nogoods", "?- why(d)."},
			"[a] why(a) | [b c] why(c) | [d] nogoods | [] why(d)",
		},
		{
			"the XML files are one model",
			[]Source{source("tree.xml", tree), source("a.tms", "a."), source("DATA.XML", data)},
			nil,
			"[0.1::e top :- e 'Other' :- e a] label(top) | [] label('Other') | [] probability(top) | [] probability('Other')",
		},
		{
			"two formulas ask once",
			[]Source{source("a.cnf", "p cnf 0 0"), source("b.cnf", "p cnf 1 1\n1 0")},
			nil,
			"[assume v(1) assume not(v(1)) false :- not(v(1))] implicates",
		},
		{"queries replace the defaults", []Source{source("a.cnf", "p cnf 0 0")}, []string{"nogoods"}, "[] nogoods"},
	} {
		script, err := Load(c.sources, c.queries, Options{MissionTime: DefaultMissionTime})
		var steps []string
		for _, step := range script.Steps {
			var statements []fmt.Stringer
			for _, change := range step.Changes {
				statements = append(statements, change.Statement)
			}
			steps = append(steps, fmt.Sprint(statements, " ", step.Query.Term))
		}
		if got := strings.Join(steps, " | "); err != nil || got != c.want {
			t.Errorf("%s: %v\ngot  %s\nwant %s", c.name, err, got, c.want)
		}
	}
}

func TestLoadFails(t *testing.T) {
	for want, failing := range map[string]Source{
		"b.tms:1:2: missing full stop":     source("b.tms", "b"),
		"b.pl:1:1: c/0 has no clause":      source("b.pl", "b :- c."),
		"b.cnf:1:1: expected the header":   source("b.cnf", "1 0"),
		"b.xml:2:27: the basic-event e is": source("b.xml", tree),
		`-q:1:6: this "(" is never closed`: source("b.tms", "b."),
	} {
		queries := []string{"label(a)"}
		if strings.HasPrefix(want, queryFile) {
			queries = []string{"label(a"}
		}
		script, err := Load([]Source{source("a.tms", "a. ?- why(a)."), failing}, queries, Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want) || len(script.Steps) > 0 {
			t.Errorf("got %d steps and %v, want %s", len(script.Steps), err, want)
		}
	}
}

func TestLoadKeepsWarnings(t *testing.T) {
	script, err := Load([]Source{source("a.tms", "nogoods."), source("b.cnf", "p cnf 0 1\n1 0"), source("c.xml", data)}, nil, Options{})
	var files []string
	for _, warning := range script.Warnings {
		files = append(files, warning.Pos.File)
	}
	if got := strings.Join(files, " "); err != nil || got != "a.tms b.cnf c.xml" {
		t.Errorf("got %v, %v", script.Warnings, err)
	}
}
