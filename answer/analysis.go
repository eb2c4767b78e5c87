package answer

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// A Measurement is what to expect from measuring one point.
type Measurement struct {
	// Score is the information that it is expected to give about the assumptions, in bits.
	Score       float64
	Outcomes    []Outcome // most probable first
	Unpredicted float64   // the probability that no value follows; the outcomes share it evenly
}

// An Outcome is one value that a measurement can find.
type Outcome struct {
	Node        string  `json:"node"`
	Probability float64 `json:"probability"`
}

// Importance is how much one assumption matters to an event.
type Importance struct {
	Probability   float64 // of the assumption, given the conditions
	Posterior     float64 // and given the event too
	Birnbaum      float64 // P(event | assumption) - P(event | not assumption)
	FussellVesely float64 // 1 - P(event | not assumption) / P(event)
}

// A Blocked way to a node is an addition to the environment that would derive it, but runs into a nogood.
type Blocked struct {
	Add    []string `json:"add"`
	Nogood []string `json:"nogood"`
}

// A Lack is a node that holds in no environment, and that a justification on the way needs.
type Lack struct {
	Node      string `json:"node"`
	Undefined bool   `json:"undefined"`      // nothing assumes or concludes it
	Rule      string `json:"rule,omitempty"` // if Node, which can then be a pattern, is a goal of a rule
}

func (p *printer) measurements(rows []Row) {
	for i, row := range rows {
		m := row.Measurement
		p.printf("%s tells %.4g bits", row.Node, m.Score)
		if i == 0 && row.Offset == 0 && m.Score > 0 {
			p.print(" (the best measurement)")
		}
		p.print(":\n")
		for _, outcome := range m.Outcomes {
			p.printf("  %-11.6g %s\n", outcome.Probability, outcome.Node)
		}
		if m.Unpredicted > 0 {
			p.printf("  (these share %.6g, the probability that no value follows)\n", m.Unpredicted)
		}
	}
}

func (p *printer) importances(rows []Row) {
	var text strings.Builder // which cannot fail
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "Fussell-Vesely\tBirnbaum\tProbability\tPosterior\tAssumption")
	for _, row := range rows {
		i := row.Importance
		_, _ = fmt.Fprintf(table, "%.6g\t%.6g\t%.6g\t%.6g\t%s\n", i.FussellVesely, i.Birnbaum, i.Probability, i.Posterior, row.Node)
	}
	_ = table.Flush()
	p.print(text.String())
}

// obstacles says why no addition makes a node hold.
func (p *printer) obstacles(row Row) {
	for _, way := range row.Blocked {
		p.print("  adding ", braced(way.Add), " would derive it, but runs into the nogood ", braced(way.Nogood), "\n")
	}
	if row.MoreBlocked {
		p.print("  ... and more ways are blocked", seeMore)
	}
	for _, lack := range row.Lacks {
		because := "never holds"
		if lack.Undefined {
			because = "nothing assumes or concludes"
		}
		if p.print("  it lacks ", lack.Node, ", which ", because); lack.Rule != "" {
			p.print("  (for ", lack.Rule, ")")
		}
		p.print("\n")
	}
}
