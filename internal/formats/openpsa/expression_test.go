package openpsa

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const missionTime = "<system-mission-time/>"

// call writes an operation on numbers and other expressions.
func call(name string, arguments ...any) string {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		if texts[i] = fmt.Sprint(argument); !strings.HasPrefix(texts[i], "<") {
			texts[i] = tag("float value='" + texts[i] + "'")
		}
	}
	return tag(name, texts...)
}

// withExpression puts the expression at the start of line 4.
func withExpression(expression string, parameters ...string) string {
	return inTree(defineGate("g", event("e")), defineBasic("e", "\n"+expression), strings.Join(parameters, "\n"))
}

func TestExpressionsAgreeWithSCRAM(t *testing.T) {
	if _, err := exec.LookPath("scram"); err != nil {
		t.Skip("scram is not installed")
	}
	expressions := []string{
		call("exponential", 1e-5, missionTime), call("exponential", named("parameter", "rate"), 100),
		call("GLM", 0.1, 1e-3, 1e-2, 100), call("Weibull", 1000, 2, 100, 600), call("Weibull", 1000, 2, 700, 600),
		call("uniform-deviate", 0.1, 0.3), call("normal-deviate", 0.1, 0.01), call("gamma-deviate", 2, 0.01), call("beta-deviate", 2, 30),
		call("lognormal-deviate", 0.01, 3, 0.95), call("lognormal-deviate", -5, 0.5),
		call("histogram", 0, call("bin", 0.1, 3), call("bin", 0.5, 1)),
		call("div", tag("int value='1'"), call("pi"), 2), call("neg", -0.3), call("div", call("mod", 8.9, 3.9), 10),
		call("ite", tag("bool value='false'"), 0.1, 0.2), call("switch", call("case", 0, 0.1), call("case", 1, 0.2), 0.3), call("switch", 0.3),
	}
	for name := range strings.FieldsSeq("abs ceil floor sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh not") {
		expressions = append(expressions, call("add", 0.5, call("div", call(name, 0.4), 10)))
	}
	for name := range strings.FieldsSeq("add sub mul div pow min max mean and or eq df lt gt leq geq") {
		for _, x := range []float64{0, 0.3, 0.7} {
			expressions = append(expressions, call("add", 0.5, call("div", call(name, x, 0.3), 10)))
		}
	}
	for _, time := range []float64{20, 30, 130, 430, 475} {
		expressions = append(expressions, call("periodic-test", 1e-3, 100, 30, time),
			call("periodic-test", 1e-3, 0.05, 100, 30, time), call("periodic-test", 1e-3, 1e-3, 100, 30, time), call("periodic-test", 1e-2, 1e-3, 100, 30, time))
	}
	definitions := []string{named("define-parameter", "rate", call("mul", 2, 1e-4))}
	for i, expression := range expressions {
		definitions = append(definitions, defineGate(fmt.Sprint("g", i), event(fmt.Sprint("e", i))), defineBasic(fmt.Sprint("e", i), expression))
	}
	want := askSCRAM(t, inTree(definitions...))
	for i, change := range mustRead(t, inTree(definitions...)).Changes[:len(expressions)] {
		got := change.Statement.Probabilities[0]
		if p, ok := want[fmt.Sprint("g", i)]; !ok || math.Abs(got-p) > 1e-5*p {
			t.Errorf("%s is %g; SCRAM says %g", expressions[i], got, p)
		}
	}
}

// askSCRAM returns the probability of each top gate.
func askSCRAM(t *testing.T, model string) map[string]float64 {
	t.Helper()
	file := filepath.Join(t.TempDir(), "m.xml")
	if err := os.WriteFile(file, []byte(model), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := exec.CommandContext(t.Context(), "scram", "--probability", "1", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, report)
	}
	probabilities := map[string]float64{}
	for _, match := range regexp.MustCompile(`<sum-of-products name="(\w+)"[^>]* probability="([^"]+)"`).FindAllStringSubmatch(string(report), -1) {
		if probabilities[match[1]], err = strconv.ParseFloat(match[2], 64); err != nil {
			t.Fatal(err)
		}
	}
	return probabilities
}

func TestExpressionWarnings(t *testing.T) {
	rate := tag("define-parameter name='rate' unit='years-1'", call("neg", 0))
	for _, c := range []struct{ expression, statement, warning string }{
		{call("add", 0.1, named("extern-function", "f")), "assume e", "4:33: e has no probability, because the expression <extern-function> is not supported"},
		{call("periodic-test", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), "assume e", "4:1: e has no probability, because <periodic-test> with 11 arguments is not supported"},
		{call("exponential", named("parameter", "rate"), missionTime), "0.0::e", "3:1: the probability of e mixes units of time"},
	} {
		model := mustRead(t, withExpression(c.expression, rate))
		if got := statements(model)[0]; got != c.statement || len(model.Warnings) != 1 || !strings.HasPrefix(model.Warnings[0].Error(), "m.xml:"+c.warning) {
			t.Errorf("%s: got %s, %v", c.expression, got, model.Warnings)
		}
	}
}

func TestExpressionMistakes(t *testing.T) {
	parameters := []string{named("define-parameter", "loop", "\n"+named("parameter", "loop"))}
	for i := range MaxDepth {
		parameters = append(parameters, named("define-parameter", fmt.Sprint("p", i), named("parameter", fmt.Sprint("p", i+1))))
	}
	for expression, want := range map[string]string{
		call("add", 1, 1):                         "3:1: the probability of e must be between 0 and 1, but is 2",
		tag("float value='0,5'"):                  `4:1: the value of <float> must be a number`,
		tag("float value='NaN'"):                  `4:1: the value of <float> must be a number`,
		tag("int value='0.5'"):                    "4:1: the value of <int> must be a whole number",
		call("div", 1, 0):                         "4:1: <div> is undefined for the arguments [1 0]",
		call("exponential", -1, -1):               "4:1: <exponential> is undefined",
		call("periodic-test", 1, 0, 0, 1):         "4:1: <periodic-test> is undefined",
		call("exponential", 1):                    "4:1: <exponential> has 1 elements inside it, but takes 2",
		call("switch", call("case", 1, 1)):        "4:9: <switch> takes one plain expression",
		call("histogram"):                         "4:1: <histogram> needs at least one",
		tag("system-mission-time unit='years'"):   `4:1: this <system-mission-time> expects the unit "years"`,
		tag("parameter name='loop' unit='hours'"): `4:1: this <parameter> expects the unit "hours"`,
		named("parameter", "missing"):             "4:1: the parameter missing is not defined",
		named("parameter", "loop"):                "6:1: the parameter loop is defined by a cycle",
		named("parameter", "p0"):                  "10006:32: expressions and parameters nest more deeply",
	} {
		used := parameters[:1]
		if strings.Contains(expression, "p0") {
			used = parameters
		}
		if _, err := read(withExpression(expression, used...)); err == nil || !strings.HasPrefix(err.Error(), "m.xml:"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", expression, err, want)
		}
	}
}

func TestMissionTimeMustBeHours(t *testing.T) {
	for _, hours := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := Read(nil, hours); err == nil {
			t.Errorf("accepted %v", hours)
		}
	}
}
