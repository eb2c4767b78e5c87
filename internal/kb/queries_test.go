package kb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/formats"
	"github.com/tmsdb/tmsdb/logic"
)

// printedAnswer returns the answer to a query less the line that repeats it, or else the error.
func printedAnswer(t *testing.T, k *KB, query string, limit int) string {
	t.Helper()
	q, err := logic.ReadQuery("test", query)
	if err != nil {
		t.Fatal(err)
	}
	a, _, err := k.Ask(t.Context(), q, Options{Limit: limit})
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	if err := (answer.Result{Answers: []answer.Answer{a}}).WriteText(&out); err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(out.String(), "\n")
	return text
}

// expectAnswers checks that each query's answer, at a limit of 3, has the text.
func expectAnswers(t *testing.T, script string, want map[string]string) {
	t.Helper()
	k := New()
	write(t, k, script)
	for query, text := range want {
		if got := printedAnswer(t, k, query, 3); !strings.Contains(got, text) {
			t.Errorf("%s gave\n%s\nwant\n%s", query, got, text)
		}
	}
}

const stormyLinks = `0.9::link(a,b). 0.8::link(b,c). 0.5::link(a,c). 0.1::storm. assume spare.
	path(X,Y) :- link(X,Y).  path(X,Z) :- link(X,Y), path(Y,Z).
	false :- storm, link(_,c).  haunted :- path(a,c), ghost.  backup :- spare.`

func TestWrappers(t *testing.T) {
	expectAnswers(t, stormyLinks, map[string]string{
		"up_to(1, label(path(a,c)))":                         "1 minimal environment of at most 1 assumption (larger ones were not sought):\n  {link(a,c)}\n",
		"up_to(1, nogoods)":                                  "0 nogoods of at most 1 assumption",
		"up_to(1, implicates)":                               "0 prime implicates",
		"up_to(1, diagnoses)":                                "sought):\n  {storm}\n",
		"up_to(0, label(path(_,_)))":                         "No rows within those limits.",
		"likeliest(label(path(a,c)))":                        "likeliest first:\n  0.72        {link(a,b), link(b,c)}\n  0.5         {link(a,c)}\n",
		"likeliest(page(1, label(path(a,c))))":               "skipping 1:\n  0.5         {link(a,c)}\n",
		"likeliest(up_to(1, label(path(a,c))))":              "first:\n  0.5         {link(a,c)}\n",
		"likeliest(diagnoses(link(_,_), [storm,spare]))":     "  0.9         {link(a,c), link(b,c)}\n",
		"likeliest(label(backup))":                           "spare has no probability",
		"page(1, nogoods)":                                   "2 nogoods, skipping 1:\n  {link(b,c), storm}\n",
		"page(9223372036854775807, nogoods)":                 "2 nogoods, skipping 9,223,372,036,854,775,807.\n",
		"page(9223372036854775807, likeliest(label(storm)))": "1 minimal environment, skipping 9,",
		"page(1, context([link(_,_)]))":                      "Rows 2 to 4 of 6:\n  link(a,c)\n  link(b,c)\n  path(a,b)\n",
		"page(6, context([link(_,_)]))":                      "No rows within those limits.",
		"up_to(-1, nogoods)":                                 "write this query as up_to(K, Query)",
		"page(nogoods)":                                      "write this query as page(Offset, Query)",
		"up_to(1, up_to(2, nogoods))":                        "only one up_to",
		"up_to(2, interpretations)":                          "up_to does not apply to interpretations",
		"likeliest(nogoods)":                                 "only to label, diagnoses",
	})
}

func TestExplanations(t *testing.T) {
	expectAnswers(t, stormyLinks, map[string]string{
		"why(path(a,c), [link(a,b), link(b,c)])": "(by path(A,B) :- link(A,C), path(C,B) with A = a, B = c, C = b)",
		"why(false, [storm, link(b,c)])":         "{link(b,c), storm} is inconsistent:\n  false  (by false :- link(",
		"why(false, [storm])":                    "the environment is consistent",
		"why_not(path(a,c), [link(a,b)])":        "would with 2 minimal additions:\n  {link(a,c)}\n  {link(b,c)}\n",
		"why_not(path(a,c), [link(a,c)])":        "already holds",
		"why_not(path(a,c), [storm])":            "adding {link(a,b), link(b,c)} would derive it, but runs into the nogood {link(b,c), storm}",
		"why_not(path(a,c), [storm, link(a,c)])": "inconsistent",
		"why_not(haunted, [])":                   "it lacks ghost, which nothing assumes or concludes",
		"why_not(path(c,a), [])":                 "it lacks link(c,a), which nothing assumes or concludes  (for path(A,B) :- link(A,B))",
		"why_not(nonsense, [])":                  "unknown",
		"why_not(false, [])":                     "ask excluded",
		"importance(path(a,c), [not storm])":     "0.418605        0.45      0.8          0.883721   link(b,c)\n",
		"importance(path(a,_))":                  "one node at a time",
		"importance(nonsense)":                   "unknown",
		"measurements(path(a,_))":                "must exclude each other",
		"measurements(path(_,c))":                "has no variable there",
	})
}

func TestTheBestProbeOfThePolybox(t *testing.T) {
	expectAnswers(t, `times(m1,a,c,x). times(m2,b,d,y). times(m3,c,e,z). plus(a1,x,y,f). plus(a2,y,z,g).
		0.99::ok(C) :- times(C,_,_,_) ; plus(C,_,_,_).
		val(O,V) :- plus(C,I,J,O), ok(C), val(I,A), val(J,B), V is A+B.
		val(I,A) :- plus(C,I,J,O), ok(C), val(O,V), val(J,B), A is V-B.
		val(J,B) :- plus(C,I,J,O), ok(C), val(O,V), val(I,A), B is V-A.
		val(O,V) :- times(C,I,J,O), ok(C), val(I,A), val(J,B), V is A*B.
		false :- val(W,A), val(W,B), A =\= B.
		val(a,3). val(b,2). val(c,2). val(d,3). val(e,3). val(f,10). val(g,12).`, map[string]string{
		"measurements(val(_,_))":          "val(x,_) tells 0.9",
		"page(0, measurements(val(_,_)))": "of 10:\nval(x,_) tells",
		"likeliest(diagnoses)":            " {ok(a1)}\n  0.4",
	})
}

func TestBoundedFaultTrees(t *testing.T) {
	data := os.Getenv("TMSDB_DATA")
	if data == "" {
		t.Skip("TMSDB_DATA does not name the outside data")
	}
	for _, test := range []struct{ tree, query, want string }{
		{"edf9206", "up_to(20, label(r1))", " 385,825,320 "},
		{"nus9601", "up_to(5, label(r1))", " 12 "},
	} {
		text, err := os.ReadFile(filepath.Join(data, "fault-trees", test.tree+".xml"))
		if err != nil {
			t.Fatal(err)
		}
		script, err := formats.Load([]formats.Source{{Name: "tree.xml", Text: text}}, nil, formats.Options{})
		if err != nil {
			t.Fatal(err)
		}
		k := New()
		if _, err := k.Apply(script.Steps[0].Changes); err != nil {
			t.Fatal(err)
		}
		if got := printedAnswer(t, k, test.query, 0); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want%ssets", test.tree, got, test.want)
		}
	}
}
