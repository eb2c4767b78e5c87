package logic

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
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
	{"assume table, dynamic, mod, a- ++ .", "assume table\nassume dynamic\nassume (mod)\nassume (a- ++)"},
	{"assume div. '?-'(a,b,c) - b.", "assume (div)\n(?-(a,b,c)-b)"},
	{"a./* c */b:-/* c */a.", "a\nb :- a"},
	{"path(X,Z) :- path(Y,Z), link(X,Y).", "path(A,B) :- link(A,C), path(C,B)"},
	{"false :- val(W,A), val(W,B), A =\\= B.", `false :- C=\=B, val(A,B), val(A,C)`},
	{"assume ok(G), on :- gate(G, _Kind).", "assume ok(A) :- gate(A,_)\nassume on :- gate(_,_)"},
	{"oneof 0.9::up(X), 0.1::down(X) :- host(X).", "oneof 0.1::down(A), 0.9::up(A) :- host(A)"},
	{"h(V) :- V is U+1, f(U) = T, (p(T) ; q(T)), not r(V).", "h(A) :- A is C+1, f(C)=B, not(r(A)), (p(B);q(B))"},
	{"h :- p(X,Y), p(X,Z), p(X,Y).", "h :- p(_,_)"},
}

func TestRead(t *testing.T) {
	for _, c := range readings {
		if got := transcript(mustRead(t, c.text)); got != c.want {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", c.text, got, c.want)
		}
	}
}

func TestStepsEndAtQueries(t *testing.T) {
	script := mustRead(t, "a. b.\n?- nogoods.\n?- label(a).\n  é. retract a.\n")
	at := func(line, column int32) Position { return Position{"t.tms", line, column} }
	premise := func(name Atom) Statement { return Statement{Kind: Justify, Head: name} }
	want := []Step{
		{[]Change{{premise("a"), false, at(1, 1)}, {premise("b"), false, at(1, 4)}}, &Query{Atom("nogoods"), at(2, 1)}},
		{nil, &Query{&Compound{"label", []Term{Atom("a")}}, at(3, 1)}},
		{[]Change{{premise("é"), false, at(4, 3)}, {premise("a"), true, at(4, 6)}}, nil},
	}
	if !reflect.DeepEqual(script.Steps, want) {
		t.Errorf("got %+v\nwant %+v", script.Steps, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "% café\nassume café, 'Été'.\nx :- café.\n?- label(x).\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := mustRead(t, clean)
	for name, text := range map[string]string{
		"byte-order mark": "\uFEFF" + clean,
		"joined files":    clean + "\uFEFF",
		"CR LF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"decomposed":      norm.NFD.String(clean),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00A0"),
		"no last newline": strings.TrimSpace(clean),
	} {
		if got := mustRead(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestReadQuery(t *testing.T) {
	for _, text := range []string{"label(not a)", `?- label(\+ a).`, " ?-label(not(a)) ", "label(not a). % why"} {
		if query, err := ReadQuery("-q", text); err != nil || query.Term.String() != "label(not(a))" {
			t.Errorf("%s: got %v, %v", text, query.Term, err)
		}
	}
	for text, want := range map[string]string{
		"":               "-q:1:1: expected a term",
		"label(a":        `-q:1:6: this "(" is never closed`,
		"label a":        "-q:1:7: expected an operator",
		"nogoods. why":   "-q:1:10: expected nothing after the full stop",
		"label(caf\xe9)": "-q:1:10: byte 0xE9",
	} {
		if _, err := ReadQuery("-q", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestReadStatementTakesOneAssertion(t *testing.T) {
	for _, text := range []string{"", "assume a, b", "retract a", "?- nogoods", "a. b"} {
		if s, err := ReadStatement(text); err == nil {
			t.Errorf("%q was read as %s", text, s)
		}
	}
}

// FuzzRead checks that any input gives a placed error, or statements and queries that read back.
func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(c.text)
	}
	for _, c := range mistakes {
		f.Add(c.text)
	}
	for _, c := range printings {
		f.Add("n(" + c.text + ").")
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, err := Read("t.tms", []byte(text))
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Pos.Line == 0 || hasControl(fault.Message) {
				t.Fatalf("badly formed error %q", err)
			}
			return
		}
		for _, step := range script.Steps {
			for _, change := range step.Changes {
				checkReadsBack(t, change.Statement)
			}
			if step.Query != nil {
				checkTermReadsBack(t, step.Query.Term)
			}
		}
	})
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || 0x7F <= r && r < 0xA0 })
}

func checkReadsBack(t *testing.T, s Statement) {
	t.Helper()
	text := s.String()
	again, err := ReadStatement(text)
	if err != nil || again.String() != text || hasControl(text) {
		t.Fatalf("%.200q read back as %.200q, %v", text, again, err)
	}
	if !reflect.DeepEqual(again, s) {
		t.Fatalf("%.200q read back as %#v, not %#v", text, again, s)
	}
	if got := transcript(mustRead(t, text+".")); got != text {
		t.Fatalf("%.200q, in a script, read back as %.200q", text, got)
	}
}

// chains is a script in the shape of an everyday database.
func chains(n int) []byte {
	var text []byte
	for i := range n / 10 {
		text = fmt.Appendf(text, "assume s%d.\n", i)
	}
	for i := range n {
		text = fmt.Appendf(text, "b%d :- s%d, b%d.\n", i+1, i/10, i)
		if i%3 == 0 {
			text = fmt.Appendf(text, "b%d :- s%d, s%d.\n", i+1, i/10, i/11)
		}
	}
	return text
}

func BenchmarkRead(b *testing.B) {
	text := chains(100_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read("", text); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkStatement(b *testing.B) {
	const text = "b12345 :- b12344, s1234"
	s := mustRead(b, text+".").Steps[0].Changes[0].Statement
	b.Run("String", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_ = s.String()
		}
	})
	b.Run("Read", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := ReadStatement(text); err != nil {
				b.Fatal(err)
			}
		}
	})
}
