package server

import (
	"cmp"
	"net/http"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/catalog"
	"github.com/tmsdb/tmsdb/internal/api"
)

const (
	jsonType = "application/json"
	textType = "text/plain"
	utf8Text = textType + "; charset=utf-8"
)

type runInput struct {
	KB          string `path:"kb" doc:"The knowledge base, which its first write creates"`
	Format      string `query:"format" doc:"json, text, dot or mermaid; by default json, or text if Accept prefers that"`
	Terms       string `query:"terms" doc:"typed, for the terms of JSON answers in their typed form"`
	MissionTime string `query:"mission_time" doc:"Hours, for fault trees (8760 by default)"`
	Limits
	Guards
}

func (s *server) registerRun(calls huma.API) {
	run := call{"run", http.MethodPost, "/v1/kbs/{kb}/run", "Run a script", map[string]*huma.MediaType{jsonType: objectBody, textType: textBody}}
	register(s, calls, run, s.serveRun)
	form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
		api.FilePart:  {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		api.QueryPart: {Type: huma.TypeArray, Items: textBody.Schema},
	}}
	// Described only now, or huma would try to decode the body itself.
	calls.OpenAPI().Paths[run.path].Post.RequestBody = &huma.RequestBody{
		Content: map[string]*huma.MediaType{textType: textBody, jsonType: objectBody, formType: {Schema: form}},
	}
}

func (s *server) serveRun(w *response, r *http.Request, in *runInput) error {
	rendering, err := renderingFor(r, in)
	if err != nil {
		return err
	}
	result, err := s.run(w, r, in)
	if err != nil {
		s.fail(w, r, rendering.problemAfter(err, result))
		return nil
	}
	w.Header().Set("Content-Type", jsonType)
	if rendering.format != answer.JSON {
		w.Header().Set("Content-Type", utf8Text)
		for _, warning := range result.Warnings {
			w.Header().Add(api.WarningHeader, strings.Join(strings.FieldsFunc(warning, unicode.IsControl), " "))
		}
	}
	if err := rendering.write(result, w); err != nil {
		p := problem(err)
		p.Revision = result.Revision
		s.fail(w, r, p)
	}
	return nil
}

func (s *server) run(w http.ResponseWriter, r *http.Request, in *runInput) (answer.Result, error) {
	bounds, boundsErr := s.bounds(in.Limits)
	options, guardErr := in.options()
	if err := cmp.Or(catalog.CheckName(in.KB), boundsErr, guardErr); err != nil {
		return answer.Result{}, err
	}
	script, err := s.readScript(w, r, in)
	if err != nil {
		return answer.Result{}, err
	}
	options = append(options, tmsdb.Limit(bounds.Limit), tmsdb.Timeout(bounds.Timeout), tmsdb.Memory(bounds.Memory))
	return s.db.RunScript(r.Context(), in.KB, script, options...)
}
