package openpsa

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/tmsdb/tmsdb/logic"
)

// tag writes an element. Its opening may have attributes.
func tag(opening string, children ...string) string {
	name, _, _ := strings.Cut(opening, " ")
	return "<" + opening + ">" + strings.Join(children, "") + "</" + name + ">"
}

func named(name, value string, children ...string) string {
	return tag(fmt.Sprintf("%s name='%s'", name, value), children...)
}

func event(name string) string { return named("event", name) }

func defineGate(name string, formula ...string) string { return named("define-gate", name, formula...) }

func defineBasic(name string, expression ...string) string {
	return named("define-basic-event", name, expression...)
}

// inTree puts each definition on a line of its own, from line 2 on.
func inTree(definitions ...string) string {
	return tag("opsa-mef", named("define-fault-tree", "t", "\n"+strings.Join(definitions, "\n")))
}

func read(text string) (Model, error) { return Read([]File{{"m.xml", []byte(text)}}, 8760) }

func mustRead(t *testing.T, text string) Model {
	t.Helper()
	model, err := read(text)
	if err != nil {
		t.Fatalf("%.300s: %v", text, err)
	}
	return model
}

func statements(m Model) []string {
	var texts []string
	for _, change := range m.Changes {
		texts = append(texts, change.Statement.String())
	}
	slices.Sort(texts)
	return texts
}

func checkStatements(t *testing.T, m Model, want string) {
	t.Helper()
	if got := strings.Join(statements(m), ". "); got != want || m.Warnings != nil {
		t.Errorf("warnings %v\ngot  %s\nwant %s", m.Warnings, got, want)
	}
}

func TestStatements(t *testing.T) {
	checkStatements(t, mustRead(t, inTree(
		defineGate("Top", tag("label", "a <b>note</b>"), tag("or", tag("and", event("a"), event("on")), tag("not", event("g")))),
		defineGate("g", tag("and", event("a"), tag("or", event("b"), event("off")))),
		defineBasic("a", tag("attributes", named("attribute", "x")), tag("float value='0.25'")),
		defineBasic("b"),
		named("define-house-event", "on", tag("constant value='true'")),
		named("define-house-event", "off"),
	)), "'$aux'(g,1) :- b. '$aux'(g,1) :- off. "+
		"'$aux'(not(g)) :- '$aux'(not(off)), not(b). '$aux'(not(g)) :- not(a). '$aux'(not(off)). "+
		"'Top' :- '$aux'(not(g)). 'Top' :- a, on. 0.25::a. assume b. g :- '$aux'(g,1), a. off :- fail. on")
}

func TestPrivateNames(t *testing.T) {
	checkStatements(t, mustRead(t, inTree(
		defineGate("g", tag("and", event("e"), event("c.g"), event("t.c.d.e"), event("shown"))),
		defineBasic("e"),
		tag("define-component name='c' role='private'",
			defineGate("g", tag("and", event("e"), event("t.e"))),
			defineBasic("e"),
			tag("define-basic-event name='shown' role='public'"),
			named("define-component", "d", defineBasic("e"))),
	)), "'t.c.g' :- 't.c.e', e. assume 't.c.d.e'. assume 't.c.e'. assume e. assume shown. g :- 't.c.d.e', 't.c.g', e, shown")
}

func TestEachTreeHasItsTops(t *testing.T) {
	model := mustRead(t, tag("opsa-mef",
		named("define-fault-tree", "t", defineGate("inner", event("e")), defineGate("first", event("inner")), defineBasic("e")),
		named("define-fault-tree", "u", defineGate("second", event("first")))))
	if len(model.Tops) != 2 || model.Tops[0].Node != logic.Atom("first") || model.Tops[1].Node != logic.Atom("second") {
		t.Errorf("got %v", model.Tops)
	}
}

