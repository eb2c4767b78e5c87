package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/internal/typed"
	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/watch"
)

type watchInput struct {
	KB           string `path:"kb"`
	Pattern      string `query:"pattern" doc:"The nodes to watch, as a term in script syntax"`
	TypedPattern string `query:"typed_pattern" doc:"The same in typed JSON"`
	Since        string `query:"since" doc:"The revision to go on from; without it, the first event is the current state"`
	LastEventID  string `header:"Last-Event-ID" doc:"Takes the place of since"`
	Limits
}

func (s *server) registerWatch(calls huma.API) {
	register(s, calls, call{
		"watch", http.MethodGet, "/v1/kbs/{kb}/watch", "Stream changes to labels and nogoods", map[string]*huma.MediaType{api.EventsType: textBody},
	}, s.serveWatch)
}

func (s *server) watchRequest(in *watchInput) (watch.Request, error) {
	bounds, boundsErr := s.bounds(in.Limits)
	since, sinceErr := parameter("since", cmp.Or(in.LastEventID, in.Since), nil, parseRevision)
	pattern, patternErr := in.pattern()
	return watch.Request{
		KB: in.KB, Pattern: pattern, Since: since, Progress: true,
		Limit: &bounds.Limit, Timeout: cmp.Or(bounds.Timeout, math.MaxInt64), Memory: bounds.Memory,
	}, cmp.Or(boundsErr, sinceErr, patternErr)
}

func (in *watchInput) pattern() (logic.Term, error) {
	if (in.Pattern == "") == (in.TypedPattern == "") {
		return nil, fault.New(fault.Input, "a watch needs either the parameter pattern or typed_pattern")
	}
	if in.Pattern == "" {
		return typed.ReadTerm("typed_pattern", []byte(in.TypedPattern))
	}
	query, err := logic.ReadQuery("pattern", in.Pattern)
	return query.Term, err
}

// serveWatch sends server-sent events. A failure after the first of them is the last.
func (s *server) serveWatch(w *response, r *http.Request, in *watchInput) error {
	request, err := s.watchRequest(in)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	go func() {
		select {
		case <-s.Stopping:
			cancel(fault.New(fault.Unavailable, "the server is stopping"))
		case <-ctx.Done():
		}
	}()
	w.Header().Set("Content-Type", api.EventsType)
	w.Header().Set("Cache-Control", "no-store")
	for event, err := range s.db.Watch(ctx, request) {
		switch {
		case err == nil:
			err = w.sendEvent(fmt.Sprintf("id: %d\nevent: %s", event.Revision, event.Kind), event)
		case w.begun:
			err = w.sendEvent("event: "+api.ErrorEvent, problem(err))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *response) sendEvent(fields string, data any) error {
	event := bytes.NewBufferString(fields + "\ndata: ")
	if err := api.WriteJSON(event, data); err != nil {
		return err
	}
	_, err := r.Write(append(event.Bytes(), '\n'))
	return errors.Join(err, http.NewResponseController(r).Flush())
}
