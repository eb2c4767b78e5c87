package logic

import (
	"strings"
	"testing"
)

// transcript returns what a script asks for, one line for each change or query.
func transcript(script Script) string {
	var lines []string
	for _, step := range script.Steps {
		for _, change := range step.Changes {
			if change.Retract {
				lines = append(lines, "retract "+change.Statement.String())
			} else {
				lines = append(lines, change.Statement.String())
			}
		}
		if step.Query != nil {
			lines = append(lines, "?- "+step.Query.Term.String())
		}
	}
	return strings.Join(lines, "\n")
}

func mustRead(t testing.TB, text string) Script {
	t.Helper()
	script, err := Read("t.tms", []byte(text))
	if err != nil {
		t.Fatalf("reading %.200q: %v", text, err)
	}
	return script
}

// readings pins the stored form of statements: a change to a right-hand side breaks existing databases.
var readings = []struct{ text, want string }{
	{"", ""},
	{"% only\n/* comments */", ""},
	{"assume ok(pump), ok(valve).", "assume ok(pump)\nassume ok(valve)"},
	{"assume(a, b). assume (c, d).", "assume a\nassume b\nassume c\nassume d"},
	{"assume 0.1::a, b, not c.", "0.1::a\nassume b\nassume not(c)"},
	{"1/4::a. 1::b. -0.0::c. 1e-7:: -d.", "0.25::a\n1.0::b\n0.0::c\n1.0e-7:: -d"},
	{"on. false. 3. \"text\". 'Pump 1'.", "on\nfalse\n3\n\"text\"\n'Pump 1'"},
	{"flow :- on, ok(valve), ok(pump), on.", "flow :- ok(pump), ok(valve), on"},
	{"a <- c, (d, b), true.", "a :- b, c, d"},
	{"a :- true. b :- (true ; true).", "a\nb"},
	{`lit :- on, \+ cut, not cut, not(dim).`, "lit :- not(cut), not(dim), on"},
	{"a :- z, (d, c ; b ; (e ; b)).", "a :- (b;c,d;e), z"},
	{"a :- (c, b ; b, c), d.", "a :- b, c, d"},
	{"a :- 3 is 6/2, b \\= c.", `a :- 3 is 6/2, b\=c`},
	{"choose g, [f, d], [c, a, b], [g], [d, f, d].", "choose [a, b, c], [d, f], g"},
	{"choose(b, [not a, c]).", "choose [c, not(a)], b"},
	{"oneof red, green, blue, red.", "oneof blue, green, red"},
	{"oneof 0.8::y, 0.2::x.", "oneof 0.2::x, 0.8::y"},
	{"oneof(1/3::a, 1/3::b, 0.3333333::c).", "oneof 0.3333333333333333::a, 0.3333333333333333::b, 0.3333333::c"},
	{"assume a, b :- c. 0.5::d :- c. oneof(e, f) :- c.", "assume a :- c\nassume b :- c\n0.5::d :- c\noneof e, f :- c"},
	{"retract assume a, b.", "retract assume a\nretract assume b"},
	{"retract a. retract(b). retract 0.1::c.", "retract a\nretract b\nretract 0.1::c"},
	{"retract (a :- c, b). retract a :- b. retract((a :- b)).", "retract a :- b, c\nretract a :- b\nretract a :- b"},
	{"retract choose b, a. retract (oneof b, a).", "retract choose a, b\nretract oneof a, b"},
	{"a.\n?-holds(a, [\\+ b, X]).\nb.%", "a\n?- holds(a,[not(b),X])\nb"},
	{"assume table, dynamic, (mod), a- ++ .", "assume table\nassume dynamic\nassume (mod)\nassume (a- ++)"},
	{"a./* c */b:-/* c */a.", "a\nb :- a"},
}

func TestRead(t *testing.T) {
	for _, c := range readings {
		if got := transcript(mustRead(t, c.text)); got != c.want {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", c.text, got, c.want)
		}
	}
}
