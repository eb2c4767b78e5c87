// Package watcher turns a knowledge base's history into the events of one watch.
//
// A watcher owns a private copy of the knowledge base, and replays each transaction on it. So it
// can look at every revision, however hard the labels are, and no writer ever waits for it.
package watcher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/history"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/watch"
)

// While changes pass a watch by, it reports progress this often, so that its reader
// always has a revision to resume from that the history still holds.
const progressInterval = time.Second

// errLeft means that the reader wants no more events.
var errLeft = errors.New("the reader has left")

type watcher struct {
	watch.Request
	history  *history.History
	observer *kb.Observer
	emit     func(watch.Event) bool
	revision uint64    // the last one that is complete
	reported time.Time // when the last event went out
}

// Run calls emit with each event until that returns false, or else returns why the watch ended.
// The request must have its Limit and Timeout set.
func Run(ctx context.Context, base *kb.KB, past *history.History, request watch.Request, emit func(watch.Event) bool) error {
	w := watcher{Request: request, history: past, emit: emit}
	first, err := w.start(ctx, base)
	if err != nil {
		return new(runner.Classify(err))
	}
	if err = w.report(first); err == nil {
		err = w.follow(ctx)
	}
	if errors.Is(err, errLeft) {
		return nil
	}
	failure := runner.Classify(err)
	failure.Err = fmt.Errorf("the watch ended, complete up to revision %d: %w", w.revision, failure.Err)
	return &failure
}

// start builds the private copy, and returns the first event.
func (w *watcher) start(ctx context.Context, base *kb.KB) (watch.Event, error) {
	texts, revision := base.Dump()
	edits, err := w.rewind(ctx, texts, revision)
	if err != nil {
		return watch.Event{}, err
	}
	w.observer = kb.NewObserver(w.Pattern, kb.Options{Limit: *w.Limit, Memory: w.Memory})
	if w.Since != nil {
		w.revision = *w.Since
		return watch.Event{Kind: watch.Progress, Revision: w.revision}, w.limited(ctx, func(ctx context.Context) error {
			return w.observer.Skip(ctx, edits)
		})
	}
	return w.step(ctx, watch.State, history.Transaction{Revision: revision, Edits: edits})
}

// rewind returns the statements at the starting revision, given those at the current one.
func (w *watcher) rewind(ctx context.Context, texts []string, current uint64) ([]kb.Edit, error) {
	at := current
	if w.Since != nil {
		at = *w.Since
	}
	if at > current {
		return nil, fault.New(fault.Input, "there is no revision %d yet: the latest is %d", at, current)
	}
	// A statement's first edit since then says whether it stood then.
	edits, edited := make([]kb.Edit, 0, len(texts)), map[string]bool{}
	for at < current {
		next, err := w.history.After(ctx, at)
		if err != nil {
			return nil, err
		}
		for _, t := range next[:min(uint64(len(next)), current-at)] {
			for _, e := range t.Edits {
				if e.Retract && !edited[e.Text] {
					edits = append(edits, kb.Edit{Text: e.Text})
				}
				edited[e.Text] = true
			}
			at = t.Revision
		}
	}
	for _, text := range texts {
		if !edited[text] {
			edits = append(edits, kb.Edit{Text: text})
		}
	}
	return edits, nil
}

func (w *watcher) follow(ctx context.Context) error {
	for {
		next, err := w.history.After(ctx, w.revision)
		if err != nil {
			return err
		}
		for _, t := range next {
			event, err := w.step(ctx, watch.Change, t)
			if err != nil {
				return err
			}
			if len(event.Labels) == 0 && event.Nogoods == nil {
				event.Kind = watch.Progress
			}
			if err := w.report(event); err != nil {
				return err
			}
		}
	}
}

// step replays one transaction.
func (w *watcher) step(ctx context.Context, kind watch.Kind, t history.Transaction) (event watch.Event, err error) {
	err = w.limited(ctx, func(ctx context.Context) error {
		event, err = w.observer.Apply(ctx, t.Edits)
		return err
	})
	if err == nil {
		event.Kind, event.Revision, w.revision = kind, t.Revision, t.Revision
	}
	return event, err
}

func (w *watcher) limited(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	err := work(ctx)
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		return fault.New(fault.Limit, "the watch passed its time limit")
	}
	return context.Cause(ctx)
}

func (w *watcher) report(event watch.Event) error {
	if event.Kind == watch.Progress && (!w.Progress || time.Since(w.reported) < progressInterval) {
		return nil
	}
	if !w.emit(event) {
		return errLeft
	}
	w.reported = time.Now()
	return nil
}
