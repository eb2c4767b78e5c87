package twin_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/twin"
	"github.com/tmsdb/tmsdb/logic"
)

// A subject is the product, driven by script text.
type subject interface {
	commit(script string) (warnings int, err error)
	ask(query string, limit int) (rows []answer.Row, revision uint64, err error)
	restart() error
	close() error
}

// A tally counts the kinds of outcome that were compared.
type tally map[string]int

// checkHistories replays n seeded histories on fresh subjects. TMSDB_HISTORIES multiplies n,
// and TMSDB_SEED is the first seed.
func checkHistories(t *testing.T, n uint64, vocabulary func(*generator), open func(seed uint64) (subject, error)) tally {
	t.Helper()
	seen := tally{}
	first := setting(t, "TMSDB_SEED", 1)
	for i := range n * setting(t, "TMSDB_HISTORIES", 1) {
		seed := first + i
		run := func(history []event) error {
			s, err := open(seed)
			if err != nil {
				t.Fatal(err)
			}
			return errors.Join(replay(s, history, seen), s.close())
		}
		if history := generate(seed, vocabulary); run(history) != nil {
			history = shrink(history, func(h []event) bool { return run(h) != nil })
			script := ""
			for _, e := range history {
				script += e.String()
			}
			t.Fatalf("TMSDB_SEED=%d fails, cut down to:\n%s\n%v", seed, script, run(history))
		}
	}
	return seen
}

func setting(t *testing.T, name string, fallback uint64) uint64 {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

// shrink drops events and changes for as long as the history still fails.
func shrink(history []event, fails func([]event) bool) []event {
	for progress := true; progress; {
		progress = false
		for i := len(history) - 1; i >= 0; i-- {
			if shorter := without(history, i); fails(shorter) {
				history, progress = shorter, true
				continue
			}
			for j := len(history[i].changes) - 1; j >= 0 && len(history[i].changes) > 1; j-- {
				shorter := slices.Clone(history)
				shorter[i].changes = without(history[i].changes, j)
				if fails(shorter) {
					history, progress = shorter, true
				}
			}
		}
	}
	return history
}

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// A pair is a subject and its twin, part of the way through a history.
type pair struct {
	subject subject
	base    twin.Base
	model   *twin.Model // of base, or nil
	// The subject's revision must be the number of transactions that changed the statements.
	revision uint64
	seen     tally
}

func replay(s subject, history []event, seen tally) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	p := pair{subject: s, seen: seen}
	for _, e := range history {
		switch {
		case e.query != nil:
			err = p.ask(*e.query, e.limit)
		case e.changes != nil:
			err = p.commit(e)
		default:
			err = s.restart()
		}
		if err != nil {
			return fmt.Errorf("at %v%w", e, err)
		}
	}
	return nil
}

func (p *pair) commit(e event) error {
	outcome, refusal := p.base.Apply(e.changes)
	warnings, err := p.subject.commit(e.String())
	if (err == nil) != (refusal == nil) {
		return fmt.Errorf("got the error %q, want %q", fmt.Sprint(err), fmt.Sprint(refusal))
	}
	if refusal != nil {
		p.seen["refusal"]++
	}
	if warnings < outcome.Missed {
		return fmt.Errorf("got %d warnings for %d retractions of absent statements", warnings, outcome.Missed)
	}
	if outcome.Changed {
		p.model = nil
		p.revision++
	}
	return nil
}

func (p *pair) ask(q twin.Query, limit int) error {
	if p.model == nil {
		p.model = p.base.Model(maxAssumptions)
	}
	if p.model == nil {
		return nil // shrinking dropped a retraction, and the history outgrew the twin
	}
	want, wantErr := p.model.Ask(q)
	got, revision, err := p.subject.ask(q.String(), limit)
	if q.Name == "probability" && len(want) == 0 && wantErr == nil && err != nil {
		// With no row to give, faulty conditions may be reported or not.
		_, wantErr = p.model.Ask(twin.Query{Name: q.Name, Node: twin.False, List: q.List})
	}
	switch {
	case (err == nil) != (wantErr == nil):
		return fmt.Errorf("got the error %q, want %q and rows %v", fmt.Sprint(err), fmt.Sprint(wantErr), want)
	case err != nil:
		p.seen[q.Name+" error"]++
		return nil
	case revision != p.revision:
		return fmt.Errorf("got revision %d, want %d", revision, p.revision)
	case !slices.EqualFunc(got, want, func(g answer.Row, w twin.Row) bool { return g.Node == w.Node }):
		return fmt.Errorf("got rows for %q, want %+v", nodesOf(got), want)
	}
	for i, row := range got {
		if err := p.compare(q, limit, row, want[i]); err != nil {
			return fmt.Errorf("row %q: %w", row.Node, err)
		}
		p.seen[q.Name]++
	}
	return nil
}

