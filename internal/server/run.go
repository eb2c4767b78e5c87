package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/danielgtaylor/huma/v2/negotiation"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/api"
)

const (
	jsonType = "application/json"
	textType = "text/plain"

	// maxEarlierOutput bounds the answers that a problem body carries, as it is not streamed.
	maxEarlierOutput = 16 << 20
)

func (s *server) registerRun(calls huma.API) {
	text := &huma.Schema{Type: huma.TypeString}
	form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
		api.FilePart:  {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		api.QueryPart: {Type: huma.TypeArray, Items: text},
	}}
	failure := calls.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.Problem](), true, "")
	operation := huma.Operation{
		OperationID: "run", Method: http.MethodPost, Path: "/v1/kbs/{kb}/run", Summary: "Run a script", Security: needsToken,
		Responses: map[string]*huma.Response{
			"200": {Description: "The revision, warnings and answers", Content: map[string]*huma.MediaType{
				jsonType: {Schema: &huma.Schema{Type: huma.TypeObject}}, textType: {Schema: text},
			}},
			"default": {Description: "A failure", Content: map[string]*huma.MediaType{problemType: {Schema: failure}}},
		},
	}
	huma.Register(calls, operation, func(_ context.Context, in *runInput) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			s.serveRun(w.(*response), r, in) // recovering has wrapped every writer
		}}, nil
	})
	// Described only now, or huma would try to decode the body itself.
	calls.OpenAPI().Paths[operation.Path].Post.RequestBody = &huma.RequestBody{
		Content: map[string]*huma.MediaType{textType: {Schema: text}, formType: {Schema: form}},
	}
}

func (s *server) serveRun(w *response, r *http.Request, in *runInput) {
	asText := negotiation.SelectQValueFast(r.Header.Get("Accept"), []string{jsonType, textType}) == textType
	render := answer.Result.WriteJSON
	if asText {
		render = answer.Result.WriteText
	}
	result, err := s.run(w, r, in)
	if err != nil {
		s.failRun(w, r, problemAfter(err, result, render))
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Type", jsonType)
	if asText {
		w.Header().Set("Content-Type", textType+"; charset=utf-8")
		for _, warning := range result.Warnings {
			w.Header().Add(api.WarningHeader, strings.Join(strings.FieldsFunc(warning, unicode.IsControl), " "))
		}
	}
	if err := render(result, w); err != nil {
		p := problem(err)
		p.Revision = result.Revision
		s.failRun(w, r, p)
	}
}

func (s *server) run(w http.ResponseWriter, r *http.Request, in *runInput) (answer.Result, error) {
	if err := tmsdb.CheckName(in.KB); err != nil {
		return answer.Result{}, err
	}
	options, err := s.runOptions(in)
	if err != nil {
		return answer.Result{}, err
	}
	script, err := s.readScript(w, r, in)
	if err != nil {
		return answer.Result{}, err
	}
	return s.db.RunScript(r.Context(), in.KB, script, options...)
}

func (s *server) failRun(w *response, r *http.Request, p api.Problem) {
	if r.Context().Err() == nil && (w.begun || p.Status >= http.StatusInternalServerError) {
		s.Logger.Error("a request failed", "path", r.URL.Path, "cause", p.Detail)
	}
	w.fail(p)
}

// problemAfter describes a script's failure together with what it had produced by then.
func problemAfter(err error, earlier answer.Result, render func(answer.Result, io.Writer) error) api.Problem {
	p := problem(err)
	p.Warnings = earlier.Warnings
	if len(earlier.Answers) == 0 {
		return p
	}
	var output boundedBuffer
	if err := render(earlier, &output); err != nil {
		p.Warnings = append(p.Warnings, "the answers before the failure are left out: "+err.Error())
	} else {
		p.Output = output.held.String()
	}
	return p
}

type boundedBuffer struct{ held bytes.Buffer }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.held.Len()+len(data) > maxEarlierOutput {
		return 0, errors.New("they are too long")
	}
	return b.held.Write(data)
}
