package server

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
)

// A call is one method and path that needs the token.
type call struct {
	id, method, path, summary string
	success                   map[string]*huma.MediaType
}

var (
	textBody   = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	objectBody = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject}}
)

// bodyOf describes a body that is T in JSON.
func bodyOf[T any](calls huma.API, mediaType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: calls.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")}}
}

// register serves a call whose parameters are the fields of In. Its handler writes the response, or returns why not.
func register[In any](s *server, calls huma.API, c call, handle func(*response, *http.Request, *In) error) {
	var known []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[In]()) {
		if name := field.Tag.Get("query"); name != "" {
			known = append(known, name)
		}
	}
	operation := huma.Operation{
		OperationID: c.id, Method: c.method, Path: c.path, Summary: c.summary, Security: needsToken,
		Responses: map[string]*huma.Response{
			"200":     {Description: "Success", Content: c.success},
			"default": {Description: "A failure", Content: bodyOf[api.Problem](calls, problemType)},
		},
	}
	huma.Register(calls, operation, func(_ context.Context, in *In) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, wrapped := humago.Unwrap(ctx)
			w := wrapped.(*response) // recovering has wrapped every writer
			w.Header().Set("X-Content-Type-Options", "nosniff")
			err := checkParameters(r.URL.RawQuery, known)
			if err == nil {
				err = handle(w, r, in)
			}
			if err != nil {
				s.fail(w, r, problem(err))
			}
		}}, nil
	})
}

// checkParameters refuses what would otherwise be ignored: a misspelt condition must not make a write unconditional.
func checkParameters(query string, known []string) error {
	given, err := url.ParseQuery(query)
	if err != nil {
		return fault.New(fault.Input, "the parameters cannot be read: %w", err)
	}
	for name, values := range given {
		if !slices.Contains(known, name) {
			return fault.New(fault.Input, "there is no parameter %.40q; this call takes %q", name, known)
		}
		if len(values) > 1 || values[0] == "" {
			return fault.New(fault.Input, "parameter %s needs exactly one value", name)
		}
	}
	return nil
}

func (s *server) fail(w *response, r *http.Request, p api.Problem) {
	if r.Context().Err() == nil && (w.begun || p.Status >= http.StatusInternalServerError) {
		s.Logger.Error("a request failed", "path", r.URL.Path, "cause", p.Detail)
	}
	w.fail(p)
}

// sendJSON sends a value, unless there is an error to return.
func (r *response) sendJSON(value any, err error) error {
	if err != nil {
		return err
	}
	r.Header().Set("Content-Type", jsonType)
	return api.WriteJSON(r, value)
}