func TestEncodings(t *testing.T) {
	model := inTree(defineGate("g", event("café")), defineBasic("café"))
	encode := func(e encoding.Encoding, name string) string {
		text, err := e.NewEncoder().String(`<?xml version="1.0" encoding="` + name + `"?>` + "\r\n<!DOCTYPE opsa-mef>" + model)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for _, text := range []string{
		strings.Replace(model, "café", norm.NFD.String("café"), 1),
		strings.Replace(model, "café", " caf&#233; ", 1),
		encode(unicode.UTF8, "UTF-8"),
		encode(unicode.UTF8BOM, "utf-8"),
		encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"),
		encode(charmap.ISO8859_1, "ISO-8859-1"),
	} {
		checkStatements(t, mustRead(t, text), "assume café. g :- café")
	}
}

func TestMistakes(t *testing.T) {
	e := defineBasic("e")
	formula := func(f string) string { return inTree(defineGate("g", "\n"+f), e) }
	cases := map[string]string{
		"":                                       "1:1: this is not an Open-PSA model",
		"<scram/>":                               "1:1: this is not an Open-PSA model: its root is <scram>",
		"<opsa-mef/><opsa-mef/>":                 "1:12: malformed XML: a file has only one root",
		"<opsa-mef>\n<model-data>":               "2:1: malformed XML: this <model-data> is never closed",
		"<opsa-mef>\n</model-data>":              "2:1: malformed XML: the <opsa-mef> of line 1 is closed by </model-data>",
		"</opsa-mef>":                            "1:1: malformed XML: </opsa-mef> closes nothing",
		"<opsa-mef name=x/>":                     "1:17: malformed XML",
		"<opsa-mef a='1' b='' a='2'/>":           "1:1: malformed XML: <opsa-mef> has the same attribute twice",
		"<opsa-mef>\xe9":                         "1:11: byte 0xE9",
		"<?xml version='1.0' encoding='no'?>":    `1:1: cannot read the file in its declared encoding, "no"`,
		"<?xml version='1' encoding='utf-16'?":   `1:1: cannot read the file in its declared encoding, "utf-16"`,
		strings.Repeat("<opsa-mef>", 2*MaxDepth): "1:100001: elements nest more deeply",

		inTree(tag("xi:include")):                             "2:1: unexpected element <xi:include>",
		inTree(defineBasic("é", " 0.1")):                      `2:31: unexpected text "0.1"`,
		inTree(tag("define-gate")):                            "2:1: <define-gate> needs a name",
		inTree(defineBasic(strings.Repeat("a", MaxPath))):     "2:1: this name, with its path, is longer",
		inTree(tag("define-gate name='g' role='secret'")):     "2:1: a role is",
		inTree(e, defineGate("e", event("e"))):                "3:1: e is defined twice; the first is at m.xml:2:1",
		inTree(e, tag("define-gate name='e' role='private'")): "3:1: 't.e' is defined twice",
		inTree(defineBasic("false")):                          "2:1: false is a reserved word",
		inTree(defineGate("g")):                               "2:1: <define-gate> has 0 elements inside it, but takes 1",
		inTree(named("define-house-event", "h", "\n<or/>")):   "3:1: a house event takes a <constant>",
		inTree(defineGate("a", event("b")), defineGate("b", event("c")), defineGate("c", event("b"))): "3:1: these gates form a cycle: b -> c -> b",

		formula(event("g")):                                                  "2:1: these gates form a cycle: g -> g",
		formula(event("E")):                                                  "3:1: the event 'E' is not defined",
		formula(named("gate", "e")):                                          "3:1: e is used as a gate, but is defined as a basic-event",
		formula(tag("event name='e' type='parameter'")):                      `3:1: "parameter" is not a type of event`,
		formula(tag("pand", event("e"))):                                     "3:1: unexpected element <pand>",
		formula(tag("or")):                                                   "3:1: <or> needs at least one element",
		formula(tag("not", event("e"), event("e"))):                          "3:1: <not> has 2 elements",
		formula(tag("constant value='yes'")):                                 `3:1: the value of <constant> must be`,
		formula(tag("atleast min='2'", event("e"))):                          "3:1: <atleast> needs a min from 0 to 1",
		formula(tag("cardinality min='1' max='0'", event("e"))):              "3:1: <cardinality> needs a max",
		formula(tag("atleast min='1500'", strings.Repeat(event("e"), 3000))): "2:1: counting 1500 of 3000 inputs",
	}
	for name, construct := range unsupported {
		cases[inTree(tag(name))] = "2:1: " + construct + " (<" + name + ">) are not supported"
	}
	for text, want := range cases {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), "m.xml:"+want) {
			t.Errorf("%.200s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestLongChainOfGates(t *testing.T) {
	const n = 30_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	definitions := []string{defineBasic(fmt.Sprint("g", n)), defineGate("top", tag("not", event("g0")))}
	for i := range n {
		definitions = append(definitions, defineGate(fmt.Sprint("g", i), event(fmt.Sprint("g", i+1))))
	}
	if got := len(mustRead(t, inTree(definitions...)).Changes); got != 2*n+2 {
		t.Errorf("got %d statements", got)
	}
}

func BenchmarkRead(b *testing.B) {
	folder := os.Getenv("TMSDB_DATA")
	if folder == "" {
		b.Skip("TMSDB_DATA is not set")
	}
	text, err := os.ReadFile(filepath.Join(folder, "fault-trees", "das9701.xml"))
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Read([]File{{Text: text}}, 8760); err != nil {
			b.Fatal(err)
		}
	}
}
