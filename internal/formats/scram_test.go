package formats

import (
	"encoding/xml"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/logic"
)

// scramModels is where Debian's scram package puts its examples.
const scramModels = "/usr/share/scram/input"

// companions lists the files that make a model only together. Any other file is tried alone.
var companions = map[string][]string{
	"Baobab/baobab1.xml":  {"Baobab/baobab1-basic-events.xml"},
	"Baobab/baobab2.xml":  {"Baobab/baobab2-basic-events.xml"},
	"Chinese/chinese.xml": {"Chinese/chinese-basic-events.xml", "Chinese/high-prob.xml", "Chinese/mcs_prob.xml", "Chinese/mixed_mcs_prob.xml"},
}

// A result is what is known of one top gate.
type result struct {
	sets        []string // each with its literals in order
	probability float64
}

func TestSCRAMsModelsAgreeOrAreRefused(t *testing.T) {
	shallow, _ := filepath.Glob(filepath.Join(scramModels, "*", "*.xml"))
	deep, _ := filepath.Glob(filepath.Join(scramModels, "*", "*", "*.xml"))
	if _, err := exec.LookPath("scram"); err != nil || shallow == nil {
		t.Skip("scram is not installed with its examples")
	}
	agreed := 0
	for _, file := range append(shallow, deep...) {
		name := strings.TrimPrefix(file, scramModels+"/")
		if strings.HasPrefix(name, "CEA9601/") { // too slow
			continue
		}
		models := [][]string{{file}}
		if companions[name] != nil {
			models = nil
			for _, other := range companions[name] {
				models = append(models, []string{file, filepath.Join(scramModels, other)})
			}
		}
		for _, files := range models {
			agreed += compareWithSCRAM(t, files)
		}
	}
	if agreed < 14 {
		t.Errorf("only %d top gates were compared", agreed)
	}
}

func TestNegationGivesSCRAMsPrimeImplicants(t *testing.T) {
	if _, err := exec.LookPath("scram"); err != nil {
		t.Skip("scram is not installed")
	}
	if tops := compareWithSCRAM(t, []string{filepath.Join("testdata", "negation.xml")}); tops != 3 {
		t.Errorf("%d top gates were compared", tops)
	}
}

// compareWithSCRAM returns how many top gates it compared.
func compareWithSCRAM(t *testing.T, files []string) int {
	t.Helper()
	var sources []Source
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, Source{file, text})
	}
	script, err := Load(sources, nil, Options{MissionTime: DefaultMissionTime})
	if err != nil {
		if message := err.Error(); !strings.Contains(message, "are not supported") && !strings.Contains(message, "not an Open-PSA model") {
			t.Errorf("refused, but not by name: %v", err)
		}
		return 0
	}
	ours, theirs := solve(t, script), askSCRAM(t, files)
	if len(ours) != len(theirs) {
		t.Errorf("%s: %d top gates; SCRAM has %d", files, len(ours), len(theirs))
	}
	for top, want := range theirs {
		got := ours[top]
		if !slices.Equal(got.sets, want.sets) || math.Abs(got.probability-want.probability) > 1e-5*want.probability {
			t.Errorf("%s: %s has %d sets and probability %g; SCRAM has %d and %g", files, top, len(got.sets), got.probability, len(want.sets), want.probability)
		}
	}
	return len(theirs)
}

func solve(t *testing.T, script logic.Script) map[string]result {
	t.Helper()
	base, results := kb.New(), map[string]result{}
	for _, step := range script.Steps {
		if commit, err := base.Apply(step.Changes); err != nil || len(commit.Warnings) > 0 {
			t.Fatal(commit.Warnings, err)
		}
		if step.Query == nil {
			continue
		}
		reply, _, err := base.Ask(t.Context(), *step.Query, kb.Options{Limit: answer.All})
		if err != nil {
			t.Fatal(err)
		}
		row := reply.Rows[0]
		r := results[row.Node]
		if row.Probability != nil {
			r.probability = *row.Probability
		} else {
			for set, err := range row.Sets {
				if err != nil {
					t.Fatal(err)
				}
				r.sets = append(r.sets, setText(set))
			}
			slices.Sort(r.sets)
		}
		results[row.Node] = r
	}
	return results
}

func setText(literals []string) string {
	return strings.Join(slices.Sorted(slices.Values(literals)), " ")
}

func askSCRAM(t *testing.T, files []string) map[string]result {
	t.Helper()
	options := []string{"--prime-implicants", "--probability", "1", "--limit-order", "1000", "--no-indent"}
	output, err := exec.CommandContext(t.Context(), "scram", append(options, files...)...).Output()
	if err != nil {
		t.Fatalf("scram %s: %v", files, err)
	}
	type event struct {
		Name string `xml:"name,attr"`
	}
	var report struct {
		Tops []struct {
			event
			Probability float64 `xml:"probability,attr"`
			Products    []struct {
				Positive []event `xml:"basic-event"`
				Negative []event `xml:"not>basic-event"`
			} `xml:"product"`
		} `xml:"results>sum-of-products"`
	}
	if err := xml.Unmarshal(output, &report); err != nil {
		t.Fatal(err)
	}
	results := map[string]result{}
	for _, top := range report.Tops {
		r := result{probability: top.Probability}
		for _, product := range top.Products {
			var literals []string
			for _, e := range product.Positive {
				literals = append(literals, logic.Atom(e.Name).String())
			}
			for _, e := range product.Negative {
				literals = append(literals, logic.Not(logic.Atom(e.Name)).String())
			}
			r.sets = append(r.sets, setText(literals))
		}
		slices.Sort(r.sets)
		results[logic.Atom(top.Name).String()] = r
	}
	return results
}