func nodesOf(rows []answer.Row) (nodes []string) {
	for _, row := range rows {
		nodes = append(nodes, row.Node)
	}
	return nodes
}

func (p *pair) compare(q twin.Query, limit int, got answer.Row, want twin.Row) error {
	if got.Unknown != want.Unknown {
		return fmt.Errorf("got unknown %v, want %v", got.Unknown, want.Unknown)
	}
	switch q.Name {
	case "context", "excluded":
		return nil
	case "holds":
		return compareTruth(got, want)
	case "why_not":
		if err := compareTruth(got, want); err != nil {
			return err
		}
	case "why":
		return p.compareProof(q, got, want)
	case "probability":
		if 0 < want.Probability && want.Probability < 1 {
			p.seen["uncertain probability"]++
		}
		if got.Probability == nil {
			return errors.New("got no probability")
		}
		if off := math.Abs(*got.Probability - want.Probability); off > 1e-12 || math.IsNaN(off) {
			return fmt.Errorf("got %v, want %v", *got.Probability, want.Probability)
		}
		return nil
	}
	if limit > 0 && limit < len(want.Sets) {
		p.seen["truncated listing"]++
	}
	return compareSets(got, want.Sets, limit)
}

func compareTruth(got answer.Row, want twin.Row) error {
	if got.Truth != want.Truth || len(got.Proof) > 0 {
		return fmt.Errorf("got %q and proof %+v, want %q", got.Truth, got.Proof, want.Truth)
	}
	return nil
}

func compareSets(got answer.Row, want [][]string, limit int) error {
	if got.Count.String() != strconv.Itoa(len(want)) {
		return fmt.Errorf("got count %v, want the sets %v", got.Count, want)
	}
	if limit != answer.All {
		want = want[:min(limit, len(want))]
	}
	sets, err := listed(got)
	if err == nil && !slices.EqualFunc(sets, want, slices.Equal) {
		return fmt.Errorf("got %v, want %v", sets, want)
	}
	return err
}

func listed(row answer.Row) ([][]string, error) {
	if row.Sets == nil {
		return nil, nil
	}
	var sets [][]string
	for set, err := range row.Sets {
		if err != nil {
			return nil, err
		}
		sets = append(sets, slices.Clone(set))
	}
	return sets, nil
}

func (p *pair) compareProof(q twin.Query, got answer.Row, want twin.Row) error {
	if want.Truth != "true" {
		return compareTruth(got, want)
	}
	foreign := func(a string) bool { return !slices.Contains(want.Environment, a) }
	if slices.ContainsFunc(got.Environment, foreign) || q.List == nil && !slices.Equal(got.Environment, want.Environment) {
		return fmt.Errorf("got a proof from %v, want one from %v", got.Environment, want.Environment)
	}
	if slices.ContainsFunc(got.Proof, func(s answer.ProofStep) bool { return s.By == answer.ByCases }) {
		p.seen["proof by cases"]++
	}
	for _, step := range got.Proof {
		if len(step.Bindings) > 0 {
			p.seen["proof by a rule"]++
		}
	}
	if err := p.model.CheckProof(want.Node, got.Environment, got.Proof, cites); err != nil {
		return fmt.Errorf("%w, in %+v", err, got.Proof)
	}
	return nil
}

// cites lets the reader judge whether two spellings are one statement.
func cites(text string, s twin.Statement) bool {
	quoted, err := logic.ReadStatement(text)
	if err != nil {
		return false
	}
	script, err := logic.Read("twin", []byte(s.String()+"."))
	return err == nil && script.Steps[0].Changes[0].Statement.String() == quoted.String()
}
