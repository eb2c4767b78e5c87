package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/logic"
)

func read(t *testing.T, text string) logic.Script {
	t.Helper()
	script, err := logic.Read("f.tms", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestLaterFailureKeepsEarlierAnswers(t *testing.T) {
	result, err := Run(t.Context(), NewScratch(), read(t, "0.1::a.\n?- label(a).\nb.\n  0.2::a.\n?- label(b)."), Options{})
	if err == nil {
		t.Fatal("two probabilities were accepted")
	}
	failure := fault.Of(err)
	if failure.Class != fault.Input || failure.Pos.Line != 4 || failure.Revision != 1 || len(result.Answers) != 1 {
		t.Errorf("got %+v after %d answers", failure, len(result.Answers))
	}
}

func TestWarningsAreBounded(t *testing.T) {
	text := "false.\nretract " + strings.Repeat("a", 2*maxWarningLength) + ".\n"
	for i := range maxWarnings + 4 {
		text += fmt.Sprintf("retract missing(%d).\n", i)
	}
	result, err := Run(t.Context(), NewScratch(), read(t, text), Options{})
	if err != nil || len(result.Warnings) < maxWarnings {
		t.Fatal(result.Warnings, err)
	}
	if first := result.Warnings[0]; !strings.HasPrefix(first, "f.tms:2:1: ") || len(first) > maxWarningLength+3 {
		t.Errorf("the first warning is %q", first)
	}
	if rest := result.Warnings[maxWarnings:]; !slices.Equal(rest, []string{"... and 5 more", inconsistentWarning}) {
		t.Errorf("the last warnings are %q", rest)
	}
}

// A stalling target answers no query before its context ends.
type stalling struct {
	Scratch
	asked func()
}

func (s stalling) Ask(ctx context.Context, _ logic.Query, _ kb.Options) (answer.Answer, uint64, error) {
	s.asked()
	<-ctx.Done()
	return answer.Answer{}, 0, ctx.Err()
}

func TestQueryEndsWithItsTimeLimitOrItsCaller(t *testing.T) {
	script := read(t, "a.\n?- nogoods.")
	_, err := Run(t.Context(), stalling{NewScratch(), func() {}}, script, Options{Timeout: time.Millisecond})
	if err == nil || fault.Of(err).Class != fault.Limit || !strings.Contains(err.Error(), "time limit of 1ms (revision 1 was") {
		t.Errorf("past the time limit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err = Run(ctx, stalling{NewScratch(), cancel}, script, Options{})
	if err == nil || fault.Of(err).Class != fault.Canceled {
		t.Errorf("after the caller left: %v", err)
	}
}
