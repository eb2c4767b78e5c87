package twin_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/logic"
)

const (
	counter   = "n(A) :- A is B+1, n(B)"
	bystander = "assume ok. lit :- ok.\n"
	patience  = time.Second // for a query that cannot end
)

// wantBlame checks that an error quotes the counter.
func wantBlame(t *testing.T, err error) {
	t.Helper()
	rule, readErr := logic.ReadStatement(counter)
	if readErr != nil {
		t.Fatal(readErr)
	}
	if err == nil || !strings.Contains(err.Error(), rule.String()) {
		t.Fatalf("got the error %v, want one that names %v", err, rule)
	}
}

func TestRunawayRuleIsRefused(t *testing.T) {
	t.Parallel()
	d := stored(t)
	d.run(t, bystander+"n(0).")
	_, err := d.commit("extra. " + counter + ".")
	wantBlame(t, err)
	wantAnswers(t, d.run(t, "?- label(n(_)). ?- label(extra)."), "n(0) {}", "extra unknown")
}

func TestRuleThatRunsAwayLaterIsHeld(t *testing.T) {
	for name, c := range map[string]struct{ before, trigger, left string }{
		"after a fact":                    {"", "n(0).", "n(0) {}"},
		"after a retracted contradiction": {"assume go. n(0) :- go. false :- n(3).", "retract (false :- n(3)).", "n(0) {go}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := stored(t)
			wantAnswers(t, d.run(t, bystander+counter+"."+"\n"+c.before+" ?- label(n(_))."), "")
			d.run(t, c.trigger)
			for _, fact := range []string{"early", "late"} {
				_, err := d.db.Run(t.Context(), "twin", "?- label(n(2)).", tmsdb.Timeout(patience))
				wantBlame(t, err)
				wantAnswers(t, d.run(t, "seen(X) :- lit, at(X). at("+fact+"). ?- label(seen("+fact+"))."), "seen("+fact+") {ok}")
				if err := d.restart(); err != nil {
					t.Fatal(err)
				}
			}
			wantAnswers(t, d.run(t, "retract ("+counter+"). ?- label(n(_)). ?- label(lit)."), c.left, "lit {ok}")
		})
	}
}

func TestSolveFailsOnlyTheQueryThatNeedsARunawayRule(t *testing.T) {
	t.Parallel()
	script, err := logic.Read("case.tms", []byte(bystander+"n(0). "+counter+". ?- label(lit). ?- label(n(2))."))
	if err != nil {
		t.Fatal(err)
	}
	result, err := runner.Run(t.Context(), runner.NewScratch(), script, runner.Options{Limit: answer.All, Timeout: patience})
	wantBlame(t, err)
	wantAnswers(t, result, "lit {ok}")
}
