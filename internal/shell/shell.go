// Package shell reads statements and queries a line at a time, and runs each entry as it is completed.
//
// An entry is the lines up to one that ends in a full stop. It is a script like any other, so what
// is typed as one entry commits as one transaction.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/cli"
	"github.com/tmsdb/tmsdb/logic"
)

// sourceName stands for the file in messages about an entry.
const sourceName = "input"

const help = `End each statement or query with a full stop; it may take several lines.
  assume ok(pump).   flow :- ok(pump).   false :- flow, dry.   retract assume ok(pump).
  ?- label(flow).    ?- nogoods.         ?- diagnoses.         ?- why(flow).
Statements that end on the same line are one transaction.
Tab completes names. Ctrl-C cancels a query or an entry. :quit or Ctrl-D leaves.`

// A Shell works on one knowledge base.
type Shell struct {
	Name string // for the prompt

	// Run runs a script, prints its answers and returns its warnings.
	Run func(ctx context.Context, file string, text []byte) (warnings []string, err error)
	// Nodes returns names of nodes that start with prefix.
	Nodes func(ctx context.Context, prefix string) ([]string, error)
}

// An input yields lines, then io.EOF. errAbandoned drops the entry so far.
type input interface {
	line(continued bool) (string, error)
	entered(entry string)
}

var errAbandoned = errors.New("the entry was abandoned")

// Serve reads standard input to its end. At a terminal it carries on after a failure.
// From a pipe it stops at the first, as a script does, since later entries may count on it.
func (s Shell) Serve(ctx context.Context) error {
	if !cli.Terminal(os.Stdin) || !cli.Terminal(os.Stdout) {
		return s.loop(ctx, newPipe(os.Stdin), false)
	}
	t := openTerminal(ctx, s)
	fmt.Println("End statements and queries with a full stop. :help says more.")
	return errors.Join(s.loop(ctx, t, true), t.close())
}

func (s Shell) loop(ctx context.Context, in input, interactive bool) error {
	for before := 0; ; {
		entry, err := readEntry(in)
		switch command := strings.TrimSpace(entry); {
		case errors.Is(err, errAbandoned):
		case errors.Is(err, io.EOF) && (interactive || blank(entry)), command == ":quit":
			return nil
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case command == ":help":
			fmt.Println(help)
		case blank(entry):
		case interactive:
			in.entered(entry)
			if err := s.runInterruptibly(ctx, entry); err != nil {
				cli.Report(os.Stderr, "error", err.Error())
			}
		default:
			if err := s.run(ctx, entry, before); err != nil {
				return err
			}
		}
		before += strings.Count(entry, "\n")
	}
}

func readEntry(in input) (string, error) {
	var entry strings.Builder
	for {
		line, err := in.line(entry.Len() > 0)
		entry.WriteString(line + "\n")
		if entry.Len() > logic.MaxInput {
			return "", fault.New(fault.TooLarge, "the entry is larger than the limit of %d MiB", logic.MaxInput>>20)
		}
		first := entry.Len() == len(line)+1
		if err != nil || first && (blank(line) || isCommand(line)) || strings.ContainsAny(line, "./") && complete(entry.String()) {
			return entry.String(), err
		}
	}
}

func (s Shell) runInterruptibly(ctx context.Context, entry string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := s.run(ctx, entry, 0)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; any statements of this entry may have been committed")
	}
	return err
}

var place = regexp.MustCompile(`^` + sourceName + `:(\d+)`)

// run runs an entry that so many lines came before, and counts those in its messages.
func (s Shell) run(ctx context.Context, entry string, before int) error {
	warnings, err := s.Run(ctx, sourceName, []byte(entry))
	for _, warning := range warnings {
		if found := place.FindStringSubmatch(warning); found != nil {
			line, _ := strconv.Atoi(found[1])
			warning = sourceName + ":" + strconv.Itoa(before+line) + warning[len(found[0]):]
		}
		cli.Report(os.Stderr, "warning", warning)
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Pos.Line > 0 {
		failure.Pos.Line += int32(before)
	} else if slip, ok := errors.AsType[*logic.Error](err); ok && slip.Pos.Line > 0 {
		slip.Pos.Line += int32(before)
	}
	return err
}
